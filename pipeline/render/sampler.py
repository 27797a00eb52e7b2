"""Trilinear filtering of many textures at once."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from pipeline.scene.arrays import Array

WRAPS = {"repeat": 0, "clamp": 1, "mirror": 2}
_LARGEST_SIDE = 2048


class Sampler:
    """Every mipmap of every texture lies in one array, so that one gather serves pixels of all materials."""

    def __init__(self, textures: Iterable[Image.Image]) -> None:
        levels: list[tuple[int, int, int]] = []
        texels, firsts = bytearray(), []
        for texture in textures:
            firsts.append(len(levels))
            # As CMYK, four channels shrink apart, as on a GPU. Pillow would weight RGBA by its alpha.
            image = Image.frombytes("CMYK", texture.size, texture.convert("RGBA").tobytes())
            while True:
                if max(image.size) <= _LARGEST_SIDE:
                    levels.append((len(texels) // 4, *image.size))
                    texels += image.tobytes()
                if image.size == (1, 1):
                    break
                halved = max(image.width // 2, 1), max(image.height // 2, 1)
                image = (
                    image.reduce(2)
                    if halved == (image.width / 2, image.height / 2)
                    else image.resize(halved, Image.Resampling.BOX)
                )
        self._texels = np.frombuffer(texels, np.uint32)
        self._offsets, self._widths, self._heights = np.array(levels, np.int64).T.copy()
        self._firsts = np.array(firsts)
        self._depths = (np.diff(firsts, append=len(levels)) - 1).astype(np.float32)
        self.sizes = np.stack([self._widths[firsts], self._heights[firsts]]).astype(np.float32)

    def sample(self, textures: Array, wraps: Array, u: Array, v: Array, detail: Array) -> Array:
        """(n, 4) from 0 to 255. `detail` is the mipmap level, with a fraction."""
        detail = np.clip(detail, 0, self._depths.take(textures))
        finer = detail.astype(np.int64)
        share = detail - finer.astype(np.float32)
        levels = self._firsts.take(textures) + finer
        colours = self._bilinear(levels, wraps, u, v)
        between = np.flatnonzero(share > 0)
        coarser = self._bilinear(levels[between] + 1, wraps[between], u[between], v[between])
        colours[between] += (coarser - colours[between]) * share[between, None]
        return colours

    def _bilinear(self, levels: Array, wraps: Array, u: Array, v: Array) -> Array:
        widths, offsets = self._widths.take(levels), self._offsets.take(levels)
        left, right, across = _neighbours(u, widths, wraps)
        top, bottom, down = _neighbours(v, self._heights.take(levels), wraps)
        rows = []
        for row in (offsets + top * widths, offsets + bottom * widths):
            a, b = (self._texels.take(row + x).view(np.uint8).reshape(-1, 4).astype(np.float32) for x in (left, right))
            rows.append(a + (b - a) * across[:, None])
        result: Array = rows[0] + (rows[1] - rows[0]) * down[:, None]
        return result


def _neighbours(coordinate: Array, size: Array, wraps: Array) -> tuple[Array, Array, Array]:
    """The two texels on either side of a coordinate, and the share of the second."""
    inside = coordinate - np.floor(coordinate)
    clamps = wraps != WRAPS["repeat"]
    if clamps.any():
        bounded = np.where(wraps == WRAPS["clamp"], coordinate.clip(0, 1), 1 - np.abs(coordinate % 2 - 1))
        inside = np.where(clamps, bounded, inside)
    place = inside * size.astype(np.float32) + np.float32(0.5)
    second = place.astype(np.int64)
    first, share = second - 1, place - second.astype(np.float32)
    first = np.where(first < 0, (size - 1) * ~clamps, first)
    return first, np.where(second >= size, (size - 1) * clamps, second), share
