"""Decoding and encoding images, within limits and with messages."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import deflate
import numpy as np
from PIL import BmpImagePlugin, Image, JpegImagePlugin, PngImagePlugin, TgaImagePlugin, UnidentifiedImageError

from pipeline import limits
from pipeline.findings import BuildError

_USUAL = [JpegImagePlugin.JpegImageFile, BmpImagePlugin.BmpImageFile, PngImagePlugin.PngImageFile]
_EXIF_ORIENTATION = 0x0112
_PNG_COLOUR_TYPES = {"L": 0, "RGB": 2, "LA": 4, "RGBA": 6}
_MINUS_THE_ROW_ABOVE = 2


@cache
def _formats() -> list[str]:
    """By content, since extensions lie. TGA has no signature, so it goes last."""
    from PIL import DdsImagePlugin, GifImagePlugin, PcxImagePlugin

    rare = [GifImagePlugin.GifImageFile, DdsImagePlugin.DdsImageFile, PcxImagePlugin.PcxImageFile]
    return [str(kind.format) for kind in (*_USUAL, *rare, TgaImagePlugin.TgaImageFile)]


@contextmanager
def _opened(data: bytes, file: str) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_formats())
            limits.require(max(image.size), limits.IMAGE_SIDE, "pixels a side", file)
            yield image
    except (BuildError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise BuildError(f"It is past the limit of {limits.IMAGE_SIDE:,} pixels a side.", file) from None
    except UnidentifiedImageError:
        raise BuildError("At offset 0: this is not a JPEG, BMP, TGA, PNG, GIF, PCX or DDS image.", file) from None
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise BuildError(f"This image of {len(data):,} bytes is damaged: {error}. Save it again.", file) from None


def decode(data: bytes, file: str) -> Image.Image:
    """As RGB or RGBA, without metadata."""
    with _opened(data, file) as image:
        image.load()
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to 8 bits, not scale it.
            image = image.convert("I").point(lambda value: value / 257 + 0.5).convert("L")
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
        image.info = {}
        return image


def is_plain_jpeg(data: bytes, file: str) -> bool:
    """Whether it is a whole JPEG that every consumer shows as the game does."""
    if not data.startswith(b"\xff\xd8"):
        return False
    with _opened(data, file) as image:
        if image.mode == "CMYK" or ("exif" in image.info and image.getexif().get(_EXIF_ORIENTATION, 1) != 1):
            return False
        image.draft("L", (1, 1))  # This still reads every byte, at half the cost.
        image.load()
        return True


def png(image: Image.Image) -> bytes:
    """Pillow's encoder tries five filters on each row, and took a sixth of a cold build. One does as well."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", deflate.crc32(data, deflate.crc32(kind)))

    rows = np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, -1)
    filtered = np.empty((image.height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0], filtered[0, 1:] = _MINUS_THE_ROW_ABOVE, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBB3x", *image.size, 8, _PNG_COLOUR_TYPES[image.mode])
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", bytes(deflate.zlib_compress(filtered.data, 1))), chunk(b"IEND", b"")
    return b"".join([b"\x89PNG\r\n\x1a\n", *chunks])


def encode(image: Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()
