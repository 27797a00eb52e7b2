"""This module works with poses and matrices. A matrix is (4, 4) and takes column vectors."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Box, Pose, Primitive, Quaternion, Vector

_CORNERS = np.array(list(product((False, True), repeat=3)))


def matrices(poses: Sequence[Pose]) -> Array:
    """Returns the poses' (n, 4, 4) matrices."""
    return np.array([_elements(pose) for pose in poses], float).reshape(-1, 4, 4)


def _elements(pose: Pose) -> tuple[float, ...]:
    """Returns a matrix's 16 elements. Most calls are for a few poses, so plain Python is faster than numpy here."""
    (x, y, z, w), (sx, sy, sz), (tx, ty, tz) = pose.rotation, pose.scale, pose.position
    k = 2 / (x * x + y * y + z * z + w * w)
    return (
        *((1 - k * (y * y + z * z)) * sx, k * (x * y - z * w) * sy, k * (x * z + y * w) * sz, tx),
        *(k * (x * y + z * w) * sx, (1 - k * (x * x + z * z)) * sy, k * (y * z - x * w) * sz, ty),
        *(k * (x * z - y * w) * sx, k * (y * z + x * w) * sy, (1 - k * (x * x + y * y)) * sz, tz),
        *(0, 0, 0, 1),
    )


def many_matrices(count: int, positions: ArrayLike, rotations: ArrayLike, scales: ArrayLike) -> Array:
    """Returns (count, 4, 4) matrices. Each argument has one row for each matrix, or is one row for all matrices."""
    found = np.tile(np.eye(4), (count, 1, 1))
    axes = turned(np.reshape(rotations, (-1, 1, 4)), np.eye(3) * np.reshape(scales, (-1, 1, 3)))
    found[:, :3, :3], found[:, :3, 3] = axes.transpose(0, 2, 1), positions
    return found


def matrix(pose: Pose) -> Array:
    result: Array = matrices([pose])[0]
    return result


def nearest_pose(transform: Array) -> Pose:
    """Returns the pose that is nearest to a matrix. The pose is exact unless the matrix shears."""
    scale = np.linalg.norm(transform[:3, :3], axis=0)
    scale[scale < 1e-6] = 1  # A pose is rounded, and must still have an inverse.
    if np.linalg.det(transform[:3, :3]) < 0:
        scale[0] *= -1
    (a, b, c), (d, e, f), (g, h, i) = transform[:3, :3] / scale
    # Bar-Itzhack: the nearest rotation's quaternion is this matrix's leading eigenvector.
    lower = [
        [a - e - i, 0, 0, 0],
        [d + b, e - a - i, 0, 0],
        [g + c, h + f, i - a - e, 0],
        [h - f, c - g, d - b, a + e + i],
    ]
    rotation = np.linalg.eigh(np.array(lower))[1][:, -1]
    rotation *= np.sign(rotation[np.abs(rotation).argmax()])
    return Pose(vector(transform[:3, 3]), quaternion(rotation), vector(np.where(abs(scale - 1) < 1e-5, 1, scale)))


def as_pose(transform: Array) -> tuple[Pose, Array]:
    """Returns the nearest pose, and the matrix to apply to vertices first to make up for any shear."""
    pose = nearest_pose(transform)
    return pose, np.linalg.solve(matrix(pose), transform)


def apply(transform: Array, points: Array) -> Array:
    result: Array = points @ transform[:3, :3].T + transform[:3, 3]
    return result


def apply_to_runs(matrices: Array, points: Array, counts: Sequence[int]) -> Array:
    """Returns the points, with each run of them moved by its own matrix. `counts` has the runs' lengths."""
    result, start = np.repeat(matrices[:, :3, 3], counts, axis=0), 0
    turned = np.empty_like(result)
    for count, turn in zip(counts, matrices[:, :3, :3].transpose(0, 2, 1).copy(), strict=True):
        np.dot(points[start : start + count], turn, out=turned[start : start + count])
        start += count
    result += turned
    return result


def unit(vectors: Array, instead_of_zero: Sequence[float] | Array) -> Array:
    """Returns unit vectors along the last axis. A vector that is zero or not finite becomes `instead_of_zero`."""
    with np.errstate(all="ignore"):
        lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
        usable = (lengths > 1e-12) & (lengths < np.inf)
        result: Array = vectors / lengths
    return result if usable.all() else np.where(usable, result, np.asarray(instead_of_zero, result.dtype))


def face_normals(triangles: Array, instead_of_zero: Sequence[float] = (0, 0, 0)) -> Array:
    """Returns the unit normal of each of (n, 3 corners, 3) triangles, by its winding."""
    return unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), instead_of_zero)


def slerp(first: Array, second: Array, shares: Array) -> Array:
    """Interpolates between unit quaternions whose dot product is not negative. `shares` is (n, 1)."""
    angles = np.arccos(np.einsum("nq,nq->n", first, second).clip(-1, 1))[:, None] / np.pi
    # sinc stays finite where the two quaternions are equal.
    return unit(
        first * (1 - shares) * np.sinc((1 - shares) * angles) + second * shares * np.sinc(shares * angles), (0, 0, 0, 1)
    )


def turned(rotations: Array, vectors: Array) -> Array:
    """Returns the vectors turned by unit quaternions. The components of both lie along the last axis."""
    twice = 2 * np.cross(rotations[..., :3], vectors)
    result: Array = vectors + rotations[..., 3:] * twice + np.cross(rotations[..., :3], twice)
    return result


def composed(outer: Array, inner: Array) -> Array:
    """Returns the quaternions that turn by `inner` and then by `outer`."""
    (u, a), (v, b) = np.split(outer, [3], axis=-1), np.split(inner, [3], axis=-1)
    return np.concatenate([a * v + b * u + np.cross(u, v), a * b - (u * v).sum(axis=-1, keepdims=True)], axis=-1)


def vector(values: Array) -> Vector:
    x, y, z = (np.round(values.astype(float), 7) + 0.0).tolist()  # Adding zero turns -0.0 into 0.0.
    return x, y, z


def quaternion(values: Array) -> Quaternion:
    x, y, z, w = (np.round(values, 8) + 0.0).tolist()
    return x, y, z, w


def box_of(points: Array) -> Box | None:
    return (vector(points.min(axis=0)), vector(points.max(axis=0))) if len(points) else None


def corners(box: Box) -> Array:
    return np.where(_CORNERS, box[1], box[0])


def moved_box(transform: Array, box: Box | None) -> Box | None:
    return box_of(apply(transform, corners(box))) if box else None


def local_box(primitives: Iterable[Primitive]) -> Box | None:
    return box_of(np.array([corner for primitive in primitives for corner in (primitive.low, primitive.high)]))
