"""Which pixels triangles cover, at 2 × 2 samples a pixel.

Edges are lines in homogeneous screen space (Olano and Greer), so a triangle that passes behind the eye needs no
cutting: the near plane is a fourth edge.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline.scene.arrays import Array
from pipeline.scene.geometry import ranges

SAMPLES = 4
_AT_ONCE = 100_000
_SAMPLE_X = np.array([-0.25, 0.25, -0.25, 0.25], np.float32)
_SAMPLE_Y = np.array([-0.25, -0.25, 0.25, 0.25], np.float32)


@dataclass
class Fragments:
    pixels: Array
    triangles: Array
    nearness: Array
    """(n, SAMPLES): 1 / depth, and 0 at a sample that is not covered."""

    def select(self, which: Array) -> "Fragments":
        return Fragments(self.pixels[which], self.triangles[which], self.nearness[which])


class Projection:
    """The triangles that may show in a picture."""

    def __init__(self, corners: Array, width: int, height: int, near: float) -> None:
        """`corners` is (t, 3, 3): x × depth and y × depth in pixels, and depth."""
        self.width = width
        x, y, depth = np.ascontiguousarray(corners.transpose(2, 1, 0))
        beyond = (x < 0, x > width * depth, y < 0, y > height * depth, depth < near)
        kept = np.flatnonzero(~np.any([outside.all(axis=0) for outside in beyond], axis=0))
        corners = corners[kept]
        edges = np.cross(np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1))
        volumes = np.einsum("ti,ti->t", edges[:, 0], corners[:, 0])
        solid = np.abs(volumes) > 1e-18
        self.kept, corners, edges, volumes = kept[solid], corners[solid], edges[solid], volumes[solid, None, None]

        self.weights = edges / volumes
        """(t, 3, 3): for each corner, the plane over the screen of its barycentric weight / depth."""
        self._nearness = self.weights.sum(axis=1)
        # By sign alone, so that two triangles on one edge compute the very same crossing and leave no crack.
        near_edge = (0, 0, 1 / near) - self._nearness
        self._edges = np.concatenate([edges * np.sign(volumes), near_edge[:, None]], axis=1).transpose(1, 2, 0).copy()
        flat = self._edges[:, 0] == 0
        self._edges[:, 0][flat] = np.copysign(1e-30, self._edges[:, 1][flat])

        ahead = (corners[..., 2] >= near).all(axis=1)
        rows = corners[..., 1] / np.maximum(corners[..., 2], near)
        self._tops = np.where(ahead, np.floor(rows.min(axis=1)).clip(0, height), 0).astype(np.int64)
        self._bottoms = np.where(ahead, np.ceil(rows.max(axis=1)).clip(0, height), height).astype(np.int64)

    def fragments(self, triangles: Array) -> Iterator[Fragments]:
        """In the triangles' order, a bounded number at a time."""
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
        """(2, n) each: the samples that a triangle covers in the upper and the lower half of a row of pixels."""
        y = rows + np.array([[0.25], [0.75]])
        left, right = np.zeros(y.shape), np.full(y.shape, float(self.width))
        for edge in self._edges:
            a, b, c = edge.take(triangles, axis=1)
            crossing = -(b * y + c) / a
            np.maximum(left, crossing, out=left, where=a > 0)
            np.minimum(right, crossing, out=right, where=a < 0)
        start, stop = (np.ceil(side.clip(0, self.width) * 2 - 0.5).astype(np.int32) for side in (left, right))
        return start, stop

    def _fill(
        self, triangles: Array, rows: Array, first: Array, lengths: Array, starts: Array, stops: Array
    ) -> Fragments:
        columns = ranges(first.astype(np.int32), lengths.astype(np.int32)).astype(np.int32)
        a, b, c = self._nearness.take(triangles, axis=0).T
        at_first = (a * (first + 0.5) + b * (rows + 0.5) + c)[:, None] + a[:, None] * _SAMPLE_X + b[:, None] * _SAMPLE_Y
        along = np.repeat(a.astype(np.float32), lengths) * (columns - np.repeat(first, lengths)).astype(np.float32)
        nearness = np.repeat(at_first.astype(np.float32), lengths, axis=0) + along[:, None]
        for half in range(2):
            start, stop = np.repeat(starts[half], lengths), np.repeat(stops[half], lengths)
            for side in range(2):
                sample = columns * 2 + side
                nearness[:, half * 2 + side] *= (start <= sample) & (sample < stop)
        pixels = np.repeat(rows * self.width, lengths) + columns
        return Fragments(pixels, np.repeat(triangles, lengths), np.abs(nearness, out=nearness))


def _chunks(sizes: Array) -> Iterator[slice]:
    totals = np.cumsum(sizes)
    cuts = np.searchsorted(totals, np.arange(_AT_ONCE, totals[-1] if len(totals) else 0, _AT_ONCE)).tolist()
    return (slice(start, stop) for start, stop in zip([0, *cuts], [*cuts, len(sizes)], strict=True) if stop > start)
