"""Our tasks as doit's own `list`, `help` and shell completion see them, and as tasks in dodo.py may depend on them."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

from doit import cmd_list
from doit.exceptions import InvalidCommand
from doit.task import Task

from pipeline.commands import console, driver
from pipeline.commands.base import typed_config
from pipeline.commands.run import run_words
from pipeline.commands.runner import RunOptions, task_name
from pipeline.engine.forecast import Forecast, forecast
from pipeline.engine.steps import Step
from pipeline.findings import BuildError
from pipeline.tasks import goals, opening
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.subjects import LEVELS, ONLY_ONE

DOIT_CONFIG = {"default_tasks": ["level"], "backend": "json", "verbosity": 2}
_DOCS = {kind.name: kind.doc for kind in KINDS.values()} | {
    "check": "What is wrong in the sources, without building. json=FILE writes it for tools."
}


def pipeline_tasks() -> Iterator[dict[str, Any]]:
    console.prepare()
    try:
        with opening.opened(typed_config()) as ws:
            named = {kind.name: kind.subjects.offered(ws) for kind in KINDS.values() if kind.subjects is not ONLY_ONE}
            named["check"] = LEVELS.offered(ws)
    except BuildError as error:
        raise InvalidCommand(console.plain(str(error))) from None
    for kind, doc in _DOCS.items():
        yield {"basename": kind, "doc": doc} | ({"name": None} if named.get(kind) else _task(kind))
        for name, title in named.get(kind, {}).items():
            yield {"basename": kind, "name": task_name(name), "doc": console.plain(title)} | _task(f"{kind}:{name}")


# This is how doit finds a task creator that is not called task_something.
pipeline_tasks.create_doit_tasks = pipeline_tasks  # type: ignore[attr-defined]


def _task(word: str) -> dict[str, Any]:
    """Always run: a no-op is cheap, and still has its warnings to report."""
    return {"actions": [(_build, [word])]}


def _build(word: str) -> bool:
    try:
        return run_words(typed_config(), [word], lambda config, words: driver.run(config, words, RunOptions()))
    except BuildError as error:
        console.complain(f"error: {error}")
        return False


class List(cmd_list.List):
    """doit's own, with each status from one forecast."""

    def _print_task(self, template: str, task: Task, status: bool, list_deps: bool, tasks: dict[str, Task]) -> None:
        if status and task.name.partition(":")[0] in KINDS:
            task.uptodate = [(self._is_fresh(task.name), None, None)]
        super()._print_task(template, task, status, list_deps, tasks)

    def parse_execute(self, in_args: list[str]) -> int:
        self._forecasts: dict[Step, Forecast] = {}
        with ExitStack() as stack:
            self._workspace = cache(lambda: stack.enter_context(opening.opened(typed_config())))
            return int(super().parse_execute(in_args))

    def _is_fresh(self, word: str) -> bool:
        with suppress(BuildError):
            ws = self._workspace()
            steps = goals.steps_for(ws, [word])
            return all(forecast(ws.build, [step], self._forecasts)[step].verdict == "fresh" for step in steps)
        return False
