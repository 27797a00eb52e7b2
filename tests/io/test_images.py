"""Images give the pixels that other programs see in them."""

import shutil
import struct
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image
from support.project import image, need

from pipeline.findings import BuildError
from pipeline.io import images

CHEQUER = np.indices((5, 6)).sum(axis=0) % 2


def decoded(data):
    return np.asarray(images.decode(data, "f").convert("RGBA"))


def bmp(indices, bits, palette):
    per_byte = 8 // bits
    padded = np.pad(indices[::-1], ((0, 0), (0, -indices.shape[1] % (4 * per_byte))))
    rows = (padded.reshape(len(padded), -1, per_byte) << np.arange(8 - bits, -1, -bits)).sum(axis=2).astype(np.uint8)
    info = struct.pack("<IiiHH16xI4x", 40, *indices.shape[::-1], 1, bits, len(palette))
    info += b"".join(bytes([grey] * 3 + [0]) for grey in palette)
    return b"BM" + struct.pack("<I4xI", 14 + len(info) + rows.size, 14 + len(info)) + info + rows.tobytes()


def tga(kind, depth, pixels, descriptor=0x20, identifier=b""):
    return struct.pack("<3B9x2H2B", len(identifier), 0, kind, 3, 2, depth, descriptor) + identifier + pixels


@pytest.mark.parametrize(("bits", "palette"), [(1, [0, 255]), (4, [0, 255]), (8, [0, 255]), (4, range(16))])
def test_a_bmp_with_a_palette_of_greys(bits, palette):
    assert (decoded(bmp(CHEQUER, bits, palette))[..., 2] == np.array(palette)[CHEQUER]).all()


@pytest.mark.parametrize(
    ("data", "alpha"),
    [
        (tga(2, 24, b"\3\2\1" * 6, identifier=b"ten bytes!"), 255),
        (tga(10, 24, b"\x84\3\2\1\x00\3\2\1"), 255),
        (tga(2, 32, b"\3\2\1\0" * 6), 255),
        (tga(2, 32, b"\3\2\1\x09" * 6), 9),
        (tga(10, 32, b"\x85\3\2\1\0", descriptor=0x28), 0),
    ],
    ids=["ten-byte id", "a run across rows", "padding", "undeclared alpha", "declared alpha"],
)
def test_tga(data, alpha):
    assert decoded(data).tolist() == [[[1, 2, 3, alpha]] * 3] * 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (image((1, 2, 3), "WEBP"), "This is a WEBP image"),
        (image((1, 2, 3), "TIFF"), "This is a TIFF image"),
        (image((1, 2, 3)).replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c"), "This kind of JPEG .*12-bit"),
        (bmp(CHEQUER, 2, [0, 255]), "This kind of BMP .*depth"),
    ],
)
def test_a_kind_that_cannot_be_read_is_named_and_is_not_called_damaged(data, message):
    with pytest.raises(BuildError, match=f"{message}.* Save it as a PNG"):
        images.decode(data, "f")


def test_a_jpeg_that_passes_through_begins_with_jfif():
    whole, comment = image((200, 30, 90)), b"\xff\xfe\0\3!"
    jfif, rest = whole[2:20], whole[20:]
    assert images.as_gltf_jpeg(whole, "f") == whole
    for start in (comment, comment + jfif):
        assert images.as_gltf_jpeg(whole[:2] + start + rest, "f") == whole[:20] + comment + rest
    assert images.as_gltf_jpeg(images.encode(Image.new("RGB", (8, 8)), "JPEG", keep_rgb=True), "f") is None


def with_whole_palette(data):
    """GUN02.BMP uses a colour past its palette's end, which ImageMagick refuses. We show it as black."""
    if data[:2] != b"BM" or data[28] != 8 or data[46:50] != struct.pack("<I", 255):
        return data
    (start,) = struct.unpack_from("<I", data, 10)
    header = data[:10] + struct.pack("<I", start + 4) + data[14:46] + struct.pack("<I", 256)
    return header + data[50:start] + bytes(4) + data[start:]


def test_every_real_image_is_as_imagemagick_sees_it(data, tmp_path):
    need(shutil.which("convert"), "ImageMagick's convert is not on PATH")
    suffixes = (".jpg", ".bmp", ".tga", ".png")
    files = {str(path): path.read_bytes() for path in data.rglob("*") if path.suffix.lower() in suffixes}
    for path in data.rglob("*.pak"):
        with zipfile.ZipFile(path) as pak:
            files |= {f"{path}/{name}": pak.read(name) for name in pak.namelist() if name.lower().endswith(suffixes)}
    assert len(files) > 1200
    for name, content in files.items():
        kind = {b"\xff\xd8": "jpg", b"BM": "bmp", b"\x89P": "png"}.get(content[:2], "tga")
        command = [
            "convert",
            "-define",
            "bmp:ignore-filesize=true",
            f"{kind}:-",
            *["-auto-orient"] * (kind == "tga"),
            "-depth",
            "8",
            "rgba:-",
        ]
        theirs = subprocess.run(command, input=with_whole_palette(content), capture_output=True).stdout
        assert theirs, name
        ours = decoded(images.as_gltf_jpeg(content, name) or content)
        # Two JPEG decoders may round differently.
        assert np.abs(np.frombuffer(theirs, np.uint8) - ours.ravel().astype(int)).max() <= 2 * (kind == "jpg"), name
