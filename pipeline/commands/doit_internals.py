"""This module has every use of doit's private interfaces, which are why pyproject.toml pins doit's version."""

from collections.abc import Callable, Iterator
from typing import Any

from doit import doit_cmd
from doit.control import ExecNode, TaskDispatcher
from doit.task import Task

# These attributes are copied for each step, since checking a new Task's twenty attributes takes a tenth of a no-op
# build. doit's reporters show only tasks that have an action.
_TASK = vars(Task("step", [lambda: None]))


def typed_variables() -> dict[str, str]:
    """Returns all the typed variables. doit's public `get_var` gives only one variable, by its name."""
    return doit_cmd._CMDLINE_VARS or {}


def note_reads_of_variables(note: Callable[[str], None]) -> None:
    """Calls `note` with the name of each variable that `get_var` is asked for from now on."""

    class Noting(dict[str, str]):
        def get(self, name: str, default: Any = None) -> Any:
            note(name)
            return super().get(name, default)

    doit_cmd._CMDLINE_VARS = Noting(typed_variables())


class GrowingDispatcher(TaskDispatcher):
    """This dispatcher lets a task find more dependencies when its first dependencies have finished."""

    def __init__(self, goals: list[str], needs_of: Callable[[ExecNode], Iterator[list[str]]]) -> None:
        """`needs_of` yields the names of the tasks that one task waits for, round by round."""
        self._needs_of = needs_of
        super().__init__({}, {}, goals)
        self._make_tasks(goals)

    def _make_tasks(self, names: list[str]) -> None:
        for name in names:
            if name not in self.tasks:
                self.tasks[name] = task = Task.__new__(Task)
                task.__dict__ = _TASK | {"name": name}

    def _add_task(self, node: ExecNode) -> Iterator[Any]:
        for names in self._needs_of(node):
            self._make_tasks(names)
            yield from filter(None, [self._gen_node(node, name) for name in names])
            self._node_add_wait_run(node, names)
            if node.wait_run:
                yield "wait"
        yield node.task
