"""A PAK is a ZIP file whose names are in the game's code page. `io/files.py` reads a PAK as it reads a folder."""

import io
import zipfile

from pipeline.io.text import code_page

_DATE, _UNIX = (2002, 8, 1, 0, 0, 0), 3


class _Entry(zipfile.ZipInfo):
    """This entry's name is written byte for byte. zipfile would write a Chinese name as UTF-8."""

    def __init__(self, name: bytes) -> None:
        super().__init__(date_time=_DATE)
        self._name, self.filename, self.create_system = name, name.decode("cp437"), _UNIX

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        return self._name, self.flag_bits


def write_pak(folder: str, files: dict[str, bytes]) -> bytes:
    """Returns a pak that has all its files in one folder, as the game's paks do."""
    return write_entries({f"{folder}/{name}".encode(code_page(None)): data for name, data in files.items()})


def write_entries(entries: dict[bytes, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as pak:
        for name, data in entries.items():
            pak.writestr(_Entry(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
