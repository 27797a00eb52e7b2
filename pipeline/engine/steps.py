"""What a build is made of."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec
from xxhash import xxh3_128_hexdigest as digest

from pipeline.findings import Finding
from pipeline.io.sources import Source

P = ParamSpec("P")
T = TypeVar("T")


class Output(msgspec.Struct, frozen=True, array_like=True):
    digest: str
    size: int
    file: str
    """Its name in the store, where it stays until it is published."""


class Record(msgspec.Struct, omit_defaults=True):
    """What a step was given when it last succeeded, and what came of that."""

    name: str
    inputs: dict[str, str] = {}
    """The digests of its converter, each argument and each source."""
    outputs: dict[str, Output] = {}
    value: msgspec.Raw = msgspec.Raw(b"null")
    findings: list[Finding] = []


class Job:
    """All that a step's function may touch. It cannot reach the disk, so it has no input that we do not know of."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self._contents = contents
        self.outputs: dict[str, bytes] = {}
        self.findings: list[Finding] = []

    def read(self, source: Source) -> bytes:
        return self._contents[source.key]

    def write(self, path: str, data: bytes) -> None:
        self.outputs[path] = data


class Work:
    """A call to make in a worker. Every `Source` anywhere in its arguments is an input, so none can be forgotten."""

    __slots__ = ("arguments", "digests", "function", "sources")

    def __init__(self, function: Callable[Concatenate[Job, P], object], *_: P.args, **arguments: P.kwargs) -> None:
        self.function: Callable[..., object] = function
        self.arguments: dict[str, Any] = arguments
        self.sources: dict[str, Source] = {}
        encode = msgspec.msgpack.Encoder(enc_hook=self._note).encode
        self.digests = {name: digest(encode(value)) for name, value in arguments.items()}

    def _note(self, value: Any) -> str:
        if isinstance(value, Source):
            self.sources[value.key] = value
            return value.key
        return f"{value.__module__}.{value.__qualname__}"


Waiting = Generator[list["Step"], None, T]
"""A part of a plan, for `yield from`."""
Plan = Waiting[Work | None]
"""Yields the steps that it must wait for, as often as it likes, and then returns its work. A group returns None."""


class Step:
    """One task of the graph."""

    __slots__ = ("error", "is_group", "name", "needs", "plan", "record", "stored", "tolerates_failures", "work")

    def __init__(self, name: str, plan: "Plan | Work | list[Step]", tolerates_failures: bool = False) -> None:
        self.name = name
        self.is_group = isinstance(plan, list)
        self.plan: Plan | None = _group(plan) if isinstance(plan, list) else None if isinstance(plan, Work) else plan
        self.work: Work | None = plan if isinstance(plan, Work) else None
        self.tolerates_failures = tolerates_failures
        """Its plan goes on when a step that it waits for fails. Such a step has no record."""
        self.needs: list[Step] = []
        self.record: Record | None = None
        """Set once the step is up to date."""
        self.error: Finding | None = None
        """Set if the step itself has failed."""
        self.stored: dict[str, str] = {}
        """Where those of its outputs are that have not been published."""

    def advance(self) -> list["Step"] | None:
        """The next steps to wait for, or None once `work` is known."""
        if self.plan is None:
            return None
        try:
            steps = list(dict.fromkeys(next(self.plan)))
        except StopIteration as end:
            self.plan, self.work = None, end.value
            return None
        self.needs += steps
        return steps

    @property
    def kind(self) -> str:
        return self.name.partition(":")[0]

    @property
    def outputs(self) -> dict[str, Output]:
        assert self.record, f"{self.name} was not waited for"
        return self.record.outputs

    @property
    def sizes(self) -> dict[str, int]:
        return {path: output.size for path, output in self.outputs.items()}

    @property
    def sources(self) -> dict[str, Source]:
        """Its outputs, for a later step to read."""
        return {
            path: Source("build", path, stored_at=self.stored.get(path, ""), digest=output.digest)
            for path, output in self.outputs.items()
        }

    def value(self, kind: type[T]) -> T:
        assert self.record, f"{self.name} was not waited for"
        return msgspec.json.decode(self.record.value, type=kind)


def _group(steps: list[Step]) -> Plan:
    yield steps
    return None


def reachable(steps: list[Step]) -> list[Step]:
    """Those steps, and all that they have waited for."""
    found, queue = dict.fromkeys(steps), list(steps)
    while queue:
        for need in queue.pop().needs:
            if need not in found:
                found[need] = None
                queue.append(need)
    return list(found)


def findings_of(steps: Iterable[Step]) -> list[Finding]:
    """What those that are up to date found when they last ran."""
    return [finding for step in steps if step.record for finding in step.record.findings]
