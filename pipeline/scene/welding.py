"""Welding turns colliders into clean meshes, with shared vertices and no repeated or empty triangles."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.scene.arrays import Array
from pipeline.scene.geometry import Geometry
from pipeline.scene.pieces import Piece, positions_of
from pipeline.scene.tree import Collider

_WELD_SHARE = 1 / 500
"""The welding tolerance is this share of a game unit. The games' files hold three decimals."""


@dataclass
class Welded:
    """Several welded shapes lie here end to end."""

    positions: Array
    triangles: Array
    """The indices count from the first vertex of their shape."""
    vertex_counts: Array
    triangle_counts: Array

    def shapes(self) -> list[tuple[Array, Array]]:
        """Returns the positions and the triangles of each shape."""
        positions = np.split(self.positions, np.cumsum(self.vertex_counts)[:-1])
        return list(zip(positions, np.split(self.triangles, np.cumsum(self.triangle_counts)[:-1]), strict=True))


def welded(colliders: Sequence[Collider], scale: float) -> Welded:
    """`scale` is the length of a game unit."""
    runs: list[tuple[Geometry, list[Piece]]] = []
    for collider in colliders:
        if not runs or runs[-1][0] is not collider.asset.geometry:
            runs.append((collider.asset.geometry, []))
        runs[-1][1].extend(collider.pieces)
    parts = [(np.zeros((0, 3), np.float32), np.zeros((0, 3), int)), *(positions_of(*run)[:2] for run in runs)]
    starts = np.cumsum([0, *(len(positions) for positions, _ in parts)])
    sizes = [sum(run.vertex_count for piece in collider.pieces for run in piece.primitives) for collider in colliders]
    return weld(
        np.concatenate([positions for positions, _ in parts]),
        np.concatenate([triangles + start for (_, triangles), start in zip(parts, starts, strict=False)]),
        np.array(sizes, int),
        scale * _WELD_SHARE,
    )


def weld(positions: Array, triangles: Array, sizes: Array, tolerance: float) -> Welded:
    """Merges each shape's vertices on a grid, and drops the triangles that repeat or have no area.

    All shapes go through numpy together: one by one, or through trimesh, this would take most of a build.
    """
    shapes = np.repeat(np.arange(len(sizes)), sizes)
    cells = np.round(positions / tolerance).astype(np.int64)
    kept, merged = _distinct(shapes, *cells.T)
    positions, shapes, triangles = positions[kept], shapes[kept], merged[triangles]

    a, b, c = positions.astype(float).take(triangles.T, axis=0)
    normals = np.cross(b - a, c - a)
    triangles = triangles[np.einsum("ij,ij->i", normals, normals) > tolerance**4]
    # Corners are rotated, not sorted, so a face and its reverse both stay. Some engines' faces have only one side.
    turned = np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    triangles = turned[_distinct(*turned.T)[0]]

    used = np.bincount(triangles.ravel(), minlength=len(positions)) > 0
    vertex_counts = np.bincount(shapes[used], minlength=len(sizes))
    owners = shapes[triangles[:, 0]]
    local = (np.cumsum(used) - 1)[triangles] - (np.cumsum(vertex_counts) - vertex_counts)[owners, None]
    return Welded(positions[used], local, vertex_counts, np.bincount(owners, minlength=len(sizes)))


def _distinct(*columns: Array) -> tuple[Array, Array]:
    """Returns the index of one copy of each distinct row, in sorted order, and each row's place in that result."""
    keys: list[Array] = []
    room = 0
    for column in columns:  # Each key costs a sort, so columns share a key where their bits fit.
        column = column - column.min(initial=0)
        bits = int(column.max(initial=0)).bit_length()
        if keys and bits <= room:
            keys[-1], room = keys[-1] << bits | column, room - bits
        else:
            keys, room = [*keys, column], 63 - bits
    order = np.lexsort(keys[::-1])
    first = np.ones(len(order), bool)
    first[1:] = np.any([np.diff(key[order]) for key in keys], axis=0)
    places = np.empty(len(order), np.int64)
    places[order] = np.cumsum(first) - 1
    return order[first], places
