"""A studio puts shapes together as a stage or a model. It bakes light into vertex colours, as the game's files do."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from pipeline.games.meteor.formats import des, gmb
from pipeline.games.meteor.formats.des import Entry
from pipeline.games.meteor.formats.mesh import FACE, VERTEX, MeshFile, MeshObject, Shader
from pipeline.games.meteor.sample import writers
from pipeline.games.shapes import Shape, Triple, joined
from pipeline.scene.arrays import Array

Light = Callable[[Array, Array], Array]
"""A light turns positions and normals into colours from 0 to 1."""
OPAQUE, ALPHA, GLOW, SHADOW = "DISABLE 1 0", "ENABLE sa 1-sa", "ENABLE s 1", "ENABLE 0 1-s"


@dataclass(frozen=True)
class Paint:
    texture: str | None
    blend: str = OPAQUE
    mode: str = "NORMAL"
    two_sided: bool = False
    lit: bool = True
    tint: tuple[float, float, float, float] = (1, 1, 1, 1)


def studio_light(_: Array, normals: Array) -> Array:
    return np.repeat(0.72 + 0.28 * (normals @ (0.3, -0.5, 0.8))[:, None], 3, axis=1)


def _entry(name: str, at: Triple, turn: float, keys: dict[str, str]) -> Entry:
    half = np.radians(turn) / 2
    return Entry(name, None, [*map(float, at)], np.round([np.cos(half), 0, 0, np.sin(half)], 3).tolist(), custom=keys)


@dataclass
class Studio:
    light: Light = studio_light
    meshes: MeshFile = field(default_factory=lambda: MeshFile([], [], []))
    entries: list[Entry] = field(default_factory=list)
    dummies: list[Entry] = field(default_factory=list)

    def add(self, name: str, at: Triple, parts: list[tuple[Shape, Paint]], turn: float = 0, /, **keys: str) -> Entry:
        """Adds an object whose pivot is the point `at`. The parts' positions are relative to that pivot."""
        whole = joined(*(shape for shape, _ in parts)).moved(at, turn)
        vertices, faces = np.zeros(len(whole.positions), VERTEX), np.zeros(len(whole.faces), FACE)
        vertices["position"], vertices["normal"] = whole.positions.round(3), whole.normals.round(3)
        vertices["uv"], faces["vertices"] = whole.uvs.round(3), whole.faces
        sizes = [len(shape.positions) for shape, _ in parts]
        colours = np.repeat(np.array([paint.tint for _, paint in parts], float), sizes, axis=0)
        lit = np.repeat([paint.lit for _, paint in parts], sizes)
        colours[lit, :3] *= self.light(whole.positions[lit], whole.normals[lit])
        vertices["colour"] = (colours.clip(0, 1) * 255).round()
        faces["shader"] = np.repeat(
            [self._shader(paint) for _, paint in parts], [len(shape.faces) for shape, _ in parts]
        )
        self.meshes.objects.append(MeshObject(name, vertices, faces))
        self.entries.append(_entry(name, at, turn, keys))
        return self.entries[-1]

    def add_billboard(self, name: str, at: Triple, upright: Shape, paint: Paint, kind: str) -> None:
        """Adds a billboard.

        `upright` faces -Y, so the pivot is tipped until its +Z points that way, as the game needs.
        """
        self.add(name, at, [(upright, replace(paint, lit=False))], billboard=kind, blockplayer="no")
        self.entries[-1].rotation = [0.707, 0.707, 0, 0]

    def dummy(self, label: str, at: Triple, turn: float = 0, /, **keys: str) -> None:
        self.dummies.append(_entry(label, at, turn, keys))

    def files(self, stem: str, as_text: bool = False) -> dict[str, bytes]:
        meshes = {f"{stem}.gmc": writers.write_gmc(self.meshes)} if as_text else {f"{stem}.gmb": gmb.write(self.meshes)}
        return meshes | {f"{stem}.des": des.write(self.entries, self.dummies)}

    def _shader(self, paint: Paint) -> int:
        textures, shaders = self.meshes.textures, self.meshes.shaders
        if paint.texture and paint.texture not in textures:
            textures.append(paint.texture)
        shader = Shader(
            textures.index(paint.texture) if paint.texture else -1, paint.mode, paint.two_sided, paint.blend
        )
        if shader not in shaders:
            shaders.append(shader)
        return shaders.index(shader)
