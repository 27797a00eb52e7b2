"""These functions decode and encode images. They enforce the limits, and turn failures into messages."""

import io
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import deflate
import numpy as np
from PIL import (
    BmpImagePlugin,
    Image,
    ImageFile,
    JpegImagePlugin,
    PngImagePlugin,
    TgaImagePlugin,
    UnidentifiedImageError,
)

from pipeline import limits
from pipeline.findings import BuildError, zeroed
from pipeline.phrases import phrase

_READABLE = ("JPEG", "BMP", "TGA", "PNG", "GIF", "PCX", "DDS")
_USUAL: list[tuple[re.Pattern[bytes], type[ImageFile.ImageFile]]] = [
    (re.compile(rb"\xff\xd8"), JpegImagePlugin.JpegImageFile),
    (re.compile(rb"BM"), BmpImagePlugin.BmpImageFile),
    (re.compile(rb"\x89PNG"), PngImagePlugin.PngImageFile),
    # TGA has no signature. These are the pairs of palette type and image type that it allows.
    (re.compile(rb".(\x00[\x02\x03\x0a\x0b]|\x01[\x01\x02\x09\x0a])", re.DOTALL), TgaImagePlugin.TgaImageFile),
]
_UNSUPPORTED = re.compile(r"unsupported|unimplemented|unknown|cannot (handle|load)", re.IGNORECASE)
_SAVE_AS = phrase("Save it as a PNG, a 24-bit BMP, a 32-bit TGA or an ordinary JPEG.")
_EXIF_ORIENTATION = 0x0112
_JPEG_START, _JFIF_MARKER, _SCAN_MARKER = b"\xff\xd8", 0xE0, 0xDA
_JPEG_END, _MARKER = b"\xff\xd9", re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_USUAL_MARKERS = {0xC0, 0xC1, 0xC2, 0xC4, 0xDA, 0xDB, 0xDD, 0xFE, *range(0xE0, 0xF0)}
_JFIF = b"\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
_HUFFMAN_FRAMES = {0xC0, 0xC1, 0xC2}
_TGA_TYPE, _TGA_DESCRIPTOR, _TGA_PACKED, _TGA_ALPHA_BITS = 2, 17, 8, 0x0F
_LONGEST_ROW = 2**26 - 8
_PNG_COLOUR_TYPES = {"L": 0, "RGB": 2, "LA": 4, "RGBA": 6}
_MINUS_THE_ROW_ABOVE = 2


def _kind(data: bytes) -> type[ImageFile.ImageFile]:
    """Returns Pillow's class for an image. The content decides, since a file's extension is often wrong.

    The usual formats are recognised here, since Pillow would load all its plug-ins, and mistake some TGAs for PCX.
    """
    return next((kind for start, kind in _USUAL if start.match(data)), None) or type(Image.open(io.BytesIO(data)))


