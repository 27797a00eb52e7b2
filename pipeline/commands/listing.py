"""This module has the tasks and the configuration that dodo.py imports, and the command `doit list`."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from io import StringIO
from typing import Any

from doit import cmd_list
from doit.exceptions import InvalidCommand

from pipeline.commands import console, doit_tasks, help, variables
from pipeline.commands.runner import RunOptions
from pipeline.commands.variables import typed_config
from pipeline.engine.forecast import Forecast
from pipeline.engine.steps import Step
from pipeline.findings import BuildError
from pipeline.requests.asking import Words
from pipeline.steps.inputs import Inputs
from pipeline.update import opening
from pipeline.update.update import Update

DOIT_CONFIG = {"default_tasks": ["level"], "backend": "json", "verbosity": 2}


def pipeline_tasks() -> Iterator[dict[str, Any]]:
    console.prepare()
    try:
        with opening.opened(typed_config(check_names=False)) as inputs:
            forecasts: dict[Step, Forecast] = {}
            for word, task in doit_tasks.described(inputs, RunOptions(), typed=()):
                yield task | ({"uptodate": [partial(_is_fresh, inputs, word, forecasts)]} if word else {})
    except BuildError as error:
        raise InvalidCommand(console.plain(console.shown(error.finding.words))) from None


# This is how doit finds a task creator that is not called task_something.
pipeline_tasks.create_doit_tasks = pipeline_tasks  # type: ignore[attr-defined]


def _is_fresh(inputs: Inputs, word: str, known: dict[Step, Forecast]) -> bool:
    """Returns whether a task is up to date, for `list --status`. A build loads the tasks again without this test."""
    with suppress(BuildError), closing(inputs.build.worker.reader):
        update = Update(inputs, Words(implied=[word]))
        forecasts = update.forecast(known)
        return all(forecasts[step].verdict == "fresh" for step in update.asked_steps)
    return False


class List(cmd_list.List):
    """This command is doit's own `list`, except that it refuses a misspelt variable."""

    doc_purpose = console.shown(help.PURPOSES["list"])

    @console.guarded
    def parse_execute(self, in_args: list[str]) -> int:
        variables.start_noting()
        self.outstream = printed = StringIO()  # Only our console knows a closed pipe on Windows.
        code = int(super().parse_execute(in_args))
        if text := printed.getvalue():
            console.say(text.removesuffix("\n"))
        try:
            variables.note_those_in(self.loader.namespace)
            typed_config()  # Only now has dodo.py read its own variables.
        except BuildError as error:
            raise InvalidCommand(console.plain(console.shown(error.finding.words))) from None
        return code
