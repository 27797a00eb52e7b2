"""The layout of a flip-book's atlas depends only on the number of frames, so repainting a frame changes no glTF."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil, gcd, sqrt

from msgspec import Struct

from pipeline.scene.nodes import TILE_MARGIN

MARGIN = TILE_MARGIN
"""The margin is the border of wrapped texels round each cell, as a share of the frame's size."""
DIVISIONS = round(1 / MARGIN)
MOST_CELLS = 1024


class Grid(Struct, frozen=True):
    cells: int

    @property
    def columns(self) -> int:
        return ceil(sqrt(self.cells))

    @property
    def rows(self) -> int:
        return ceil(self.cells / self.columns)

    @property
    def frame_size(self) -> tuple[float, float]:
        """Returns a frame's width and height, in the atlas's UV units."""
        return 1 / (self.columns * (1 + 2 * MARGIN)), 1 / (self.rows * (1 + 2 * MARGIN))

    def offset(self, cell: int) -> tuple[float, float]:
        return cell % self.columns / self.columns, cell // self.columns / self.rows


def evenly_timed(frames: Sequence[object]) -> list[int]:
    """Returns the indices of the fewest frames that play a flip-book when each is shown for the same time.

    `a a b b b b` gives [0, 2, 4]. If more than `MOST_CELLS` are needed, frames are skipped evenly.
    """
    count = min(len(frames) // gcd(*(len(list(run)) for _, run in groupby(frames))), MOST_CELLS)
    return [cell * len(frames) // count for cell in range(count)]
