"""The content digest of any file, without reading those that cannot have changed."""

import os
import time
from contextlib import suppress
from functools import cache

import msgspec
from xxhash import xxh3_128, xxh3_128_hexdigest

from pipeline.engine.storage import read_or_nothing, sealed, unsealed, write_whole
from pipeline.findings import BuildError
from pipeline.io.sources import Reader, Source

MISSING = "missing"
_BY_CONTENT = "content "
_CLOCK_TICK_NS = 30_000_000
# On Windows st_ctime is the time of creation, so an edit that restores size and mtime would leave no trace.
_HAS_CHANGE_TIME = os.name != "nt"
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
            self._stamps[path] = _stamp(path)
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
        self._learned[source.key] = (file, _status_stamp(os.stat(file)), digest)

    def forget(self, source: Source) -> None:
        self._known.pop(source.key, None)
        self._learned.pop(source.key, None)

    def save(self) -> None:
        if not self._learned:
            return
        again = cache(_stamp)
        for key, (path, stamp, digest) in self._learned.items():
            if stamp and stamp == again(path, by_content=stamp.startswith(_BY_CONTENT)):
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


def _stamp(path: str, by_content: bool = True) -> str | None:
    """Size, times and inode where those prove a file unchanged, and else the digest of the whole file."""
    try:
        status = os.stat(path)
        # A file may change again within one tick of the clock, and FAT's clock ticks in whole seconds.
        is_old = time.time_ns() - status.st_ctime_ns > _CLOCK_TICK_NS and status.st_ctime_ns % 10**7
        if _HAS_CHANGE_TIME and is_old:
            return _status_stamp(status)
        if not by_content:
            return None
        whole = xxh3_128()
        with open(path, "rb", buffering=0) as file:
            while block := file.read(2**20):
                whole.update(block)
        return _BY_CONTENT + whole.hexdigest()
    except OSError:
        return None


def _status_stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
