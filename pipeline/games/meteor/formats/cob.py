"""A COB file holds a grid whose cells list the GMB's blocking faces. Without a COB, nothing in a stage blocks."""

import struct
from dataclasses import dataclass

import numpy as np

from pipeline.scene.arrays import Array

MAGIC = b"COL V1.0\0\0"


@dataclass
class Grid:
    """A point's cell is (point − low) / cell_size, clamped. So the outer cells reach outwards without end."""

    low: Array
    high: Array
    cell_size: Array

    @property
    def counts(self) -> Array:
        """Returns the number of cells along each axis. The least is two, since a grid of one cell blocks nothing."""
        result: Array = np.maximum(np.round((self.high - self.low) / self.cell_size).astype(int) + 1, 2)
        return result


def write(grid: Grid, cells: Array, faces: Array) -> bytes:
    """Returns a COB that lists `faces[i]` in `cells[i]`.

    Cells are numbered with x changing fastest. Faces are numbered through all of the GMB's objects.
    """
    cell_count = int(grid.counts.prod())
    sizes = np.bincount(cells, minlength=cell_count)
    body = np.insert(faces[np.lexsort((faces, cells))], np.cumsum(sizes) - sizes, sizes)
    header = struct.pack("<4i9f", *grid.counts, cell_count, *grid.cell_size, *grid.low, *grid.high)
    return MAGIC + header + body.astype("<i4").tobytes()
