"""This module names each material asset, and decides whether it is shared or belongs to one level."""

from functools import partial

from pipeline.export.unity import images, importers, properties
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.library import Library
from pipeline.export.unity.shaders import Features, add_shader
from pipeline.export.unity.text import Reference
from pipeline.names import UniqueNames
from pipeline.scene.asset import Asset
from pipeline.scene.materials import Material, Sun
from pipeline.scene.nodes import Look
from pipeline.scene.options import Mirror, SceneOptions
from pipeline.scene.particles import Particles
from pipeline.scene.textures import Surface, SurfaceKey
from pipeline.scene.tree import Mesh


class Materials:
    def __init__(self, library: Library, level: Folder, options: SceneOptions, usual_sun: Sun | None) -> None:
        """A material that `options` change goes in the folder `level`."""
        self._library, self._level, self._sun, self._usual_sun = library, level, options.sun, usual_sun
        self._mirror_names = {mirror: name for name, mirror in options.mirrors.items()}
        self._names: dict[str, dict[Material, str]] = {}

    def of(self, label: str, mesh: Mesh) -> list[Reference]:
        """Returns the materials in the order of the submeshes."""
        return [
            self._add(mesh.asset, mesh.look.surface_key(it), _words_for(label, mesh.look), mesh.look, mesh.mirror)
            for it in mesh.primitives
        ]

    def of_particles(self, effect: Asset, system: Particles) -> Reference:
        return self._add(effect, (system.material, False), ["particles"], Look(), None, system.surface)

    def _add(
        self,
        asset: Asset,
        key: SurfaceKey,
        words: list[str],
        look: Look,
        mirror: Mirror | None,
        shown: Surface | None = None,
    ) -> Reference:
        surface, original, folder = (
            asset.surfaces[key],
            asset.materials[key[0]],
            self._library.folder_of(asset) / "Materials",
        )
        has_own_light = original.emissive is not None and self._sun != self._usual_sun and asset.kind != "stage"
        if mirror or has_own_light or surface.strength != 1 or surface.material != original:
            folder = self._level / "Materials" / f"{asset.kind} {asset.name}"
        if asset.key not in self._names:
            self._names[asset.key] = _names(asset.materials)
        words = [
            self._names[asset.key][original],
            *words,
            *([f"mirror {self._mirror_names[mirror]}"] if mirror else []),
        ]
        write = partial(
            self._write, surface=shown or surface, look=look, mirror=mirror, is_repeated=asset.kind == "model"
        )
        return folder.add(", ".join(words), importers.MATERIAL, write)

    def _write(self, name: str, surface: Surface, look: Look, mirror: Mirror | None, is_repeated: bool) -> bytes:
        library, material, texture = self._library, surface.material, surface.texture
        values = properties.of_surface(surface, look, self._sun)
        values.is_instanced = is_repeated
        if texture and (path := texture.atlas or texture.frames[0]):
            wrap = "clamp" if texture.atlas else material.wrap
            values.textures["_MainTex"] = images.add_texture(library.game, path, wrap, library.read)
        if mirror:
            cubemap = images.add_cubemap(self._level / "Probes", mirror.probe, mirror.faces, library.read)
            values.textures["_Cubemap"] = cubemap
            values.floats["_ReflectionAmount"] = mirror.amount
            values.vectors["_ReflectionTint"] = (*mirror.tint, 1)
        features = Features(look.needs_pivot, bool(material.cutoff), bool(mirror))
        return properties.material_file(name, add_shader(library.top, features), values)


def _names(materials: list[Material]) -> dict[Material, str]:
    """Names each material by how it differs from others of its texture, so that a new material renames no other."""
    names = UniqueNames()
    return {material: names.claim(_described(material.named_like or material)) for material in dict.fromkeys(materials)}


def _described(material: Material) -> str:
    factors = "".join(f" {properties.BLEND_MODES[factor]}" for factor in material.factors or ())
    words = {
        material.blend + factors: factors or material.blend != "opaque",
        "2-sided": material.two_sided,
        "lit": material.emissive is not None,
        "sphere": material.sphere_mapped,
    }
    return ", ".join([material.name or "unnamed", *(word for word, applies in words.items() if applies)])


def _words_for(label: str, look: Look) -> list[str]:
    """Returns the words that a look adds to a material's name.

    An object that scrolls or waves has materials of its own, which keep their names when its speed is edited.
    """
    if look.scroll or look.wave:
        return [f"on {label}"]
    # Users' projects know a screen billboard's material as "free". No asset has billboards of both kinds.
    facing = "free" if look.billboard == "screen" else look.billboard
    return [word for word in (facing, "at camera" if look.follows_camera else None) if word]
