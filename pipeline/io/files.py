"""A game's folders and paks as one case-blind lookup."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.io.sources import Reader, Source
from pipeline.names import base_name

_UTF8_NAME = 0x800


class Files:
    """Every file under `raw=`, by its lower-case name less Unity's `.bytes`. Of two, the shallower comes first."""

    def __init__(self, reader: Reader, encoding: str) -> None:
        self._reader = reader
        self._encoding = encoding
        self._by_name: dict[str, list[Source]] = {}
        self._by_folder: dict[str, dict[str, Source]] = {}
        self._paks: dict[str, dict[str, Source]] = {}
        self.twins: dict[str, list[Source]] = {}
        """For an entry's key, the entries of the same pak that it hides."""
        for count, path in enumerate(_walk(reader.roots["raw"]), 1):
            limits.require(count, limits.FILES, "files", reader.roots["raw"])
            source = Source("raw", path)
            *folders, name = source.label.lower().removesuffix(".bytes").split("/")
            self._by_name.setdefault(name, []).append(source)
            for folder in folders:
                self._by_folder.setdefault(folder.removesuffix(".pak"), {}).setdefault(name, source)

    def names(self, *suffixes: str) -> list[str]:
        return sorted(name for name in self._by_name if name.endswith(suffixes))

    def find(self, name: str, beside: Source | None = None) -> Source | None:
        """The loose file of that name: the one in the same folder as `beside`, else the first."""
        found = self._by_name.get(name, ())
        if beside and len(found) > 1:
            found = sorted(found, key=lambda source: folder_of(source) != folder_of(beside))
        return found[0] if found else None

    def every(self, name: str) -> list[Source]:
        return self._by_name.get(name, [])

    def in_folder(self, name: str) -> dict[str, Source]:
        """The files anywhere below a folder of that name."""
        return self._by_folder.get(name, {})

    def in_pak(self, name: str) -> dict[str, Source]:
        """The entries of NAME.pak, by their base names."""
        if name not in self._paks:
            pak = self.find(f"{name}.pak")
            self._paks[name] = self._list(pak) if pak else {}
        return self._paks[name]

    def _list(self, pak: Source) -> dict[str, Source]:
        entries = self._reader.pak(pak).infolist()
        limits.require(len(entries), limits.FILES, "entries", pak.label)
        most = limits.FILE_BYTES + limits.PAK_GROWTH * os.path.getsize(self._reader.locate(pak))
        limits.require(sum(entry.file_size for entry in entries), most, "bytes unpacked", pak.label)
        found: dict[str, Source] = {}
        for entry in sorted(entries, key=lambda entry: (entry.filename.count("/"), entry.filename)):
            name = entry.orig_filename
            if not name.isascii() and not entry.flag_bits & _UTF8_NAME:
                name = name.encode("cp437").decode(self._encoding, "replace")
            if entry.filename and (key := base_name(name)):
                source = Source("raw", pak.path, entry.filename, name if key in found else key)
                if found.setdefault(key, source) is not source:
                    self.twins.setdefault(found[key].key, []).append(source)
        return found


def folder_of(source: Source) -> str:
    return source.label.rpartition("/")[0].lower()


def _walk(root: str) -> Iterator[str]:
    """Paths below `root`, breadth first, in an order that does not depend on the file system."""
    folders, seen = deque([""]), set()
    while folders:
        folder = folders.popleft()
        try:
            status = os.stat(f"{root}/{folder}")
            identity = (status.st_dev, status.st_ino) if status.st_ino else folder
            if identity in seen:  # A link that leads back.
                continue
            seen.add(identity)
            with os.scandir(f"{root}/{folder}") as scan:
                entries = sorted(scan, key=lambda entry: (entry.name.lower(), entry.name))
        except OSError as error:
            raise BuildError(f"Cannot list this folder: {error.strerror}.", os.path.join(root, folder)) from None
        for entry in entries:
            if entry.name.startswith(".") or entry.name.endswith(".meta"):
                continue
            with suppress(OSError):  # A link that leads only to itself.
                if entry.is_dir():
                    folders.append(f"{folder}{entry.name}/")
                elif entry.is_file():
                    yield folder + entry.name
