"""Users can add tasks to dodo.py. doit's own commands handle those tasks, which may depend on ours."""

from fnmatch import fnmatchcase
from pathlib import Path

from doit.cmd_base import DoitCmdBase, NamespaceTaskLoader
from doit.loader import generate_tasks
from doit.task import Task, dict_to_task

from pipeline.commands import doit_tasks, variables
from pipeline.commands.runner import RunOptions
from pipeline.requests.asking import word_for_file
from pipeline.update import opening

_OURS = "pipeline_tasks"


class UserTasks(NamespaceTaskLoader):
    """This loader gives doit's own commands the user's tasks, and our tasks under each spelling that the user uses."""

    def __init__(self, command: DoitCmdBase, words: list[str]) -> None:
        super().__init__()
        self.cmd_options = command.loader.cmd_options
        self._command, self._options, self._typed = command, RunOptions(), words
        self.config, self.cmd_names = command.loader.config, command.loader.cmd_names
        self.namespace = {name: value for name, value in command.loader.namespace.items() if name != _OURS}
        self._tasks: list[Task] = super().load_tasks(command, words)
        variables.note_those_in(self.namespace)

    def __bool__(self) -> bool:
        return bool(self._tasks)

    def owns(self, word: str) -> bool:
        """Returns whether a word is the name, a pattern or a target of a user's task.

        Our tasks are tested first, so that a pattern such as `level:*` stays ours.
        """
        if doit_tasks.is_ours(word):
            return False
        return any(
            fnmatchcase(task.name, word) or word in task.targets or word.startswith(f"{task.name}:")
            for task in self._tasks
        )

    def hand_over(self, stock: type[DoitCmdBase], arguments: list[str], options: RunOptions | None = None) -> int:
        """Runs one of doit's own commands. `options` are for the builds that the user's tasks wait for."""
        self._options, command = options or self._options, self._command
        return int(
            stock(task_loader=self, config=command.config, bin_name=command.bin_name).parse_execute(arguments) or 0
        )

    def load_tasks(self, cmd: DoitCmdBase, pos_args: list[str]) -> list[Task]:
        config = variables.typed_config()
        with opening.opened(config) as inputs:
            ours = (task for _, task in doit_tasks.described(inputs, self._options, self._typed))
            tasks = [*self._tasks, *generate_tasks(_OURS, ours)]
            build = Path(config.settings.build).resolve()
            for task in self._tasks:
                files = [path for name in sorted(task.file_dep) if (path := Path(name).resolve()).is_relative_to(build)]
                task.task_dep += filter(None, (word_for_file(inputs, f.relative_to(build).as_posix()) for f in files))
        used = {name for task in self._tasks for name in (*task.task_dep, *task.setup_tasks)} | set(pos_args)
        other_spellings = sorted(filter(doit_tasks.is_ours, used - {task.name for task in tasks}))
        return tasks + [
            dict_to_task({"name": word} | doit_tasks.building(word, self._options, self._typed))
            for word in other_spellings
        ]
