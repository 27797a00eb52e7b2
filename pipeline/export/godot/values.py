"""A Godot resource can hold these values as well as Python's own.

A tuple is a vector, and an array is a packed array.
"""

from msgspec import Struct

from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Box


class Numbers(Struct):
    """This value is a row of numbers, such as a Color or a Transform3D."""

    kind: str
    values: list[float]


class NodePath(Struct):
    path: str


class File(Struct, frozen=True):
    """This value refers to another file by its path in the build directory."""

    kind: str
    path: str


class Resource(Struct, eq=False):
    kind: str
    properties: dict[str, object] = {}
    bulk_name: str = ""
    """Only a resource that is too large for text has this name. A text scene refers to a binary file of that name."""


def transform(matrix: Array) -> Numbers:
    rounded = matrix.round(7) + 0.0
    return Numbers("Transform3D", [*rounded[:3, :3].ravel().tolist(), *rounded[:3, 3].tolist()])


def aabb(box: Box) -> Numbers:
    low, high = box
    return Numbers("AABB", [*low, *(end - start for start, end in zip(low, high, strict=True))])
