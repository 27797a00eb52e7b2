"""These doit reporters show a bar on a terminal, and plain lines anywhere else."""

import os
import sys
from typing import TYPE_CHECKING, NoReturn

from doit.reporter import ZeroReporter
from doit.task import Task

from pipeline.commands import console

if TYPE_CHECKING:
    from tqdm import tqdm


class Silent(ZeroReporter):
    def __init__(self) -> None:
        super().__init__(sys.stdout, {})


class Lines(Silent):
    def add_success(self, task: Task) -> None:
        console.say(f".  {task.name}")


class Bar(Silent):
    """The bar's total grows as plans find more work. A no-op build shows no bar."""

    _bar: "tqdm[NoReturn] | None" = None

    def execute_task(self, task: Task) -> None:
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(total=0, leave=False, dynamic_ncols=True, bar_format="{bar:30} {n}/{total} {desc}")
        self._bar.total = (self._bar.total or 0) + 1

    def add_success(self, task: Task) -> None:
        if self._bar is not None:
            self._bar.set_description_str(console.plain(task.name), refresh=False)
            self._bar.update()

    def complete_run(self) -> None:
        if self._bar is not None:
            self._bar.close()


def reporter() -> Silent:
    return Bar() if sys.stdout.isatty() and sys.stderr.isatty() and not os.environ.get("CI") else Lines()
