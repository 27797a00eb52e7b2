"""The shared cache (`cache=`) keeps each step's result in one file with a checksum, named by the inputs' digest."""

import os
import re
import time
from collections.abc import Collection
from contextlib import suppress
from glob import escape, glob

import msgspec

from pipeline import layout
from pipeline.engine.storage import read_or_nothing, sealed, unsealed, write_whole
from pipeline.findings import Finding

_ENTRY = re.compile(r"[0-9a-f]{32}(\.[0-9a-f]{12}\.tmp)?")
_ABANDONED_AFTER_SECONDS = 3600


class Result(msgspec.Struct):
    key: str
    outputs: dict[str, bytes]
    value: bytes
    findings: list[Finding]


class Cache:
    def __init__(self, folder: str, writable: Collection[str] = ()) -> None:
        self._writable = writable
        self._folder = f"{folder}/meteor-pipeline-1"

    def restore(self, key: str) -> Result | None:
        path = self._path(key)
        try:
            result = msgspec.msgpack.decode(unsealed(read_or_nothing(path)), type=Result)
        except ValueError:
            return None
        # Others write to this folder, so an entry is not trusted to stay inside the build directory.
        if result.key != key or not all(layout.is_within(output, self._writable) for output in result.outputs):
            return None
        with suppress(OSError):
            os.utime(path)
        return result

    def store(self, result: Result) -> None:
        write_whole(self._path(result.key), sealed(msgspec.msgpack.encode(result)))

    def trim(self, most_bytes: float) -> None:
        """Keeps the most recently used entries that fit in `most_bytes`, and deletes the rest.

        An entry that does not fit is skipped, so one huge entry does not cause all older entries to be deleted.
        """
        entries = []
        for path in glob(f"{escape(self._folder)}/??/*"):
            with suppress(OSError):
                status, name = os.stat(path), _ENTRY.fullmatch(os.path.basename(path))
                being_written = name and name[1] and time.time() - status.st_mtime < _ABANDONED_AFTER_SECONDS
                if name and not being_written:
                    entries.append((status.st_mtime_ns, status.st_size, path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            if total + size <= most_bytes:
                total += size
            else:
                with suppress(OSError):
                    os.remove(path)

    def _path(self, key: str) -> str:
        return f"{self._folder}/{key[:2]}/{key}"
