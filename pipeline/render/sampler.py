"""The sampler filters many textures at once, trilinearly. Like a GPU, it has eight bits between two texels."""

import numpy as np
from PIL import Image

from pipeline.scene.arrays import Array

WRAPS = {"repeat": 0, "clamp": 1, "mirror": 2}
_ONE_IN_EACH_CHANNEL = np.uint64(0x0001_0001_0001_0001)


Mipmaps = list[tuple[int, int, bytes]]
"""Mipmaps list the width, height and RGBA texels of each level, the largest first."""
WHITE: Mipmaps = [(1, 1, b"\xff" * 4)]


def mipmaps_of(texture: Image.Image, largest_side: int = 2048) -> Mipmaps:
    # In CMYK mode the four channels shrink separately, as on a GPU. Pillow would weight RGBA by its alpha.
    image, levels = Image.frombytes("CMYK", texture.size, texture.convert("RGBA").tobytes()), []
    while True:
        width, height = image.size
        if max(width, height) <= largest_side:
            levels.append((width, height, image.tobytes()))
        if width == height == 1:
            return levels
        if width % 2 or height % 2:
            image = image.resize((max(width // 2, 1), max(height // 2, 1)), Image.Resampling.BOX)
        else:
            image = image.reduce(2)


class Sampler:
    """Every mipmap of every texture lies in one array, so that one gather serves pixels of all materials."""

    def __init__(self, textures: list[Mipmaps]) -> None:
        levels = [level for texture in textures for level in texture]
        self._texels = np.frombuffer(b"".join(texels for _, _, texels in levels), np.uint32)
        self._level_sizes = np.array([size for *size, _ in levels], np.int32).T.copy()
        areas, counts = self._level_sizes.prod(axis=0), np.array([len(texture) for texture in textures])
        self._offsets, self._firsts = np.cumsum(areas) - areas, np.cumsum(counts) - counts
        self._depths = (counts - 1).astype(np.float32)
        self.sizes = self._level_sizes[:, self._firsts].astype(np.float32)
        """The sizes are a (2, textures) array of widths and heights."""

    def sample(self, textures: Array, wraps: Array, uv: Array, detail: Array) -> Array:
        """Returns (4, n) colours from 0 to 255 for (2, n) coordinates. `detail` is the fractional mipmap level."""
        detail = (np.fmin(np.fmax(detail, 0), self._depths.take(textures)) * 256).astype(np.int32)
        levels, repeats = self._firsts.take(textures) + (detail >> 8), wraps == WRAPS["repeat"]
        inside = uv - np.floor(uv)
        if not repeats.all():
            bounded = np.where(wraps == WRAPS["clamp"], uv.clip(0, 1), 1 - np.abs(uv % 2 - 1))
            inside = np.where(repeats, inside, bounded)
        colours = self._bilinear(levels, repeats, inside)
        between = np.flatnonzero(detail & 255)
        coarser = self._bilinear(levels.take(between) + 1, repeats.take(between), inside.take(between, axis=1))
        colours[between] = _mix(colours.take(between), coarser, detail.take(between) & 255)
        return colours.view(np.uint16).reshape(-1, 4).T

    def _bilinear(self, levels: Array, repeats: Array, uv: Array) -> Array:
        sizes = self._level_sizes.take(levels, axis=1)
        places = (uv * sizes.astype(np.float32) * 256 + 128.5).astype(np.int32)
        after, (across, down) = places >> 8, places & 255
        # Past an edge comes the opposite texel if the texture repeats, and otherwise the edge's own texel.
        step_back = (sizes - 1) * repeats + 1
        left, top = after - 1 + (after == 0) * step_back
        right, bottom = after - (after == sizes) * step_back
        offsets = self._offsets.take(levels)
        rows = (offsets + top * sizes[0], offsets + bottom * sizes[0])
        upper, lower = (_mix(self._spread(row + left), self._spread(row + right), across) for row in rows)
        return _mix(upper, lower, down)

    def _spread(self, indices: Array) -> Array:
        """Returns each texel as one number with 16 bits a channel, so that one multiplication serves all four."""
        return self._texels.take(indices).view(np.uint8).astype(np.uint16).view(np.uint64)


def _mix(first: Array, second: Array, share: Array) -> Array:
    """Mixes two colours. `share` is the share of the second colour, in 256ths."""
    mixed: Array = second - first
    mixed *= share.astype(np.uint64)
    mixed += (first << 8) + _ONE_IN_EACH_CHANNEL * 128
    mixed >>= 8
    mixed &= _ONE_IN_EACH_CHANNEL * 255
    return mixed
