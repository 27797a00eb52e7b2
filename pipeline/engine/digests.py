"""`Digests` gives the digest of any file's content, and does not read a file that cannot have changed."""

import os
from contextlib import suppress
from functools import cache

import msgspec
from xxhash import xxh3_128_hexdigest

from pipeline.engine.stamps import is_unchanged, stamp_of, stamp_of_written
from pipeline.engine.storage import read_or_nothing, sealed, unsealed, write_whole
from pipeline.findings import BuildError
from pipeline.io.sources import Reader, Source

MISSING = "missing"
_Known = dict[str, tuple[str, str]]


class Digests:
    """This class remembers each file's digest with a stamp, which changes whenever the content may have changed.

    Within one build, a file keeps the first digest that was found for it.
    """

    def __init__(self, reader: Reader, state: str) -> None:
        self._reader = reader
        self._path = f"{state}/digests-1"
        self._current: dict[str, str] = {}
        self._stamps: dict[str, str | None] = {}
        self.source_stamps: dict[str, str | None] = {}
        """This holds the stamp of each file outside the build directory that was looked at, by path."""
        self._learned: dict[str, tuple[str, str | None, str]] = {}
        self._known: _Known = {}
        # An open pak still gives its old bytes after it is replaced, so it is stamped before it is opened.
        reader.before_opening_pak = self.stamp
        with suppress(ValueError):
            self._known = msgspec.msgpack.decode(unsealed(read_or_nothing(self._path)), type=_Known)

    def of(self, source: Source) -> str:
        if source.digest:
            return source.digest
        if source.key not in self._current:
            self._current[source.key] = self._look_up(source)
        return self._current[source.key]

    def stamp(self, source: Source) -> str | None:
        """Returns a source's stamp. Call this before reading the source, so that `save` notices any later edit."""
        path = self._reader.locate(source)
        if path not in self._stamps:
            self._stamps[path] = stamp_of(path)
            if source.root != "build":
                self.source_stamps[path] = self._stamps[path]
        return self._stamps[path]

    def was_read(self, source: Source, digest: str) -> None:
        if source.key not in self._current:
            self._current[source.key] = digest
            self._learned[source.key] = (self._reader.locate(source), self.stamp(source), digest)

    def of_output_now(self, path: str) -> str | None:
        """Returns an output's present digest, ignoring what this build saw earlier, or None if nothing is there."""
        source = Source("build", path)
        file = self._reader.locate(source)
        if not os.path.lexists(file):
            return None
        self._stamps.pop(file, None)
        self._current.pop(source.key, None)
        return self.of(source)

    def was_written(self, path: str, digest: str) -> None:
        source = Source("build", path)
        file = self._reader.locate(source)
        self._current[source.key] = digest
        self._learned[source.key] = (file, stamp_of_written(file), digest)

    def forget(self, source: Source) -> None:
        self._known.pop(source.key, None)
        self._learned.pop(source.key, None)

    def save(self) -> None:
        if not self._learned:
            return
        still = cache(is_unchanged)
        for key, (path, stamp, digest) in self._learned.items():
            if stamp and still(path, stamp):
                self._known[key] = (stamp, digest)
        with suppress(OSError):  # Losing the saved digests only costs time.
            write_whole(self._path, sealed(msgspec.msgpack.encode(self._known)))

    def _look_up(self, source: Source) -> str:
        stamp = self.stamp(source)
        if stamp is None:
            return MISSING
        known = self._known.get(source.key)
        if known and known[0] == stamp:
            return known[1]
        try:
            digest = xxh3_128_hexdigest(self._reader.read(source))
        except BuildError:
            return MISSING  # The step that needs the file then runs, and reports the error.
        self.was_read(source, digest)
        return digest
