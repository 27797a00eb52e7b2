"""This module finds the pixels that triangles cover, with 2 × 2 samples in each pixel.

Edges are lines in homogeneous screen space (Olano and Greer), so a triangle that passes behind the eye needs no
cutting: the near plane is a fourth edge.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline.scene.arrays import Array
from pipeline.scene.geometry import ranges

SAMPLES = 4
_AT_ONCE = 30_000
_NEXT, _AFTER_NEXT = [1, 2, 0], [2, 0, 1]


@dataclass
class Fragments:
    pixels: Array
    triangles: Array
    nearness: Array
    """The nearness has the shape (SAMPLES, n). It is 1 / depth, or 0 at a sample that is not covered."""

    def select(self, which: Array) -> "Fragments":
        return Fragments(self.pixels.take(which), self.triangles.take(which), self.nearness.take(which, axis=1))


class Projection:
    """A projection has the triangles that may show in a picture. They are each array's last axis, for numpy's speed."""

    def __init__(self, corners: Array, width: int, height: int, near: float) -> None:
        """`corners` is (3, 3, t): x × depth and y × depth in pixels, and depth, for each corner."""
        self.width = width
        x, y, depth = corners
        beyond = np.array([x < 0, x > width * depth, y < 0, y > height * depth, depth < near])
        kept = np.flatnonzero(~beyond.all(axis=1).any(axis=0))
        corners = corners.take(kept, axis=2)
        edges = cross(corners[:, _NEXT], corners[:, _AFTER_NEXT])
        volumes = (edges[:, 0] * corners[:, 0]).sum(axis=0)
        solid = np.flatnonzero(np.abs(volumes) > 1e-18)
        self.kept, corners, edges, volumes = (array.take(solid, axis=-1) for array in (kept, corners, edges, volumes))

        self.weights = edges / volumes
        """The weights are (3, 3, t).

        Each corner has a plane over the screen that gives its barycentric weight / depth.
        """
        self._nearness = self.weights.sum(axis=1)
        # The edges are scaled only by a sign, so that two triangles on one edge compute exactly the same crossing and
        # leave no crack.
        near_edge = np.array([[0], [0], [1 / near]]) - self._nearness
        a, b, c = np.concatenate([edges * np.sign(volumes), near_edge[:, None]], axis=1)
        a = np.where(a == 0, np.copysign(1e-30, b), a)
        self._is_left, self._slopes, self._crossings = a > 0, -b / a, -c / a

        ahead = (corners[2] >= near).all(axis=0)
        rows = corners[1] / np.maximum(corners[2], near)
        self._tops = np.where(ahead, np.floor(rows.min(axis=0)).clip(0, height), 0).astype(np.int64)
        self._bottoms = np.where(ahead, np.ceil(rows.max(axis=0)).clip(0, height), height).astype(np.int64)

    def fragments(self, triangles: Array) -> Iterator[Fragments]:
        """Yields the fragments in the triangles' order, a bounded number at a time."""
        heights = self._bottoms[triangles] - self._tops[triangles]
        for some in _chunks(heights):
            owners, rows = np.repeat(triangles[some], heights[some]), ranges(self._tops[triangles[some]], heights[some])
            starts, stops = self._spans(owners, rows)
            empty = stops <= starts
            first = np.where(empty, 2 * self.width, starts).min(axis=0) // 2
            lengths = np.maximum((np.where(empty, 0, stops).max(axis=0) + 1) // 2 - first, 0)
            for part in _chunks(lengths):
                yield self._fill(owners[part], rows[part], first[part], lengths[part], starts[:, part], stops[:, part])

    def _spans(self, triangles: Array, rows: Array) -> tuple[Array, Array]:
        """Returns the starts and stops, each (2, n), of the samples covered in a pixel row's upper and lower half."""
        y = rows + np.array([[0.25], [0.75]])
        left, right = np.zeros(y.shape), np.full(y.shape, float(self.width))
        for is_left, slope, crossing in zip(self._is_left, self._slopes, self._crossings, strict=True):
            x, bound = slope.take(triangles) * y + crossing.take(triangles), is_left.take(triangles) * float(self.width)
            np.maximum(left, np.minimum(x, bound), out=left)
            np.minimum(right, np.maximum(x, bound), out=right)
        start, stop = (np.ceil(side * 2 - 0.5).astype(np.int32) for side in (left, right))
        return start, stop

    def _fill(
        self, triangles: Array, rows: Array, first: Array, lengths: Array, starts: Array, stops: Array
    ) -> Fragments:
        spans = np.repeat(np.arange(len(lengths)), lengths)
        along = np.arange(len(spans)) - (np.cumsum(lengths) - lengths).take(spans)
        a, b, c = self._nearness.take(triangles, axis=1)
        at_first = (a * (first + 0.25) + b * (rows + np.array([[0.25], [0.75]])) + c).astype(np.float32)
        # These number the samples in each half of the row, from the span's first pixel.
        numbers = along.astype(np.float32) * 2 + np.array([[0], [1]], np.float32)
        start, stop = ((side - 2 * first).astype(np.float32).take(spans, axis=1)[:, None] for side in (starts, stops))
        nearness = at_first.take(spans, axis=1)[:, None] + numbers * (a / 2).astype(np.float32).take(spans)
        nearness *= (start <= numbers) & (numbers < stop)
        pixels = (rows * self.width + first).take(spans) + along
        return Fragments(pixels, triangles.take(spans), np.abs(nearness, out=nearness).reshape(SAMPLES, -1))


def cross(a: Array, b: Array) -> Array:
    """Returns the cross product along the first axis. np.cross takes longer to arrange its axes than to multiply."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def _chunks(sizes: Array) -> Iterator[slice]:
    totals = np.cumsum(sizes)
    cuts = np.searchsorted(totals, np.arange(_AT_ONCE, totals[-1] if len(totals) else 0, _AT_ONCE)).tolist()
    return (slice(start, stop) for start, stop in zip([0, *cuts], [*cuts, len(sizes)], strict=True) if stop > start)
