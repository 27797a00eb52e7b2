"""What dodo.py imports, and `doit list`."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

from doit import cmd_list
from doit.exceptions import InvalidCommand
from doit.task import Task

from pipeline.commands import console, doit_tasks, variables
from pipeline.commands.runner import RunOptions
from pipeline.commands.variables import typed_config
from pipeline.engine.forecast import Forecast
from pipeline.engine.steps import Step
from pipeline.findings import BuildError
from pipeline.tasks import opening
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.update import Update

DOIT_CONFIG = {"default_tasks": ["level"], "backend": "json", "verbosity": 2}


def pipeline_tasks() -> Iterator[dict[str, Any]]:
    console.prepare()
    try:
        with opening.opened(typed_config(check_names=False)) as ws:
            yield from doit_tasks.described(ws, RunOptions())
    except BuildError as error:
        raise InvalidCommand(console.plain(str(error))) from None


# This is how doit finds a task creator that is not called task_something.
pipeline_tasks.create_doit_tasks = pipeline_tasks  # type: ignore[attr-defined]


class List(cmd_list.List):
    """doit's own, with each status from one forecast."""

    def _print_task(self, template: str, task: Task, status: bool, list_deps: bool, tasks: dict[str, Task]) -> None:
        if status and task.name.partition(":")[0] in KINDS:
            task.uptodate = [(self._is_fresh(task.name), None, None)]
        super()._print_task(template, task, status, list_deps, tasks)

    def parse_execute(self, in_args: list[str]) -> int:
        self._forecasts: dict[Step, Forecast] = {}
        variables.start_noting()
        with ExitStack() as stack:
            self._workspace = cache(lambda: stack.enter_context(opening.opened(typed_config(check_names=False))))
            code = int(super().parse_execute(in_args))
        try:
            variables.note_those_in(self.loader.namespace)
            typed_config()  # Only now has dodo.py read its own variables.
        except BuildError as error:
            raise InvalidCommand(console.plain(str(error))) from None
        return code

    def _is_fresh(self, word: str) -> bool:
        with suppress(BuildError):
            ws = self._workspace()
            update = Update(ws, [word])
            forecasts = update.forecast(self._forecasts)
            return all(forecasts[step].verdict == "fresh" for step in update.asked_steps)
        return False
