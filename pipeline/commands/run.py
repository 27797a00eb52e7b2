"""`doit` and `doit TASK…`."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from doit import cmd_run
from doit.cmd_base import DoitCmdBase

from pipeline.commands import driver
from pipeline.commands.base import FAILED, PipelineCommand
from pipeline.commands.runner import RunOptions
from pipeline.findings import BuildError, unknown
from pipeline.settings.loading import Config
from pipeline.tasks import requests
from pipeline.tasks.kinds import KINDS

WORKERS = cmd_run.opt_num_process | {
    "default": None,
    "help": "number of worker processes; 0 does all work in this one [default: one per core, up to 8]",
}


def run_options(params: dict[str, Any]) -> RunOptions:
    options = RunOptions(always=params.get("always", False), verbose=params.get("verbosity") == 2)
    if params["num_process"] is not None:
        if not 0 <= params["num_process"] <= 256:
            raise BuildError("-n takes a number of workers from 0 to 256.")
        options.workers = params["num_process"]
    return options


def run_words(config: Config, words: list[str], build: Callable[[Config, list[str]], driver.Result]) -> bool:
    """The checks among them first, and then, if those pass, the rest."""
    checks = {word: name for word in words for kind, name in [requests.split(word)] if kind == "check"}
    if checks:
        from pipeline.commands.check import check

        passed = check(config, list(checks.values()))
        if not passed or checks.keys() >= set(words):
            return passed
    return build(config, [word for word in words if word not in checks]).succeeded


class Run(PipelineCommand):
    doc_purpose = "build: every level, or the tasks that are named"
    doc_usage = f"[{' | '.join(KINDS)} | check][:NAME] ..."
    cmd_options = (
        cmd_run.opt_always,
        WORKERS,
        cmd_run.opt_verbosity | {"help": "2 shows where a fault in meteor-pipeline itself arose"},
        cmd_run.opt_reporter | {"default": None, "help": "one of doit's reporters, such as json, in place of ours"},
        cmd_run.opt_continue | {"help": "always on: a failure stops only what needs it"},
        cmd_run.opt_parallel_type | {"help": "no effect: workers are processes"},
    )

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        if misplaced := [word for word in words if word.startswith("-")]:
            raise BuildError(f"Options go before tasks: put {misplaced[0]} first.")
        if any(f"task_{word.partition(':')[0]}" in self.loader.namespace for word in words):
            return self._run_users_own_tasks(words)
        if commands := [word for word in words if word.partition(":")[0] in self.loader.cmd_names]:
            raise BuildError(f"`{commands[0].partition(':')[0]}` is a command: it goes first, and without a colon.")
        return 0 if run_words(config, words, partial(self._build, params=params)) else FAILED

    def _build(self, config: Config, words: list[str], params: dict[str, Any]) -> driver.Result:
        options = run_options(params)
        if params["reporter"] is None:
            return driver.run(config, words, options)
        reporters = self._stock().reporters
        if params["reporter"] not in reporters:
            raise unknown("reporter", params["reporter"], reporters)
        streams = sys.stdout, sys.stderr
        try:
            result = driver.build(config, words, options, reporters[params["reporter"]](sys.stdout, {}))
        finally:
            sys.stdout, sys.stderr = streams  # The JSON reporter takes them over, and keeps them after an error.
        with redirect_stdout(sys.stderr):
            driver.summarise(result, options)
        return result

    def _stock(self) -> DoitCmdBase:
        return cmd_run.Run(task_loader=self.loader, config=self.config, bin_name=self.bin_name, opt_vals=self.opt_vals)

    def _run_users_own_tasks(self, words: list[str]) -> int:
        """Tasks added to dodo.py are ordinary doit tasks. They may depend on ours."""
        return int(self._stock().parse_execute(words))
