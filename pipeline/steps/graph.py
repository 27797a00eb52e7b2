"""A graph holds the steps of one command. Each step is made once, however many plans ask for it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Struct

from pipeline.engine.inventory import Product, Request
from pipeline.engine.steps import Plan, Shared, Step, Waiting, Work, findings_of
from pipeline.findings import BuildError, Finding, not_accepted, said_once
from pipeline.settings.choices import Choices
from pipeline.steps.inputs import Inputs

T = TypeVar("T")


class Graph:
    def __init__(
        self,
        inputs: Inputs,
        level_choices: Mapping[str, Choices],
        named: Collection[str],
        wanted: Collection[Request] = (),
    ) -> None:
        """`level_choices` are the choices with which each level's own files are built.

        `named` are the requests that the command names, and `wanted` are all the requests of the build directory.
        """
        self.wanted = wanted
        self.inputs, self.game, self.level_choices, self.named = inputs, inputs.game, level_choices, named
        self._made: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        value: T = self._made[key]
        return value

    def step(self, name: str, make: Callable[[], Plan | Work]) -> Step:
        return self.once(name, lambda: Step(name, make()))

    def shared(self, name: str, make: Callable[[], Waiting[T]]) -> Shared[T]:
        return self.once(name, lambda: Shared(name, make()))

    def warnings(self, steps: Iterable[Step], more: Iterable[Finding] = ()) -> list[Finding]:
        """Returns the warnings of `every_warning`, with each fault reported once."""
        return said_once(self.every_warning(steps, more))

    def every_warning(self, steps: Iterable[Step], more: Iterable[Finding] = ()) -> list[Finding]:
        """Returns the warnings of the steps and of the game's folders, except the warnings that the user accepts."""
        steps = [*steps, *self.inputs.build.computed]
        found = [*self.inputs.files.findings, *more, *findings_of(steps)]
        if self.inputs.settings.mod:
            # A step of the kind "words" reads a file only to compare it with another.
            works = (step.work for step in steps if step.work and step.kind != "words")
            used = {key: source for work in works for key, source in work.sources.items()}
            known = {finding.file for finding in found if finding.code == "differing-copy"}
            with suppress(BuildError):  # A file that cannot be read has failed its own step.
                found += (finding for finding in self.game.unused_in_mods(used) if finding.file not in known)
        return not_accepted(found, self.inputs.settings.accept)


class Others(Struct, frozen=True):
    """`Others` holds the results of a command's other requests, for the steps that sum up a build directory."""

    built: dict[str, tuple[Request, Step]]
    """This holds each request that was tried, with its step, by name. A failed request's step is not done."""
    held: dict[str, tuple[str, str]]
    """This maps each product that must wait to the file that it would change and the product that needs the file."""
    kept: dict[str, Product]
    """These are the earlier products whose files stay as they are."""
