"""This module chooses the shader and the values that draw a surface as the game does."""

import posixpath

from pipeline.export.godot.output import Output
from pipeline.export.godot.values import Resource
from pipeline.export.textures.atlas import MARGIN, Grid
from pipeline.scene.materials import WEIGHTS, Sun
from pipeline.scene.nodes import Look
from pipeline.scene.options import Mirror
from pipeline.scene.textures import Surface


class Materials:
    """This class makes the materials of one scene file, each only once."""

    def __init__(self, output: Output, sun: Sun | None) -> None:
        self._output, self._sun = output, sun
        self._made: dict[object, Resource] = {}
        self.timed: list[Resource] = []
        """These materials change with time."""

    def of(self, surface: Surface, look: Look, mirror: Mirror | None = None, of_particles: bool = False) -> Resource:
        if (key := (surface, look, mirror, of_particles)) not in self._made:
            values = self._values(surface, look, mirror)
            switches = [*_switches(surface, look), *["MIRROR"] * bool(mirror), *["PARTICLES"] * of_particles]
            properties = {"resource_name": surface.material.name, "shader": self._output.shader(switches)}
            self._made[key] = made = Resource(
                "ShaderMaterial", properties | {f"shader_parameter/{k}": v for k, v in values.items()}
            )
            if surface.material.changes_colour:  # Each copy of an effect is at its own moment.
                made.properties["resource_local_to_scene"] = True
            self.timed += [made] * bool(look.scroll or look.wave or "flip_book" in values)
        return self._made[key]

    def _values(self, surface: Surface, look: Look, mirror: Mirror | None) -> dict[str, object]:
        material, texture = surface.material, surface.texture
        values: dict[str, object] = {} if material.colour == (1, 1, 1, 1) else {"colour": material.colour}
        if surface.strength != 1:
            values["strength"] = float(surface.strength)
        if texture and (path := texture.atlas or texture.frames[0]):
            values["map"] = self._output.texture(path)
        if texture and texture.atlas:
            grid = Grid(texture.cell_count)
            values |= {"flip_book": (grid.columns, grid.rows, grid.cells, texture.fps), "margin": MARGIN}
        if material.cutoff is not None:
            values["cutoff"] = float(material.cutoff)
        if material.factors:
            values["source_factor"], values["destination_factor"] = (WEIGHTS[name] for name in material.factors)
        if material.emissive is not None and (sun := self._sun):
            values |= {"emissive": material.emissive, "to_sun": sun.direction, "sunlight": (*sun.light, sun.ambient)}
        if look.scroll:
            values["scroll"] = look.scroll
        if wave := look.wave:
            values |= {
                "wave_amplitude": (*wave.amplitude, wave.frequency),
                "wave_gradient": (*wave.gradient, wave.phase),
            }
        if mirror:
            values |= {"probe": self._output.texture(panorama_of(mirror)), "tint": (*mirror.tint, mirror.amount)}
        return values


def panorama_of(mirror: Mirror) -> str:
    return f"{posixpath.dirname(mirror.faces[0])}/panorama.png"


def _switches(surface: Surface, look: Look) -> list[str]:
    material, is_flip_book = surface.material, bool(surface.texture and surface.texture.atlas)
    switches = {
        "TWO_SIDED": material.two_sided,
        "FLIP_BOOK": is_flip_book,
        "CLAMPED": material.wrap != "repeat" or is_flip_book,
        "MIRRORED": material.wrap == "mirror",
        "MASKED": material.cutoff is not None,
        "BLENDED": material.factors,
        "DEPTH_WRITE": material.depth_write,
        "LIT": material.emissive is not None,
        "SPHERE_MAPPED": material.sphere_mapped,
        "AT_CAMERA": look.follows_camera,
        f"FACES_{look.billboard}".upper(): look.billboard,
    }
    return [name for name, is_on in switches.items() if is_on]
