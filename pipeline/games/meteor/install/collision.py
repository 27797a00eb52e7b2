"""This module decides which faces go into which cells of a COB."""

from collections.abc import Iterator

import numpy as np

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats.cob import Grid
from pipeline.games.meteor.glb.extras import METRES_PER_UNIT
from pipeline.phrases import phrase
from pipeline.scene.arrays import Array

_CELL_SIZE = 100.0
_REACH = 500.0
"""In a stage without a camerabox, the grid reaches this far past the outermost dummy."""
_MARGIN = 1e-3
"""Cells get this margin, since the game finds a point's cell with less precision than we do."""
_BATCH = 20_000


def grid_for(camerabox: Array, blocking: Array, dummies: Array, file: str) -> Grid:
    """Returns a stage's grid. The arrays are points. Without a camerabox, distant scenery goes in the outer cells."""
    points = camerabox if len(camerabox) else dummies
    if not len(camerabox) and len(blocking):
        points = blocking.clip(dummies.min(axis=0) - _REACH, dummies.max(axis=0) + _REACH)
    low, high = (corner.astype(np.float32).astype(float) for corner in (points.min(axis=0), points.max(axis=0)))
    grid = Grid(low, high, np.full(3, _CELL_SIZE))
    if (count := grid.counts.prod(dtype=float)) > limits.COLLISION_CELLS:
        raise BuildError(
            phrase(
                "The stage is {size} m, and needs {count:,.0f} cells for its collision, which is past the limit of "
                "{limit:,}. Put a smaller object called camerabox round the part where fighters go.",
                size=" × ".join(f"{side:,.0f}" for side in (high - low) * METRES_PER_UNIT),
                count=count,
                limit=limits.COLLISION_CELLS,
            ),
            file,
        )
    return grid


def references(grid: Grid, triangles: Array, file: str) -> tuple[Array, Array]:
    """Returns the cell and the triangle of every pair that overlaps. `triangles` is (n, 3 corners, 3)."""
    cells, faces, count = [np.zeros(0, int)], [np.zeros(0, int)], 0
    for start in range(0, len(triangles), _BATCH):
        for numbers, places in _overlapping(grid, triangles[start : start + _BATCH].astype(float)):
            cells.append(np.ravel_multi_index(tuple(places.T), tuple(grid.counts), order="F"))
            faces.append(start + numbers)
            limits.require(
                count := count + len(numbers), limits.COLLISION_FACES, phrase("faces in collision cells"), file
            )
    return np.concatenate(cells), np.concatenate(faces)


def _overlapping(grid: Grid, triangles: Array) -> Iterator[tuple[Array, Array]]:
    """Yields the numbers of triangles, each with the x, y and z of a cell that the triangle overlaps.

    Each triangle starts with the block of cells around it. A block that the triangle overlaps is halved, until one cell
    is left. So the work grows with the number of overlaps, even for a triangle that crosses the whole stage.
    """
    tests, last_cell = _Triangles(triangles), grid.counts - 1
    first, last = (((ends - grid.low) // grid.cell_size).clip(0, last_cell).astype(int) for ends in tests.bounds)
    waiting = [(np.arange(len(triangles)), first, last)]
    while waiting:
        numbers, first, last = waiting.pop()
        low = np.where(first == 0, -np.inf, grid.low + first * grid.cell_size - _MARGIN)
        high = np.where(last == last_cell, np.inf, grid.low + (last + 1) * grid.cell_size + _MARGIN)
        overlaps, is_one_cell = tests.overlap(numbers, low, high), (first == last).all(axis=1)
        yield numbers[overlaps & is_one_cell], first[overlaps & is_one_cell]
        numbers, first, last = (values[overlaps & ~is_one_cell] for values in (numbers, first, last))
        is_cut, middle = np.eye(3, dtype=bool)[(last - first).argmax(axis=1)], (first + last) // 2
        halves = (
            np.concatenate([numbers, numbers]),
            np.concatenate([first, np.where(is_cut, middle + 1, first)]),
            np.concatenate([np.where(is_cut, middle, last), last]),
        )
        for start in range(0, 2 * len(numbers), _BATCH):
            numbers, first, last = (values[start : start + _BATCH] for values in halves)
            waiting.append((numbers, first, last))


class _Triangles:
    """A triangle overlaps a box unless their projections on some axis are apart. x, y, z and ten more axes decide."""

    def __init__(self, corners: Array) -> None:
        self.bounds = corners.min(axis=1) - _MARGIN, corners.max(axis=1) + _MARGIN
        edges = np.roll(corners, 1, axis=1) - corners
        across_edges = np.cross(edges[:, :, None], np.eye(3)).reshape(-1, 9, 3)
        self._axes = np.concatenate([across_edges, np.cross(edges[:, :1], edges[:, 1:2])], axis=1)
        shadows = np.einsum("nak,nck->cna", self._axes, corners)
        self._least, self._most = shadows.min(axis=0), shadows.max(axis=0)

    def overlap(self, numbers: Array, low: Array, high: Array) -> Array:
        """Returns whether each numbered triangle overlaps its box. The box must reach into the triangle's bounds."""
        low, high = np.maximum(low, self.bounds[0][numbers]), np.minimum(high, self.bounds[1][numbers])
        axes = self._axes[numbers]
        middle = np.einsum("nak,nk->na", axes, (low + high) / 2)
        reach = np.einsum("nak,nk->na", np.abs(axes), (high - low) / 2)
        result: Array = ((middle + reach >= self._least[numbers]) & (middle - reach <= self._most[numbers])).all(axis=1)
        return result
