"""`LastRun` saves a command's inputs. While the inputs stay the same, the command has no work and need not plan."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct
from xxhash import xxh3_128

from pipeline import layout
from pipeline.engine import inventory, journal
from pipeline.engine.build import Build
from pipeline.engine.stamps import is_unchanged
from pipeline.engine.steps import Record, Step
from pipeline.engine.storage import read_or_nothing, sealed, unsealed, write_whole

T = TypeVar("T")


class _Saved(Struct):
    steps: list[str] = []
    given: str = ""
    stamps: dict[bytes, str | None] = {}
    """This holds the stamp of every source file that planning or a step looked at, by path."""
    result: msgspec.Raw = msgspec.Raw(msgspec.msgpack.encode(None))


class LastRun(Generic[T]):
    def __init__(self, build: Build, command: str, kind: type[T]) -> None:
        self._build, self._kind = build, kind
        self._path = f"{build.folder}/{layout.state(f'last-{command}')}"
        self._saved = _Saved()
        with suppress(ValueError):
            self._saved = msgspec.msgpack.decode(unsealed(read_or_nothing(self._path)), type=_Saved)

    @property
    def steps(self) -> list[str]:
        return self._saved.steps

    @cached_property
    def sources_changed(self) -> bool:
        return not all(is_unchanged(os.fsdecode(path), stamp) for path, stamp in self._saved.stamps.items())

    def result(self, given: object) -> T | None:
        """Returns the last run's result if nothing has changed. `given` is all that plans know before any read."""
        saved = self._saved
        if not saved.given or self.sources_changed or saved.given != self._digest(given):
            return None
        if not all(self._is_in_place(self._build.journal.records[name]) for name in saved.steps):
            return None
        return msgspec.msgpack.decode(saved.result, type=self._kind)

    def save(self, steps: Iterable[Step], given: object, result: T | None) -> None:
        """Saves this run. If there is no result, the command is planned again next time."""
        build = self._build
        saved = _Saved([step.name for step in (*steps, *build.computed) if step.name in build.journal.records])
        with suppress(OSError, UnicodeError):  # Losing the saved run only costs time.
            # Planning skips some files that it cannot read, and those files may be readable next time.
            if result is not None and not build.worker.reader.has_failed:
                saved.given, saved.result = self._digest(given), msgspec.Raw(msgspec.msgpack.encode(result))
                saved.stamps = {os.fsencode(path): stamp for path, stamp in build.digests.source_stamps.items()}
            write_whole(self._path, sealed(msgspec.msgpack.encode(saved)))

    def _is_in_place(self, record: Record) -> bool:
        """Returns whether a record's outputs are all undamaged, and each published output is still in place.

        A copy in the store does not count for a published file, since only a planned run would put the file back.
        """
        stored: dict[str, str] = {}
        if any(self._build.lost_outputs(record, stored)):
            return False
        return all(self._build.inventory.owned.get(path) != record.outputs[path].digest for path in stored)

    def _digest(self, given: object) -> str:
        whole = xxh3_128(ascii((given, self._build.setup)).encode())
        for path in (layout.state(journal.FILE), layout.state(inventory.FILE), layout.REQUESTS):
            whole.update(read_or_nothing(f"{self._build.folder}/{path}"))
        return whole.hexdigest()
