"""These classes hold the meshes and shaders of a GMB or a GMC."""

from dataclasses import dataclass

import numpy as np

from pipeline.scene.arrays import Array

VERTEX = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3), ("colour", "u1", 4), ("uv", "<f4", 2)])
FACE = np.dtype([("shader", "<i4"), ("vertices", "<i4", 3), ("normal", "<f4", 3)])


@dataclass(slots=True)
class Shader:
    texture: int = -1
    mode: str = "NORMAL"
    two_sided: bool = False
    blend: str = "DISABLE 1 0"
    opaque: float = 1.0
    """The game does not use this value."""


@dataclass(slots=True)
class MeshObject:
    name: str
    vertices: Array
    """The vertices are an array of VERTEX, in the space of the whole file."""
    faces: Array
    """The faces are an array of FACE."""
    line: int | None = None
    offset: int | None = None


@dataclass
class MeshFile:
    textures: list[str]
    shaders: list[Shader]
    objects: list[MeshObject]
