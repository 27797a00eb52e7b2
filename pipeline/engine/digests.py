"""The content digest of any file, without reading those that cannot have changed."""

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
    """Remembers each file's digest under a stamp, which differs whenever the file's content may.

    Within one build a file keeps the digest that it was first seen with.
    """

    def __init__(self, reader: Reader, state: str) -> None:
        self._reader = reader
        self._path = f"{state}/digests-1"
        self._current: dict[str, str] = {}
        self._stamps: dict[str, str | None] = {}
        self.source_stamps: dict[str, str | None] = {}
        """Those of the files that are not ours, by path."""
        self._learned: dict[str, tuple[str, str | None, str]] = {}
        self._known: _Known = {}
        # A pak stays open, and goes on giving the old bytes if it is replaced.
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
        """Take it before anything reads the source: an edit after that then shows when the digests are saved."""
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
        """Whatever was seen earlier in this build. None means that nothing at all is there."""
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
        with suppress(OSError):  # Losing them only costs time.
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
            return MISSING  # The step that needs it runs, and says why.
        self.was_read(source, digest)
        return digest
