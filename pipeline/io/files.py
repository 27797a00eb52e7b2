"""`Files` finds a file in a game's folders and paks, whatever the case of the file's name."""

import os
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from pipeline import limits
from pipeline.findings import Finding, misread
from pipeline.io.folders import walk
from pipeline.io.sources import Reader, Source
from pipeline.io.text import code_page
from pipeline.names import base_name
from pipeline.phrases import phrase

_UTF8_NAME = 0x800


class Files:
    """This class lists every file of the game and its mods, by lower-case name without Unity's `.bytes`.

    If two files have the same name, a file in a Unity project's Resources comes first, and then the less deeply nested.
    """

    def __init__(self, reader: Reader, encoding: str | None, mods: Sequence[str] = ()) -> None:
        self._reader = reader
        self._code_page = code_page(encoding)
        self._by_path: dict[str, Source] = {}
        self._paks: dict[str, dict[str, Source]] = {}
        self._other_readings: dict[tuple[str, str], Source] = {}
        self.twins: dict[str, list[Source]] = {}
        """This maps an entry's key to the entries of the same pak that the entry hides."""
        self.findings: list[Finding] = []
        for root in (reader.roots["raw"], *map(os.path.abspath, mods)):
            is_mod = root is not reader.roots["raw"]
            found = (Source("raw", path, stored_at=f"{root}/{path}" * is_mod) for path in walk(root, self.findings))
            self._by_path |= {key_of(source): source for source in reversed(list(found))}

    @cached_property
    def has_resources(self) -> bool:
        return any(map(in_resources, self._by_path))

    @cached_property
    def _in_order(self) -> list[tuple[list[str], Source]]:
        """Returns each file with the parts of its path. A command that has nothing to do never needs this order."""
        ranked = sorted((not in_resources(path), path.count("/"), path.split("/")) for path in self._by_path)
        return [(parts, self._by_path["/".join(parts)]) for *_, parts in ranked]

    @cached_property
    def _by_name(self) -> dict[str, list[Source]]:
        found: dict[str, list[Source]] = {}
        for parts, source in self._in_order:
            found.setdefault(parts[-1], []).append(source)
        return found

    @cached_property
    def _by_folder(self) -> dict[str, dict[str, Source]]:
        found: dict[str, dict[str, Source]] = {}
        for (*folders, name), source in self._in_order:
            for folder in folders:
                found.setdefault(folder.removesuffix(".pak"), {}).setdefault(name, source)
        return found

    @property
    def listing(self) -> list[str]:
        """Returns the place on disk of each loose file."""
        return list(map(self._reader.locate, self._by_path.values()))

    def names(self, *suffixes: str) -> list[str]:
        return sorted(name for name in self._by_name if name.endswith(suffixes))

    def find(self, name: str, beside: Source | None = None, folder: str = "") -> Source | None:
        """Returns the loose file with the given name, or None.

        A file in Resources is preferred, then a file in `folder`, and then a file in the same folder as `beside`.
        """
        found = self._by_name.get(name, ())
        if len(found) < 2:
            return found[0] if found else None

        def rank(source: Source) -> tuple[bool, ...]:
            is_beside = beside is not None and folder_of(source) == folder_of(beside)
            return in_resources(key_of(source)), source is self.in_folder(folder).get(name), is_beside

        return max(found, key=rank)

    def at(self, path: str) -> Source | None:
        return self._by_path.get(path)

    def every(self, name: str) -> list[Source]:
        return self._by_name.get(name, [])

    def in_folder(self, name: str) -> dict[str, Source]:
        """Returns the files at any depth below a folder with the given name, by file name."""
        return self._by_folder.get(name, {})

    def in_pak(self, name: str) -> dict[str, Source]:
        """Returns the entries of NAME.pak, by their base names."""
        if name not in self._paks:
            pak = self.find(f"{name}.pak")
            self._paks[name] = self._list(name, pak) if pak else {}
        return self._paks[name]

    def find_in_pak(self, pak: str, name: str) -> Source | None:
        return self.in_pak(pak).get(name) or self._other_readings.get((pak, name))

    def _list(self, pak_name: str, pak: Source) -> dict[str, Source]:
        entries = self._reader.pak(pak).infolist()
        limits.require(len(entries), limits.FILES, phrase("entries"), pak.label)
        most = limits.FILE_BYTES + limits.PAK_GROWTH * os.path.getsize(self._reader.locate(pak))
        limits.require(sum(entry.file_size for entry in entries), most, phrase("bytes unpacked"), pak.label)
        found: dict[str, Source] = {}
        named = [(self._readings(entry), entry.orig_filename) for entry in entries]
        for (name, *others), stored in sorted(named, key=lambda pair: (pair[0][0].count("/"), pair[0][0])):
            if (key := base_name(name)) and not key.startswith("._") and "__MACOSX/" not in name:
                source = Source("raw", pak.path, stored, name if key in found else key, pak.stored_at)
                if found.setdefault(key, source) is not source:
                    self.twins.setdefault(found[key].key, []).append(source)
                for other in others:
                    self._other_readings.setdefault((pak_name, base_name(other)), source)
        return found

    def _readings(self, entry: zipfile.ZipInfo) -> list[str]:
        """Returns the possible readings of an entry's name, the likelier first.

        A name without ZIP's UTF-8 flag may be in UTF-8 or in the code page.
        """
        readings = [entry.orig_filename]
        if not entry.orig_filename.isascii() and not entry.flag_bits & _UTF8_NAME:
            stored = entry.orig_filename.encode("cp437")
            readings = [stored.decode(self._code_page, "replace")]
            with suppress(UnicodeError):
                readings.insert(bool(misread(stored.decode())), stored.decode())
        return [reading.replace("\\", "/") for reading in readings]


def key_of(source: Source) -> str:
    """Returns a source's path in the form that is used for lookup: in lower case, and without `.bytes`."""
    return source.label.lower().removesuffix(".bytes")


def in_resources(path: str) -> bool:
    """Returns whether a path is below a folder called Resources.

    Unity loads files by name only from such folders, so a remake keeps the game's files there.
    """
    return "/resources/" in f"/{path}"


def folder_of(source: Source) -> str:
    return source.label.rpartition("/")[0].lower()
