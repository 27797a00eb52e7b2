"""The layout of a flip-book's atlas. It depends only on the number of frames, so repainting one changes no glTF."""

from math import ceil, sqrt

from msgspec import Struct

from pipeline.scene.nodes import TILE_MARGIN

MARGIN = TILE_MARGIN
"""The border of wrapped texels round each cell, as a share of the frame."""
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
        """In UV units of the atlas."""
        return 1 / (self.columns * (1 + 2 * MARGIN)), 1 / (self.rows * (1 + 2 * MARGIN))

    def offset(self, cell: int) -> tuple[float, float]:
        return cell % self.columns / self.columns, cell // self.columns / self.rows
