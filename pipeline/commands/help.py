"""This module has the texts of `help`, in the terminal's language. They cover doit's commands and options too."""

from typing import Any

from doit import cmd_help

from pipeline.commands import console, variables
from pipeline.phrases import Phrase, phrase, verbatim
from pipeline.program import program

PURPOSES = {
    "run": phrase("Builds every level, or the tasks that are named."),
    "list": phrase("Lists the tasks."),
    "levels": phrase("Lists the game's levels, and whether their files are there."),
    "why": phrase("Says what a build will or may run, and which input changed."),
    "info": phrase("Shows a task's status, sources and outputs."),
    "clean": phrase("Removes what the pipeline wrote, and nothing else."),
    "forget": phrase("Makes tasks run again at the next build."),
    "watch": phrase("Builds, and builds again whenever the game's files or the settings change."),
    "view": phrase("Builds, watches, and shows levels, fighters, models or effects in a browser."),
    "nightly": phrase("Builds everything from nothing, checks the result, and writes a report and a JUnit file."),
    "init": phrase("Makes a workspace for a game, or else with a sample game."),
    "help": phrase("Shows this list, or the options of one command."),
    "tabcompletion": phrase("Writes a script with which a shell completes the names of tasks."),
    "strace": phrase("Lists the files that one of your own tasks uses."),
    **dict.fromkeys(
        ("ignore", "reset-dep", "dumpdb"), phrase("It is not available, since the pipeline keeps its own records.")
    ),
}
_OPTIONS = {
    "always": phrase("Runs every task, even one that is up to date."),
    "num_process": phrase(
        "The number of workers. With 0, this process does all. The default is one for each core, up to 8."
    ),
    "verbosity": phrase("With 2, it shows where a fault in meteor-pipeline itself arose."),
    "reporter": phrase("One of doit's reporters, such as json, in place of ours."),
    "continue": phrase("It is always on: a failure stops only what needs it."),
    "par_type": phrase("It has no effect: workers are processes."),
    "cleandep": phrase("Also removes the files that the tasks refer to."),
    "cleanall": phrase("Removes the outputs of your own tasks too."),
    "dryrun": phrase("Only lists what would be removed."),
    "cleanforget": phrase("Also forgets your own tasks."),
    "forget_sub": phrase("Also forgets all that the tasks need."),
    "forget_all": phrase("Forgets your own tasks too."),
    "subtasks": phrase("Lists every level and asset too."),
    "quiet": phrase("Shows only the names."),
    "status": phrase("Shows whether each task is up to date."),
    "private": phrase("Also lists your own tasks whose names begin with _."),
    "list_deps": phrase("Shows the files that your own tasks depend on."),
    "template": phrase("The form of each line."),
    "sort": phrase("The order of the tasks: name or definition."),
    "dodoFile": phrase("The file to use in place of dodo.py."),
    "cwdPath": phrase("The folder to work in."),
    "seek_file": phrase("Looks for dodo.py in the folders above too."),
}


def of_command(command: Any) -> str:
    usage = phrase("Usage: {command}", command=f"{program()} {command.name} {command.doc_usage}".strip())
    options = [option for option in command.get_options() if option.name in _OPTIONS]
    rows = [
        ("", ", ".join(filter(None, (it.short and f"-{it.short}", it.long and f"--{it.long}"))), _OPTIONS[it.name])
        for it in options
    ]
    parts: list[Phrase] = [PURPOSES.get(command.name) or verbatim(command.doc_purpose), usage]
    return "\n".join([*map(console.shown, parts), "", *console.aligned(rows)])


class Help(cmd_help.Help):
    doc_purpose = console.shown(PURPOSES["help"])

    @console.guarded
    def execute(self, params: dict[str, Any], args: list[str]) -> int:
        variables.choose_language()
        commands = self.cmds
        if len(args) == 1 and args[0] in commands:
            console.say(of_command(commands[args[0]](**self.init_kwargs)))
        elif args:
            return int(super().execute(params, args) or 0)
        else:
            console.say(
                phrase(
                    "To build, name tasks and variables, as in: {program} unity:sn14 raw=D:/Meteor", program=program()
                )
            )
            console.say(phrase("`{program} list` shows the tasks. These are the commands:", program=program()))
            console.table(
                [("", name, PURPOSES.get(name) or verbatim(it.doc_purpose)) for name, it in sorted(commands.items())]
            )
        return 0
