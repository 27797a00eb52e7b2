"""A `Source` names a file that a build reads, and a `Reader` reads the file."""

import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Literal

import deflate

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.names import base_name
from pipeline.phrases import Phrase, phrase, sentences, term

Root = Literal["raw", "map", "table", "build"]
Roots = dict[Root, str]
_PAK_ERRORS = (zipfile.BadZipFile, deflate.DeflateError, EOFError, KeyError, ValueError, RuntimeError, OSError)
_ENCRYPTED = 1
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2)
_OTHER_ARCHIVES = {b"Rar!\x1a\x07": "RAR", b"7z\xbc\xaf\x27\x1c": "7z"}


class Source:
    """A source is a file, or an entry of a pak. Its path is relative to a root, so no output depends on the roots."""

    __slots__ = ("digest", "entry", "key", "label", "path", "root", "stored_at")

    def __init__(
        self, root: Root, path: str, entry: str = "", entry_name: str = "", stored_at: str = "", digest: str = ""
    ) -> None:
        self.root: Root = root
        self.path = path
        self.entry = entry
        self.stored_at = stored_at
        """This is the file's real place, if the file is not under its root."""
        self.digest = digest
        """The digest is known only for a file that a step wrote. Otherwise it is empty."""
        label = f"{path}/{entry_name}" if entry else path
        self.label = label.encode(errors="replace").decode()
        # Two labels can be equal: a folder may be called sn14.pak, and different bytes may not decode.
        self.key = f"{root}:{label}{'*' * bool(entry)}".encode(errors="backslashreplace").decode()


Read = Callable[[Source], bytes]


class Reader:
    """A reader reads sources, and keeps paks open until the reader is closed."""

    def __init__(self, roots: Roots) -> None:
        self.roots = roots
        self.before_opening_pak: Callable[[Source], object] = lambda source: None
        self.has_failed = False
        """This is true once any read has failed."""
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
                    limits.require(os.fstat(file.fileno()).st_size, limits.FILE_BYTES, phrase("bytes"), source.label)
                return file.readall()
        except OSError as error:
            self.has_failed = True
            raise BuildError(phrase("Cannot read it: {reason}.", reason=term(error.strerror)), source.label) from None

    def pak(self, source: Source) -> zipfile.ZipFile:
        path = self.locate(source)
        if path not in self._paks:
            self.before_opening_pak(source)
            try:
                self._paks[path] = zipfile.ZipFile(path)
                # getinfo() is not used, since it treats a backslash as a slash only on Windows.
                self._entries[path] = {entry.orig_filename: entry for entry in self._paks[path].infolist()}
            except _PAK_ERRORS as error:
                self.has_failed = True
                if kind := _other_archive(path):
                    message = sentences(
                        phrase("A pak is a ZIP file, but this is a {kind} archive.", kind=kind), _how_to_unpack(source)
                    )
                else:
                    message = phrase(
                        "A pak is a ZIP file, and this one cannot be opened: {error}. Copy or download it again.",
                        error=error,
                    )
                raise BuildError(message, source.path) from None
        return self._paks[path]

    def _read_entry(self, source: Source) -> bytes:
        pak = self.pak(source)
        try:
            entry = self._entries[self.locate(source)][source.entry]
            limits.require(max(entry.file_size, entry.compress_size), limits.FILE_BYTES, phrase("bytes"), source.label)
            if entry.flag_bits & _ENCRYPTED:
                raise BuildError(
                    phrase("The pak has a password. {remedy}", remedy=_how_to_unpack(source)),
                    source.label,
                )
            if entry.compress_type not in _METHODS:
                message = sentences(
                    phrase("The pak is packed with a method other than Deflate or BZip2."), _how_to_unpack(source)
                )
                raise BuildError(message, source.label)
            return _unpacked(pak, entry)
        except ImportError:
            self.has_failed = True
            raise BuildError(
                phrase("This Python cannot read BZip2. {remedy}", remedy=_how_to_unpack(source)),
                source.label,
            ) from None
        except _PAK_ERRORS:
            self.has_failed = True
            message = phrase("Cannot unpack it. The pak is damaged. Copy or download the pak again.")
            raise BuildError(message, source.label) from None

    def close(self) -> None:
        while self._paks:
            self._paks.popitem()[1].close()


def _unpacked(pak: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Unpacks an entry, up to its stated size. zipfile is slower at Deflate, and puts no limit on the size of BZip2."""
    packed = copy(entry)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, entry.compress_size
    del packed.CRC  # The checksum is that of the unpacked bytes.
    data = pak.read(packed) if entry.file_size else b""
    if data and entry.compress_type == zipfile.ZIP_DEFLATED:
        data = bytes(deflate.deflate_decompress(data, entry.file_size))
    elif entry.compress_type == zipfile.ZIP_BZIP2:
        import bz2  # Python can be built without it.

        data = bz2.BZ2Decompressor().decompress(data, entry.file_size)
    if deflate.crc32(data) != entry.CRC:
        raise zipfile.BadZipFile("bad CRC-32")
    return data


def _other_archive(path: str) -> str | None:
    with suppress(OSError), open(path, "rb") as file:
        return _OTHER_ARCHIVES.get(file.read(6))
    return None


def _how_to_unpack(pak: Source) -> Phrase:
    folder = base_name(pak.path).removesuffix(".bytes").removesuffix(".pak")
    return phrase(
        "Unpack it with 7-Zip or WinRAR into a folder called {folder}, and move the pak out of the game's folder.",
        folder=folder,
    )
