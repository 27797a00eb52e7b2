"""This module runs `doit` and `doit TASK…`."""

import sys
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from doit import cmd_run

from pipeline.commands import driver, results, variables
from pipeline.commands.base import FAILED, PipelineCommand
from pipeline.commands.doit_tasks import check_then_build
from pipeline.commands.runner import RunOptions
from pipeline.findings import BuildError, unknown
from pipeline.phrases import phrase
from pipeline.requests.asking import Words
from pipeline.requests.kinds import KINDS
from pipeline.requests.words import split
from pipeline.settings.loading import Config

_EVERY_LEVEL = ["level"]
WORKERS = cmd_run.opt_num_process | {"default": None}


def run_options(params: dict[str, Any]) -> RunOptions:
    options = RunOptions(always=params.get("always", False), verbose=params.get("verbosity") == 2)
    if params["num_process"] is not None:
        if not 0 <= params["num_process"] <= 256:
            raise BuildError(phrase("-n takes a number of workers from 0 to 256."))
        options.workers = params["num_process"]
    return options


class Run(PipelineCommand):
    doc_usage = f"[{' | '.join(KINDS)} | check | edit][:NAME] ..."
    execute_tasks = True
    cmd_options = (
        cmd_run.opt_always,
        WORKERS,
        cmd_run.opt_verbosity,
        cmd_run.opt_reporter | {"default": None},
        cmd_run.opt_continue,
        cmd_run.opt_parallel_type,
    )

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        defaults = self.user_tasks.load_doit_config().get("default_tasks", _EVERY_LEVEL)
        arguments, typed, words = (
            self.typed_options(words),
            words,
            words or ([] if defaults == _EVERY_LEVEL else list(defaults)),
        )
        if any(map(self.user_tasks.owns, words)):
            options = RunOptions(always=params["always"], verbose=params["verbosity"] == 2)
            return self.user_tasks.hand_over(cmd_run.Run, arguments + words, options)
        if misplaced := [word for word in words if word.startswith("-")]:
            order = phrase("Options go before tasks: put {misplaced} first.", misplaced=misplaced[0])
            raise BuildError(variables.meant_by(misplaced[0]) or order)
        if commands := [word for word in words if word.partition(":")[0] in self.loader.cmd_names]:
            raise BuildError(
                phrase(
                    "`{command}` is a command: it goes first, and without a colon.",
                    command=commands[0].partition(":")[0],
                )
            )
        if "to" in config.variables and all(split(word)[0] != "edit" for word in words):
            raise BuildError(phrase("to= goes with a task such as edit:sn14."))
        asked, build = Words(typed) if typed else Words(implied=words), partial(self._build, params=params)
        return 0 if check_then_build(config, asked, run_options(params), build) else FAILED

    def _build(self, config: Config, words: Words, params: dict[str, Any]) -> results.Result:
        options = run_options(params)
        if params["reporter"] is None:
            return driver.run(config, words, options)
        reporters = cmd_run.Run(task_loader=self.loader, config=self.config).reporters
        if params["reporter"] not in reporters:
            raise unknown(phrase("reporter"), params["reporter"], reporters)
        options.visits_every_step = True
        streams = sys.stdout, sys.stderr
        try:
            result = driver.build(config, words, options, reporters[params["reporter"]](sys.stdout, {}))
        finally:
            sys.stdout, sys.stderr = streams  # The JSON reporter replaces them, and leaves them so after an error.
        with redirect_stdout(sys.stderr):
            results.summarise(result, options)
        return result
