"""Running steps as doit tasks.

doit orders the tasks, spreads failures and drives the reporter. We add two things: a task may learn of more
dependencies as its first ones finish, and freshness comes from our own records, never from doit's database.
"""

import re
from collections.abc import Iterator
from copy import copy
from typing import TYPE_CHECKING, Any

from doit.control import ExecNode, TaskDispatcher
from doit.exceptions import TaskFailed, UnmetDependency
from doit.task import Task
from msgspec import Struct, field

from pipeline.commands import console
from pipeline.engine import pool
from pipeline.engine.build import Build
from pipeline.engine.steps import Step
from pipeline.engine.worker import Outcome
from pipeline.findings import BuildError, Finding

if TYPE_CHECKING:
    from doit.reporter import ConsoleReporter


class RunOptions(Struct):
    workers: int = field(default_factory=pool.default_size)
    """With none, all work is done in this process."""
    always: bool = False
    verbose: bool = False
    visits_every_step: bool = False
    """Even if nothing has changed since the last run."""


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
# Copied for each step, since checking a new Task's twenty attributes was a tenth of a no-op build.
# Stock reporters show only tasks that have an action.
_TASK = Task("step", [Step.advance])


def task_name(name: str) -> str:
    """doit takes a word with `=` for a variable, and its reporters print names as they are."""
    return _UNSAFE_IN_NAME.sub(lambda match: f"%{ord(match[0]):02X}", name)


class _Dispatcher(TaskDispatcher):
    """Takes a task's dependencies from its step's plan, round by round."""

    def __init__(self, goals: list[Step]) -> None:
        self.steps: dict[str, Step] = {}
        self.plan_errors: dict[str, BuildError] = {}
        self.tasks: dict[str, Task] = {}
        super().__init__(self.tasks, {}, [self._register(step) for step in goals])

    def _register(self, step: Step) -> str:
        name = task_name(step.name)
        if name not in self.steps:
            self.steps[name] = step
            self.tasks[name] = task = copy(_TASK)
            task.name = name
        return name

    def _add_task(self, node: ExecNode) -> Iterator[Any]:
        step = self.steps[node.task.name]
        try:
            while (step.tolerates_failures or not node.bad_deps) and (needs := step.advance()) is not None:
                names = [self._register(need) for need in needs if need.record is None]
                yield from filter(None, [self._gen_node(node, name) for name in names])
                self._node_add_wait_run(node, names)
                if node.wait_run:
                    yield "wait"
        except BuildError as error:
            self.plan_errors[node.task.name] = error
        yield node.task


class Runner:
    def __init__(self, build: Build, workers: pool.Pool, reporter: "ConsoleReporter", options: RunOptions) -> None:
        self._build, self._pool, self._reporter, self._options = build, workers, reporter, options
        self._tally = Tally()

    def run(self, goals: list[Step]) -> Tally:
        dispatcher = _Dispatcher(goals)
        try:
            self._dispatch(dispatcher)
        finally:
            self._reporter.complete_run()
        self._tally.visited = list(dispatcher.steps.values())
        return self._tally

    def _dispatch(self, dispatcher: _Dispatcher) -> None:
        running: dict[Step, ExecNode] = {}
        finished = None
        while True:
            try:
                node = dispatcher.generator.send(finished)
            except StopIteration:
                node = None
            if isinstance(node, ExecNode):
                step = dispatcher.steps[node.task.name]
                if self._start(node, step, dispatcher.plan_errors.get(node.task.name)):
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
        """Whether the step is now with the workers. If not, it is over."""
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
