"""These functions turn the six faces of a cubemap into a panorama or a DDS file."""

import struct

import numpy as np
from PIL import Image

from pipeline.scene import cube
from pipeline.scene.arrays import Array

_ROWS_AT_ONCE = 64
_DDS_FLAGS = 0x1 | 0x2 | 0x4 | 0x8 | 0x1000 | 0x20000  # Caps, height, width, pitch, pixel format, mipmap count.
_DDS_BGRA = (32, 0x41, 0, 32, 0x00FF0000, 0x0000FF00, 0x000000FF, 0xFF000000)
_DDS_CAPS = (0x8 | 0x1000 | 0x400000, 0x200 | 0xFC00)  # Complex, texture, mipmaps; a cubemap with all faces.


def panorama(faces: Array) -> Image.Image:
    """Returns an equirectangular panorama as Blender and three.js read it: +X is in the middle, and +Z to its right."""
    height, sample = faces.shape[1] * 2, cube.Sampler(faces)
    steps = (np.arange(height * 2, dtype=np.float32) + 0.5) / height
    longitude, latitude = (steps - 1) * np.pi, (0.5 - steps[:height, None]) * np.pi
    bands = []
    for top in range(0, height, _ROWS_AT_ONCE):
        rows = latitude[top : top + _ROWS_AT_ONCE]
        axes = np.broadcast_arrays(np.cos(rows) * np.cos(longitude), np.sin(rows), np.cos(rows) * np.sin(longitude))
        bands.append(sample(np.stack(axes, axis=-1)).round().astype(np.uint8))
    return Image.fromarray(np.concatenate(bands))


def dds(faces: list[Image.Image]) -> bytes:
    """Returns an uncompressed DDS cubemap with every mipmap. Pillow writes neither cubemaps nor mipmaps."""
    size = faces[0].width
    levels = size.bit_length()
    header = struct.pack("<7I44x8I2I12x", 124, _DDS_FLAGS, size, size, size * 4, 0, levels, *_DDS_BGRA, *_DDS_CAPS)
    chain = (
        face.resize((size >> level, size >> level), Image.Resampling.BOX).convert("RGBA").tobytes("raw", "BGRA")
        for face in faces
        for level in range(levels)
    )
    return b"".join([b"DDS ", header, *chain])
