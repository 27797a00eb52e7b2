"""One build directory: which steps are fresh in it, and putting new results in place."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec
from fasteners import InterProcessLock

from pipeline import layout
from pipeline.engine import converter, journal, storage
from pipeline.engine.digests import MISSING, Digests
from pipeline.engine.journal import Journal
from pipeline.engine.steps import Record, Step, Work
from pipeline.engine.worker import Outcome, Worker, WorkerSetup
from pipeline.findings import BuildError
from pipeline.io.sources import Reader, Source

T = TypeVar("T")
_CONVERTER = "converter"


class Build:
    def __init__(
        self, reader: Reader, outputs: Collection[str], cache: str | None = None, writable: bool = False
    ) -> None:
        """`outputs` are the files and folders in which steps may write, beside the state folder."""
        self.folder = reader.roots["build"]
        state = f"{self.folder}/{layout.STATE}"
        self.setup = WorkerSetup(reader.roots, (*outputs, layout.STATE), f"{state}/scratch", cache, converter.version())
        self.journal = Journal(state, writable)
        self.digests = Digests(reader, state)
        self.worker = Worker(self.setup, reader)
        self.computed: list[Step] = []

    def causes(self, step: Step) -> Iterator[tuple[str, str]]:
        """Why a step must run, as (kind, name). It is fresh if there is no cause: this is the only such test."""
        assert step.work
        record = self.journal.records.get(step.name)
        if record is None or not record.inputs:
            yield "new", ""
            return
        if not self.is_current(record):
            yield _CONVERTER, ""
        for key, source in step.work.sources.items():
            if key not in record.inputs:
                yield "added", source.label
            elif record.inputs[key] != self.digests.of(source):
                yield "built" if source.root == "build" else "source", source.label
        for name, digest in step.work.digests.items():
            if record.inputs.get(name) != digest:
                yield "argument", name
        for path, output in record.outputs.items():
            digest = self.digests.of(Source("build", path))
            if digest != output.digest:
                yield "deleted" if digest == MISSING else "damaged", path

    def is_current(self, record: Record) -> bool:
        return record.inputs.get(_CONVERTER) == self.setup.converter

    def skip_if_fresh(self, step: Step, always: bool = False) -> bool:
        """Finish a step that has nothing to do. Otherwise get ready for its work, and return False."""
        if step.work and (always or next(self.causes(step), None)):
            for source in step.work.sources.values():
                self.digests.stamp(source)
            return False
        known = self.journal.records.get(step.name)
        step.record = known if known and step.work else Record(step.name, {_CONVERTER: self.setup.converter})
        needs = [need.name for need in step.needs]
        if step.record.needs != needs or step.record.subject != step.subject:
            step.record = msgspec.structs.replace(step.record, needs=needs, subject=step.subject)
        if step.record is not known and step.record != known:
            with writing(self.folder):
                self.journal.add(step.record)
        return True

    def commit(self, step: Step, outcome: Outcome) -> None:
        """Record a step's result, and move into place those of its outputs that differ."""
        assert step.work
        if outcome.error:
            raise BuildError(outcome.error.message, outcome.error.file, outcome.error.line)
        for key, digest in outcome.read.items():
            self.digests.was_read(step.work.sources[key], digest)
        inputs = {_CONVERTER: self.setup.converter, **step.work.digests, **outcome.read}
        needs = [need.name for need in step.needs]
        value = msgspec.Raw(outcome.value)
        record = Record(step.name, inputs, outcome.outputs, value, outcome.findings, needs, step.subject)
        with writing(self.folder):
            # The record goes first, so that a file is known as ours before it exists. A crash in between leaves a
            # record that its outputs contradict, and the step runs again.
            self.journal.add(record)
            for path, staged in outcome.staged.items():
                self._publish(staged, Source("build", path), outcome.outputs[path].digest)
        step.record = record

    def compute(self, name: str, work: Work, kind: type[T]) -> T:
        """The value of a small step without outputs, here and now. Planning reads tables and lists this way."""
        step = Step(name, work)
        if not self.skip_if_fresh(step):
            self.commit(step, self.worker.perform(work, use_cache=False))
        self.computed.append(step)
        return step.value(kind)

    def remove(self, paths: Iterable[str]) -> list[str]:
        """Delete those of `paths` that we wrote, and the folders that this empties."""
        removed = []
        for path in sorted(
            path for path in self.journal.owned.intersection(paths) if layout.is_within(path, self.setup.writable)
        ):
            if os.path.isfile(f"{self.folder}/{path}"):
                with writing(self.folder):
                    os.remove(f"{self.folder}/{path}")
                removed.append(path)
            self.journal.owned.discard(path)
            with suppress(OSError):
                while path := os.path.dirname(path):
                    os.rmdir(f"{self.folder}/{path}")
        return removed

    def keep_only(self, names: set[str]) -> list[str]:
        """Forget all other steps, and delete what only they wrote."""
        records = self.journal.records
        kept = {name: record for name, record in records.items() if name in names}
        outputs = {path for record in kept.values() for path in record.outputs}
        orphans = self.journal.owned - outputs
        if not orphans and len(kept) == len(records):
            return []
        # On most users' disks, a name that only changed its case is still the same file.
        spelled = {path.lower(): f"{self.folder}/{path}" for path in outputs}
        for path in orphans:
            with suppress(KeyError, OSError):
                if os.path.samefile(f"{self.folder}/{path}", spelled[path.lower()]):
                    self.journal.owned.discard(path)
        removed = self.remove(orphans)
        self.journal.records = kept
        with writing(self.folder):
            self.journal.rewrite()
        return removed

    def _publish(self, staged: str, target: Source, digest: str) -> None:
        if self.digests.of(target) == digest:
            os.remove(staged)  # The file keeps its mtime, so no engine imports it again.
            return
        path = f"{self.folder}/{target.path}"
        try:
            storage.replace(staged, path)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            storage.replace(staged, path)
        self.digests.was_written(target, digest)


@contextmanager
def writing(folder: str) -> Iterator[None]:
    """Turns a full disk or a file in use into a message."""
    try:
        yield
    except OSError as error:
        file = error.filename2 or error.filename or folder
        raise BuildError(f"Cannot write here: {error.strerror}.", str(file)) from None


def _make_state(state: str) -> None:
    """Whatever stands in the way there is damage."""
    for folder in (state, *(f"{state}/{name}" for name in ("scratch", "stages", "models", "levels"))):
        if os.path.isfile(folder):
            os.remove(folder)
    for file in (f"{state}/{name}" for name in ("lock", journal.FILE)):
        if os.path.isdir(file):
            shutil.rmtree(file)
    os.makedirs(state, exist_ok=True)


@contextmanager
def locked(reader: Reader, outputs: Collection[str], cache: str | None, on_wait: Callable[[], None]) -> Iterator[Build]:
    """The build directory, for us alone to change."""
    folder = reader.roots["build"]
    state = f"{folder}/{layout.STATE}"
    lock = InterProcessLock(f"{state}/lock")
    with writing(folder):
        _make_state(state)
        if not lock.acquire(blocking=False):
            on_wait()
            lock.acquire()
    try:
        with writing(folder):
            build = Build(reader, outputs, cache, writable=True)
            shutil.rmtree(build.setup.scratch, ignore_errors=True)
            os.makedirs(build.setup.scratch, exist_ok=True)
        try:
            yield build
        finally:
            build.journal.close()
            build.digests.save()
            shutil.rmtree(build.setup.scratch, ignore_errors=True)
    finally:
        lock.release()
