"""Paks as other archivers than the game's write them."""

import io
import struct
import tracemalloc
import zipfile

import pytest
from support import stages
from support.project import image

from pipeline.findings import BuildError
from pipeline.io.sources import Reader, Source

PICTURE = image((7, 8, 9), "PNG")


def pak(data, method=zipfile.ZIP_BZIP2):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("x.png", data)
    return buffer.getvalue()


def test_a_bzip2_pak_is_read(tmp_path):
    project = stages.one_square(tmp_path, "x.png")
    project.write("sn99.pak", pak(PICTURE))
    assert stages.level(project).base_pixels("Square")[0, 0].tolist() == [7, 8, 9, 255]


def test_a_bzip2_entry_that_hides_its_size_is_not_unpacked(tmp_path):
    size = 30 * 2**20
    (tmp_path / "x.pak").write_bytes(pak(bytes(size)).replace(struct.pack("<I", size), struct.pack("<I", 1000)))
    reader = Reader({"raw": str(tmp_path)})
    tracemalloc.start()
    try:
        with pytest.raises(BuildError, match="The pak is damaged"):
            reader.read(Source("raw", "x.pak", "x.png", "x.png"))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        reader.close()
    assert peak < size / 4


def with_a_password():
    data = bytearray(pak(PICTURE, zipfile.ZIP_STORED))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Rar!\x1a\x07\x00" + bytes(99), "this is a RAR archive"),
        (b"Rar!\x1a\x07\x01\x00" + bytes(99), "this is a RAR archive"),
        (b"7z\xbc\xaf\x27\x1c" + bytes(99), "this is a 7z archive"),
        (pak(PICTURE, zipfile.ZIP_LZMA), "a method other than Deflate or BZip2"),
        (with_a_password(), "has a password"),
    ],
    ids=["rar 4", "rar 5", "7z", "lzma", "password"],
)
def test_another_archive_gets_advice_that_works(tmp_path, data, cause):
    project = stages.one_square(tmp_path, "x.png")
    project.write("sn99.pak", data)
    assert f"{cause}. Unpack it with 7-Zip or WinRAR into a folder called sn99, and move" in project.errors()
    project.write("sn99/x.png", PICTURE)
    (project.raw / "sn99.pak").unlink()
    assert stages.level(project).base_pixels("Square")[0, 0, 0] == 7
