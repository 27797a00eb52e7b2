"""This module packs images into the .blend, so that the .blend needs no other file, and writes them out again."""

from math import ceil, sqrt
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....io.glb import srgb
from ....io.glb.writing import JPEG_START, PNG_START
from .words import UserError, translated

_BORDER = 2
"""Each cell has a border of this many texels for filtering, copied from the opposite side of its frame."""


def packed(name: str, data: bytes) -> Any:
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image.alpha_mode = "CHANNEL_PACKED"  # Some blends use the colour of texels that have no alpha.
    return image


def as_jpeg_or_png(image: Any) -> bytes:
    """Returns an image's own file where that is up to date and glTF allows it, or else its pixels as a PNG."""
    if image.is_dirty and image.packed_file:
        image.pack()  # What was painted then stays in the .blend too.
    if not image.is_dirty and image.source == "FILE":
        path = Path(bpy.path.abspath(image.filepath, library=image.library))
        data = bytes(image.packed_file.data) if image.packed_file else path.read_bytes() if path.is_file() else b""
        if data.startswith((JPEG_START, PNG_START)):
            return data
    if not all(image.size):
        message = "The file of the image {name} is missing. Choose it again, and save again."
        raise UserError(translated(message, name=image.name))
    pixels = _pixels(image)
    if image.is_float:
        pixels[..., :3] = srgb.from_linear(pixels[..., :3])
    copy = bpy.data.images.new("Copy", *image.size, alpha=True)
    copy.pixels.foreach_set(pixels.ravel())
    copy.pack()
    data = bytes(copy.packed_file.data)
    bpy.data.images.remove(copy)
    return data


def _pixels(image: Any) -> Any:
    width, height = image.size
    pixels = np.empty((height, width, 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels


class Atlas:
    """An atlas holds a flip-book's different frames in one image, since a material can sample only a few images."""

    def __init__(self, name: str, frames: list[Any]) -> None:
        """A frame that is None is white."""
        distinct = {frame: cell for cell, frame in enumerate(dict.fromkeys(frames))}
        columns = ceil(sqrt(len(distinct)))
        # Cubic filtering at twice the size is as sharp as linear filtering at the original size.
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
    """Returns a frame's pixels at the given size, with the border added."""
    own_width, own_height = frame.size
    rows = np.arange(-_BORDER, height + _BORDER) * own_height // height
    columns = np.arange(-_BORDER, width + _BORDER) * own_width // width
    return _pixels(frame).take(rows, axis=0, mode="wrap").take(columns, axis=1, mode="wrap")
