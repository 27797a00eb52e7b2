"""This module converts the scene's space to Unity's, which is left-handed: Z is negated, and V runs upwards."""

from collections.abc import Sequence

from pipeline.scene.nodes import Box, Quaternion, Vector

VECTOR_SIGNS = (1, 1, -1)
QUATERNION_SIGNS = (-1, -1, 1, 1)


def vector(values: Sequence[float]) -> Vector:
    x, y, z = values
    return x, y, 0.0 - z  # Plain -z would write zero as -0.


def quaternion(values: Sequence[float]) -> Quaternion:
    x, y, z, w = values
    return 0.0 - x, 0.0 - y, z, w


def centre_and_size(box: Box) -> tuple[Vector, Vector]:
    (x0, y0, z0), (x1, y1, z1) = box
    return vector(((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2)), (abs(x1 - x0), abs(y1 - y0), abs(z1 - z0))
