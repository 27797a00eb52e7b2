"""A file that a build reads, and the reading of it."""

import os
import zipfile
import zlib
from collections.abc import Callable
from typing import Literal

from pipeline import limits
from pipeline.findings import BuildError

Root = Literal["raw", "map", "table", "build"]
Roots = dict[Root, str]
_PAK_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)
_ENCRYPTED = 1


class Source:
    """A file, or an entry of a pak. It is relative to a root, so that no output depends on where the roots are."""

    __slots__ = ("digest", "entry", "key", "label", "path", "root", "stored_at")

    def __init__(
        self, root: Root, path: str, entry: str = "", entry_name: str = "", stored_at: str = "", digest: str = ""
    ) -> None:
        self.root: Root = root
        self.path = path
        self.entry = entry
        self.stored_at = stored_at
        """Where the file really is, if that is not under its root."""
        self.digest = digest
        """Known for what a step wrote."""
        label = f"{path}/{entry_name}" if entry else path
        self.label = label.encode(errors="replace").decode()
        self.key = f"{root}:{self.label}"


Read = Callable[[Source], bytes]


class Reader:
    """Reads sources, and keeps paks open until it is closed."""

    def __init__(self, roots: Roots) -> None:
        self.roots = roots
        self.before_opening_pak: Callable[[Source], object] = lambda source: None
        self.has_failed = False
        """Whether any read has failed."""
        self._paks: dict[str, zipfile.ZipFile] = {}
        self._entries: dict[str, dict[str, zipfile.ZipInfo]] = {}

    def locate(self, source: Source) -> str:
        return source.stored_at or f"{self.roots[source.root]}/{source.path}"

    def read(self, source: Source) -> bytes:
        if source.entry:
            return self._read_entry(source)
        try:
            with open(self.locate(source), "rb", buffering=0) as file:
                if source.root != "build":
                    limits.require(os.fstat(file.fileno()).st_size, limits.FILE_BYTES, "bytes", source.label)
                return file.readall()
        except OSError as error:
            self.has_failed = True
            raise BuildError(f"Cannot read it: {error.strerror}.", source.label) from None

    def pak(self, source: Source) -> zipfile.ZipFile:
        path = self.locate(source)
        if path not in self._paks:
            self.before_opening_pak(source)
            try:
                self._paks[path] = zipfile.ZipFile(path)
                # Not by getinfo(), which on Windows alone takes a backslash for a slash.
                self._entries[path] = {entry.orig_filename: entry for entry in self._paks[path].infolist()}
            except _PAK_ERRORS as error:
                self.has_failed = True
                raise BuildError(f"A pak is a ZIP file, and this one cannot be opened: {error}.", source.path) from None
        return self._paks[path]

    def _read_entry(self, source: Source) -> bytes:
        pak = self.pak(source)
        try:
            entry = self._entries[self.locate(source)][source.entry]
            limits.require(max(entry.file_size, entry.compress_size), limits.FILE_BYTES, "bytes", source.label)
            if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BuildError("It has a password, or is not packed with ZIP's usual Deflate.", source.label)
            with pak.open(entry) as file:
                return file.read(entry.file_size + 1)  # With a size, no more than that is ever unpacked.
        except _PAK_ERRORS as error:
            self.has_failed = True
            raise BuildError(f"Cannot unpack it: {error}. The pak is damaged.", source.label) from None

    def close(self) -> None:
        while self._paks:
            self._paks.popitem()[1].close()
