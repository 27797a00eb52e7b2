"""Images, packed into the .blend so that it needs no other file."""

from math import ceil, sqrt
from typing import Any

import bpy
import numpy as np

_BORDER = 2
"""Texels of the frame's other side round each cell, for filtering."""


def packed(name: str, data: bytes) -> Any:
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image.alpha_mode = "CHANNEL_PACKED"  # Some blends use the colour of texels that have no alpha.
    return image


class Atlas:
    """A flip-book's different frames in one image, since a material can sample only a few."""

    def __init__(self, name: str, frames: list[Any]) -> None:
        """A frame that is None is white."""
        distinct = {frame: cell for cell, frame in enumerate(dict.fromkeys(frames))}
        columns = ceil(sqrt(len(distinct)))
        # At twice the size, cubic filtering is as sharp as linear filtering is at the frames' own.
        size = 2 * np.max([(1, 1), *(tuple(frame.size) for frame in distinct if frame)], axis=0)
        cell = size + 2 * _BORDER
        whole = cell * (columns, ceil(len(distinct) / columns))
        pixels = np.ones((whole[1], whole[0], 4), np.float32)
        corners = [cell * (number % columns, number // columns) for number in distinct.values()]
        for frame, (x, y) in zip(distinct, corners, strict=True):
            if frame:
                pixels[y : y + cell[1], x : x + cell[0]] = _enlarged(frame, *size)
        self.image = bpy.data.images.new(name, *whole.tolist(), alpha=True)
        self.image.alpha_mode = "CHANNEL_PACKED"
        self.image.pixels.foreach_set(pixels.ravel())
        self.image.pack()
        self.frame_size: list[float] = (size / whole).tolist()
        self.corners: list[list[float]] = [((corners[distinct[frame]] + _BORDER) / whole).tolist() for frame in frames]


def _enlarged(frame: Any, width: int, height: int) -> Any:
    """With its border."""
    own_width, own_height = frame.size
    pixels = np.empty((own_height, own_width, 4), np.float32)
    frame.pixels.foreach_get(pixels.ravel())
    rows = np.arange(-_BORDER, height + _BORDER) * own_height // height
    columns = np.arange(-_BORDER, width + _BORDER) * own_width // width
    return pixels.take(rows, axis=0, mode="wrap").take(columns, axis=1, mode="wrap")
