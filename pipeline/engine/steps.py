"""A build is made of steps. This module defines a step, its plan, its work and its record."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import msgspec
from xxhash import xxh3_128_hexdigest as digest

from pipeline.findings import BuildError, Finding
from pipeline.io.sources import Source
from pipeline.phrases import phrase

P = ParamSpec("P")
T = TypeVar("T")


class Output(msgspec.Struct, frozen=True, array_like=True):
    digest: str
    size: int
    file: str
    """This is the output's name in the store, where the output stays until it is published."""


class Record(msgspec.Struct, omit_defaults=True):
    """A record says what a step was given when it last succeeded, and what the step produced."""

    name: str
    inputs: dict[str, str] = {}
    """This holds the digests of the converter, of each argument and of each source."""
    outputs: dict[str, Output] = {}
    value: msgspec.Raw = msgspec.Raw(b"null")
    findings: list[Finding] = msgspec.field(default_factory=list, name="found")
    """Earlier releases stored sentences under the key "findings". Their steps run again, so that key is not read."""


class Job:
    """A job is all that a step's function may use. A job cannot reach the disk, so the step has no unknown input."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self._contents = contents
        self.outputs: dict[str, bytes] = {}
        self.findings: list[Finding] = []

    def read(self, source: Source) -> bytes:
        return self._contents[source.key]

    def write(self, path: str, data: bytes) -> None:
        self.outputs[path] = data


class Work:
    """A `Work` is a call to make in a worker. Every `Source` in its arguments is an input, so none can be forgotten."""

    __slots__ = ("arguments", "digests", "function", "sources")

    def __init__(self, function: Callable[Concatenate[Job, P], object], *_: P.args, **arguments: P.kwargs) -> None:
        self.function: Callable[..., object] = function
        self.arguments: dict[str, Any] = arguments
        self.sources: dict[str, Source] = {}
        encode = msgspec.msgpack.Encoder(enc_hook=self._note).encode
        self.digests = {name: digest(encode(value)) for name, value in arguments.items()}
        # The arguments' names are in this digest, so that leaving an argument out is a change too.
        self.digests["call"] = digest(encode((function, list(arguments))))

    def _note(self, value: Any) -> str:
        if isinstance(value, Source):
            self.sources[value.key] = value
            return value.key
        return f"{value.__module__}.{value.__qualname__}"


class Done(msgspec.Struct):
    """`Done` is the result of a step that is up to date. A plan gets it from `wait`."""

    record: Record
    stored: dict[str, str] = {}
    """This holds the place in the store of each output that has not been published, by path."""

    @property
    def sizes(self) -> dict[str, int]:
        return {path: output.size for path, output in self.record.outputs.items()}

    @property
    def sources(self) -> dict[str, Source]:
        """Returns the outputs by path, for a later step to read."""
        return {
            path: Source("build", path, stored_at=self.stored.get(path, ""), digest=output.digest)
            for path, output in self.record.outputs.items()
        }

    @property
    def only_source(self) -> Source | None:
        """Returns the output of a step that writes at most one file, or None if the step wrote no file."""
        return next(iter(self.sources.values()), None)

    def value(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.record.value, type=kind)


Waiting = Generator[list["Step"] | Finding, None, T]
"""`Waiting` is a part of a plan, for `yield from`. It yields the steps that it waits for, and its warnings."""
Plan = Waiting[Work | None]
"""A step's plan returns the step's work. A group's plan returns None."""


class Step:
    """A step is one task of the graph."""

    __slots__ = ("done", "error", "findings", "is_group", "name", "needs", "plan", "tolerates_failures", "work")

    def __init__(self, name: str, plan: Plan | Work, is_group: bool = False, tolerates_failures: bool = False) -> None:
        """A group only waits for other steps. A plan that tolerates failures goes on after one of its needs fails."""
        self.name, self.is_group, self.tolerates_failures = name, is_group, tolerates_failures
        self.plan = None if isinstance(plan, Work) else plan
        self.work = plan if isinstance(plan, Work) else None
        self.needs: list[Step] = []
        self.findings: list[Finding] = []
        """These are the warnings that the plan has yielded."""
        self.done: Done | None = None
        self.error: Finding | None = None
        """This is the step's own error. It is None if the step failed only because one of its needs failed."""

    def advance(self) -> list["Step"] | None:
        """Returns the next steps to wait for, or None once `work` is known."""
        if self.plan is None:
            return None
        try:
            while isinstance(yielded := next(self.plan), Finding):
                self.findings.append(yielded)
        except StopIteration as end:
            self.plan, self.work = None, end.value
            return None
        steps = list(dict.fromkeys(yielded))
        self.needs += steps
        return steps

    @property
    def kind(self) -> str:
        return self.name.partition(":")[0]


def group(name: str, steps: list[Step]) -> Step:
    def plan() -> Plan:
        yield steps
        return None

    return Step(name, plan(), is_group=True)


def wait(step: Step) -> Waiting[Done]:
    return (yield from wait_for_all([step]))[0]


def wait_for_all(steps: list[Step]) -> Waiting[list[Done]]:
    """Waits for the steps, and returns their results.

    Raises an error if a step failed. Only a plan that tolerates failures runs far enough to see that error.
    """
    if steps:
        yield steps
    results = [step.done for step in steps if step.done]
    if len(results) < len(steps):
        raise BuildError(phrase("Something that it needs has failed."))
    return results


class Shared(Generic[T]):
    """`Shared` is a part of a plan that several steps need. It is planned once, as a group. `wait` gives its result."""

    def __init__(self, name: str, plan: Waiting[T]) -> None:
        self.step = Step(name, self._keep(plan), is_group=True)

    def _keep(self, plan: Waiting[T]) -> Plan:
        self._result = yield from plan
        return None

    def wait(self) -> Waiting[T]:
        return (yield from Shared.wait_for_all([self]))[0]

    @staticmethod
    def wait_for_all(parts: "list[Shared[T]]") -> Waiting[list[T]]:
        yield from wait_for_all([part.step for part in parts])
        return [part._result for part in parts]


def reachable(steps: list[Step]) -> list[Step]:
    """Returns the given steps, and all the steps that they need, directly or not."""
    found, queue = dict.fromkeys(steps), list(steps)
    while queue:
        for need in queue.pop().needs:
            if need not in found:
                found[need] = None
                queue.append(need)
    return list(found)


def findings_of(steps: Iterable[Step]) -> list[Finding]:
    """Returns the findings of the steps' plans, and the findings of the steps' work when it last ran."""
    return [found for step in steps for found in (*step.findings, *(step.done.record.findings if step.done else ()))]
