"""The runner runs steps as doit tasks.

doit orders the tasks, spreads failures and drives the reporter. We add two things: a task may learn of more
dependencies as its first ones finish, and freshness comes from our own records, never from doit's database.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from doit.control import ExecNode
from doit.exceptions import TaskFailed, UnmetDependency
from msgspec import Struct, field

from pipeline.commands import console
from pipeline.commands.doit_internals import GrowingDispatcher
from pipeline.engine import pool
from pipeline.engine.build import Build
from pipeline.engine.steps import Step
from pipeline.engine.worker import Outcome
from pipeline.findings import BuildError, Finding

if TYPE_CHECKING:
    from doit.reporter import ConsoleReporter


class RunOptions(Struct):
    workers: int = field(default_factory=pool.default_size)
    """With 0 workers, all work is done in this process."""
    always: bool = False
    verbose: bool = False
    visits_every_step: bool = False
    """If this is true, every step is planned, even if nothing has changed since the last run."""


class Tally(Struct):
    visited: list[Step] = []
    ran: list[str] = []
    restored: list[str] = []
    fresh: int = 0
    failed: list[str] = []
    blocked: list[Step] = []
    errors: list[Finding] = []
    tracebacks: list[str] = []
    cache_trouble: str = ""


_UNSAFE_IN_NAME = re.compile(r"[=\x00-\x1f\x7f-\x9f]")


def task_name(name: str) -> str:
    """Escapes `=`, which makes doit take a word for a variable, and control characters, which its reporters print."""
    return _UNSAFE_IN_NAME.sub(lambda match: f"%{ord(match[0]):02X}", name)


class Runner:
    def __init__(self, build: Build, workers: pool.Pool, reporter: "ConsoleReporter", options: RunOptions) -> None:
        self._build, self._pool, self._reporter, self._options = build, workers, reporter, options
        self._tally = Tally()
        self._steps: dict[str, Step] = {}
        self._plan_errors: dict[Step, BuildError] = {}

    def run(self, goals: list[Step]) -> Tally:
        try:
            self._dispatch(GrowingDispatcher(self._names_of(goals), self._needs_of))
        finally:
            self._reporter.complete_run()
        self._tally.visited = list(self._steps.values())
        return self._tally

    def _names_of(self, steps: list[Step]) -> list[str]:
        named = {task_name(step.name): step for step in steps if step.done is None}
        self._steps |= named
        return list(named)

    def _needs_of(self, node: ExecNode) -> Iterator[list[str]]:
        step = self._steps[node.task.name]
        try:
            while (step.tolerates_failures or not node.bad_deps) and (needs := step.advance()) is not None:
                yield self._names_of(needs)
        except BuildError as error:
            self._plan_errors[step] = error

    def _dispatch(self, dispatcher: GrowingDispatcher) -> None:
        running: dict[Step, ExecNode] = {}
        finished = None
        while True:
            try:
                node = dispatcher.generator.send(finished)
            except StopIteration:
                node = None
            if isinstance(node, ExecNode):
                step = self._steps[node.task.name]
                if self._start(node, step, self._plan_errors.get(step)):
                    running[step] = node
                finished = None if step in running else node
            elif running:
                step, outcome = self._pool.next_done()
                finished = running.pop(step)
                self._finish(finished, step, outcome)
            else:
                assert node is None, "tasks wait for each other"
                return

    def _start(self, node: ExecNode, step: Step, plan_error: BuildError | None) -> bool:
        """Starts a step. Returns True if a worker now has the step, and False if the step has already ended."""
        self._reporter.get_status(node.task)
        if node.bad_deps and not step.tolerates_failures:
            node.run_status = "failure"
            self._tally.blocked.append(step)
            self._reporter.add_failure(node.task, UnmetDependency(" ".join(bad.task.name for bad in node.bad_deps)))
            return False
        try:
            if plan_error:
                raise plan_error
            if self._build.skip_if_fresh(step, self._options.always):
                node.run_status = "up-to-date"
                self._tally.fresh += step.work is not None
                self._reporter.skip_uptodate(node.task)
                return False
        except BuildError as error:
            self._fail(node, step, error)
            return False
        assert step.work
        node.run_status = "run"
        self._reporter.execute_task(node.task)
        if self._options.workers:
            self._pool.submit(step)
            return True
        self._finish(node, step, self._build.worker.perform(step.work, use_cache=not self._options.always))
        return False

    def _finish(self, node: ExecNode, step: Step, outcome: Outcome) -> None:
        self._tally.cache_trouble = outcome.cache_trouble or self._tally.cache_trouble
        if outcome.traceback:
            self._tally.tracebacks.append(outcome.traceback)
        try:
            self._build.commit(step, outcome)
        except BuildError as error:
            self._fail(node, step, error)
            return
        node.run_status = "successful"
        (self._tally.restored if outcome.restored else self._tally.ran).append(step.name)
        self._reporter.add_success(node.task)

    def _fail(self, node: ExecNode, step: Step, error: BuildError) -> None:
        node.run_status = "failure"
        step.error = error.finding
        self._tally.failed.append(step.name)
        self._tally.errors.append(error.finding)
        self._reporter.add_failure(node.task, TaskFailed(console.plain(str(error))))
