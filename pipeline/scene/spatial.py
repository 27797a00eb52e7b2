"""This module measures heights and distances among a level's triangles. Triangles are (n, 3, 3) arrays."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from pipeline.scene import transforms
from pipeline.scene.arrays import Array

_AROUND = transforms.unit(np.array([step for step in product((-1.0, 0.0, 1.0), repeat=3) if any(step)]), (0, 1, 0))
_DOWN = np.array([[0.0, -1.0, 0.0]])
_EDGE = 1e-6


def heights_at(triangles: Array, points: Array) -> Iterator[tuple[int, float]]:
    """Yields a point's number with the height of each triangle that lies straight over or under that point."""
    (a, b, c), flat = triangles.transpose(1, 2, 0)[:, ::2], points[:, ::2].astype(triangles.dtype)
    (west, north), (east, south) = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    found = [np.flatnonzero((west <= x) & (east >= x) & (north <= z) & (south >= z)) for x, z in flat]
    numbers = np.repeat(np.arange(len(points)), [len(own) for own in found])
    corners = triangles[np.concatenate(found)] - points[numbers, None]
    x, y, z = corners.transpose(2, 0, 1)
    weights = np.roll(x, 1, 1) * np.roll(z, 2, 1) - np.roll(z, 1, 1) * np.roll(x, 2, 1)
    with np.errstate(all="ignore"):
        weights /= weights.sum(axis=1, keepdims=True)
        hits, heights = (weights >= -_EDGE).all(axis=1), (weights * y).sum(axis=1) + points[numbers, 1]
    return zip(numbers[hits].tolist(), heights[hits].round(5).tolist(), strict=True)


class Space:
    def __init__(self, triangles: Array) -> None:
        self._triangles = triangles
        self._low = np.ascontiguousarray(triangles.min(axis=1).T)
        self._high = np.ascontiguousarray(triangles.max(axis=1).T)

    def drop(self, point: Array) -> float | None:
        """Returns the distance down to the first surface, or None if there is no surface below."""
        distance = self._first_hit(point, _DOWN, np.array([1e-3, np.inf, 1e-3]))
        return distance if distance < np.inf else None

    def clearance(self, point: Array, reach: float) -> float:
        """Returns the distance to the nearest surface in any of 26 directions, up to `reach`."""
        return min(self._first_hit(point, _AROUND, np.full(3, reach)), reach)

    def sight(self, point: Array, direction: Array, reach: float) -> float:
        """Returns the distance to the first surface along a unit direction, up to `reach`."""
        return min(self._first_hit(point, direction[None], np.abs(direction) * reach + 1e-3), reach)

    def _first_hit(self, origin: Array, directions: Array, reach: Array) -> float:
        near = ((self._low <= (origin + reach)[:, None]) & (self._high >= (origin - reach)[:, None])).all(axis=0)
        a, b, c = self._triangles[near].transpose(1, 0, 2) - origin
        # A ray meets a triangle where it is a mix of the three corners with no negative weight.
        weights = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)]) @ directions.T
        with np.errstate(all="ignore"):
            total = weights.sum(axis=0)
            distances = np.einsum("ij,ij->i", a, np.cross(b, c))[:, None] / total
            hits = (weights / total >= -_EDGE).all(axis=0) & (distances >= 0)
        return float(distances[hits].min(initial=np.inf))
