"""A `Build` decides which steps are fresh in one build directory, and records new results there."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TypeVar

import msgspec
from xxhash import xxh3_128_hexdigest

from pipeline import layout
from pipeline.engine import converter, publishing, requests_file
from pipeline.engine.digests import MISSING, Digests
from pipeline.engine.inventory import Inventory
from pipeline.engine.journal import Journal
from pipeline.engine.steps import Done, Record, Step, Work
from pipeline.engine.storage import writing
from pipeline.engine.worker import Outcome, Worker, WorkerSetup
from pipeline.findings import BuildError
from pipeline.io.sources import Reader, Source
from pipeline.program import program

T = TypeVar("T")
_CONVERTER = "converter"


class Build:
    def __init__(
        self,
        reader: Reader,
        outputs: Collection[str],
        known: Inventory,
        cache: str | None = None,
        writable: bool = False,
    ) -> None:
        """`outputs` are the files and folders in which steps may write, in addition to the state folder."""
        self.folder = reader.roots["build"]
        state, store = f"{self.folder}/{layout.STATE}", f"{self.folder}/{layout.STORE}"
        self.setup = WorkerSetup(reader.roots, (*outputs, layout.STATE), store, cache, converter.version(), program())
        self.journal = Journal(state, writable)
        self.digests = Digests(reader, state)
        self.worker = Worker(self.setup, reader)
        self.publisher = publishing.Publisher(self.folder, store, (*outputs, layout.REQUESTS), self.digests)
        self.inventory = known
        if writable:
            self.inventory = self.publisher.finish_pending(known) or known
        self.computed: list[Step] = []

    def causes(self, step: Step, stored: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Yields each reason why a step must run, as (kind, name). `stored` is as in `lost_outputs`."""
        assert step.work
        record = self.journal.records.get(step.name)
        if record is None:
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
        yield from self.lost_outputs(record, stored)

    def lost_outputs(self, record: Record, stored: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Yields the deleted and damaged outputs. Adds to `stored` the place of each output that only the store has."""
        for path, output in record.outputs.items():
            published = MISSING if layout.is_state(path) else self.digests.of(Source("build", path))
            if published == output.digest or (published != MISSING and layout.is_handed_over(path)):
                continue
            if self.digests.of(_in_store(output.file)) == output.digest:
                stored[path] = f"{self.setup.store}/{output.file}"
            else:
                yield "deleted" if published == MISSING else "damaged", path

    def is_current(self, record: Record) -> bool:
        return record.inputs.get(_CONVERTER) == self.setup.converter

    def skip_if_fresh(self, step: Step, always: bool = False) -> bool:
        """Marks a fresh step as done, and returns True. Otherwise stamps the step's sources, and returns False."""
        stored: dict[str, str] = {}
        if step.work and (always or next(self.causes(step, stored), None)):
            for source in step.work.sources.values():
                if not source.digest:
                    self.digests.stamp(source)
            return False
        step.done = Done(self.journal.records[step.name] if step.work else Record(step.name), stored)
        return True

    def commit(self, step: Step, outcome: Outcome) -> None:
        """Records a step's result, or raises the step's error. The outputs stay in the store."""
        assert step.work
        if outcome.error:
            raise BuildError(outcome.error.message, outcome.error.file, outcome.error.line)
        for key, digest in outcome.read.items():
            if not (source := step.work.sources[key]).digest:
                self.digests.was_read(source, digest)
        inputs = {_CONVERTER: self.setup.converter, **step.work.digests, **outcome.read}
        record = Record(step.name, inputs, outcome.outputs, msgspec.Raw(outcome.value), outcome.findings)
        with writing(self.folder):
            self.journal.add(record)
        step.done = Done(record, {path: f"{self.setup.store}/{output.file}" for path, output in record.outputs.items()})

    def compute(self, name: str, work: Work, kind: type[T]) -> T:
        """Returns the value of a small step without outputs. A stale step runs at once, in this process.

        Plans read tables and lists in this way.
        """
        step = Step(name, work)
        if not self.skip_if_fresh(step):
            self.commit(step, self.worker.perform(work, use_cache=False))
        self.computed.append(step)
        return msgspec.json.decode(self.journal.records[name].value, type=kind)

    def publish(self, new: Inventory, files: dict[str, str]) -> None:
        """Publishes a new inventory and its files. `files` maps each path to be written to a name in the store."""
        new = msgspec.structs.replace(new, owned={p: known for p, known in new.owned.items() if p != layout.REQUESTS})
        with writing(self.folder):
            if data := requests_file.encode(new):
                new.owned[layout.REQUESTS] = digest = xxh3_128_hexdigest(data)
                if digest != self.digests.of(Source("build", layout.REQUESTS)):
                    files = files | {layout.REQUESTS: self.worker.store(data).file}
            self.publisher.publish(self.inventory, new, files)
        self.inventory = new

    def forget(self, names: Collection[str]) -> None:
        if names:
            with writing(self.folder):
                self.journal.replace(
                    {name: record for name, record in self.journal.records.items() if name not in names}
                )

    def close(self) -> None:
        self.journal.close()
        if not is_half_published(self.folder):
            outputs = (pair for record in self.journal.records.values() for pair in record.outputs.items())
            needed = {output.file for path, output in outputs if self.inventory.owned.get(path) != output.digest}
            with suppress(OSError):  # A later build removes any file that is left.
                for file in set(os.listdir(self.setup.store)) - needed:
                    self.digests.forget(_in_store(file))
                    os.remove(f"{self.setup.store}/{file}")
        self.digests.save()


def _in_store(file: str) -> Source:
    return Source("build", f"{layout.STORE}/{file}")


def is_half_published(folder: str) -> bool:
    return os.path.isfile(f"{folder}/{layout.state(publishing.PENDING)}")