@contextmanager
def _opened(data: bytes, file: str) -> Iterator[ImageFile.ImageFile]:
    if not data:
        raise BuildError(phrase("This image file is empty. Copy or save it again."), file)
    if not any(data):
        raise zeroed(phrase("This image"), file)
    name = ""
    try:
        with warnings.catch_warnings(action="ignore"):
            kind = _kind(data)
            if (name := str(kind.format)) not in _READABLE:
                raise BuildError(
                    phrase("This is a {name} image, which cannot be read. {remedy}", name=name, remedy=_SAVE_AS), file
                )
            image = kind(io.BytesIO(data))
            limits.require(max(image.size), limits.IMAGE_SIDE, phrase("pixels a side"), file)
            yield image
    except (BuildError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise BuildError(
            phrase("It is past the limit of {limit:,} pixels a side.", limit=limits.IMAGE_SIDE), file
        ) from None
    except UnidentifiedImageError:
        raise BuildError(
            phrase("At offset 0: this is none of {names}. {remedy}", names=", ".join(_READABLE), remedy=_SAVE_AS),
            file,
        ) from None
    except Exception as error:  # Pillow's decoders raise many kinds.
        if _UNSUPPORTED.search(str(error)):
            raise BuildError(
                phrase(
                    "This kind of {name} cannot be read: {error}. {remedy}",
                    name=name or "image",
                    error=error,
                    remedy=_SAVE_AS,
                ),
                file,
            ) from None
        raise BuildError(
            phrase("This image of {count:,} bytes is damaged: {error}. Save it again.", count=len(data), error=error),
            file,
        ) from None


def format_of(data: bytes, file: str) -> str:
    """Returns Pillow's name for an image's format, such as JPEG."""
    with _opened(data, file) as opened:
        return str(opened.format)


def decode(data: bytes, file: str) -> Image.Image:
    """Returns the image as RGB or RGBA, without metadata."""
    with _opened(data, file) as opened:
        return _decoded(opened, data)


def decode_small(data: bytes, file: str, side: int) -> tuple[tuple[int, int], Image.Image]:
    """Returns an image's full size, and the image, which may be shrunk for speed to no less than `side` pixels."""
    with _opened(data, file) as opened:
        size = opened.size
        opened.draft(None, (side, side))
        return size, _decoded(opened, data)


def _decoded(opened: ImageFile.ImageFile, data: bytes) -> Image.Image:
    image = _bmp(opened, data) if opened.format == "BMP" else _tga(opened, data) if opened.format == "TGA" else opened
    image.load()
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to 8 bits, not scale it.
        image = image.convert("I").point(lambda value: value / 257 + 0.5).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image.info = {}
    return image


def _bmp(image: Image.Image, data: bytes) -> Image.Image:
    """Returns a BMP with the right pixels even if its palette is all greys.

    Pillow drops such a palette, and then assumes 1 or 8 bits a pixel, whatever the file says.
    """
    (header_size,) = struct.unpack_from("<I", data, 14)
    bits = data[24 if header_size == 12 else 28]
    if {"1": 1, "L": 8}.get(image.mode, bits) == bits:
        return image
    # Such a palette begins with black. Pillow keeps the palette if that first colour is changed while it is read.
    image = BmpImagePlugin.BmpImageFile(io.BytesIO(data[: 14 + header_size] + b"\1" + data[15 + header_size :]))
    image.putpalette([0, 0, 0, *(image.getpalette() or [])[3:]])
    return image


def _tga(opened: ImageFile.ImageFile, data: bytes) -> Image.Image:
    count, depth, image = opened.width * opened.height, data[16], opened
    if data[_TGA_TYPE] & _TGA_PACKED and opened.tile and depth % 8 == 0 and count < _LONGEST_ROW:
        # Older programs let a run go on into the next row, which Pillow refuses. So the image is unpacked as one row.
        start, mode = opened.tile[0].offset, ("L", "LA", "RGB", "RGBA")[depth // 8 - 1]
        pixels = Image.frombytes(mode, (count, 1), data[start:], "tga_rle", mode, 1, depth).tobytes()
        header = data[:_TGA_TYPE] + bytes([data[_TGA_TYPE] ^ _TGA_PACKED]) + data[_TGA_TYPE + 1 : start]
        image = TgaImagePlugin.TgaImageFile(io.BytesIO(header + pixels))
    is_padding = (
        image.mode == "RGBA" and not data[_TGA_DESCRIPTOR] & _TGA_ALPHA_BITS and not image.getchannel("A").getbbox()
    )
    return image.convert("RGB") if is_padding else image


def as_gltf_jpeg(data: bytes, file: str) -> bytes | None:
    """Returns a JPEG with the same pixels that meets glTF's rules, or None if the image would have to be decoded.

    glTF requires the JFIF segment to come first, and the colours to be YCbCr or grey.
    """
    if not data.startswith(_JPEG_START):
        return None
    with suppress(BuildError):  # Decoding the whole file then says what is wrong.
        return _passed_through(data, file)
    return None


def _passed_through(data: bytes, file: str) -> bytes | None:
    with _opened(_without_coded_bytes(data), file) as image:
        assert isinstance(image, JpegImagePlugin.JpegImageFile)
        segments = list(_jpeg_segments(data))
        is_rgb = image.mode == "RGB" and (image.info.get("adobe_transform") == 0 or image.layer[0][0] == ord("R"))
        is_turned = "exif" in image.info and image.getexif().get(_EXIF_ORIENTATION, 1) != 1
        if image.mode == "CMYK" or is_rgb or is_turned or _HUFFMAN_FRAMES.isdisjoint(marker for marker, _ in segments):
            return None
        image.draft("L", (1, 1))
        image.load()
    jfif = next((at for marker, at in segments if marker == _JFIF_MARKER and data[at][4:9] == b"JFIF\0"), slice(2, 2))
    return b"".join([_JPEG_START, data[jfif] or _JFIF, data[2 : jfif.start], data[jfif.stop :]])


def _without_coded_bytes(data: bytes) -> bytes:
    """Returns a JPEG without its scans' coded bytes, so that the rest can be checked quickly.

    libjpeg fails on a bad segment or a missing end, but never on the coded bytes, which take nearly all its time.
    """
    segments, at = [_JPEG_START], 2
    while marker := _MARKER.search(data, at):
        if marker[0] == _JPEG_END:
            return b"".join([*segments, _JPEG_END])
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        if marker[0][1] not in _USUAL_MARKERS or at < marker.end() + 2:
            break
        segments.append(data[marker.start() : at])
    return data


def _jpeg_segments(data: bytes) -> Iterator[tuple[int, slice]]:
    """Yields the marker and the place of each segment that comes before the pixels."""
    start = 2
    while data[start : start + 1] == b"\xff" and data[start + 1] != _SCAN_MARKER:
        stop = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        yield data[start + 1], slice(start, stop)
        start = stop


def png(image: Image.Image) -> bytes:
    """Encodes a PNG with the same filter on every row.

    Pillow's encoder tries five filters on each row, and took a sixth of a cold build. One filter compresses as well.
    """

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
