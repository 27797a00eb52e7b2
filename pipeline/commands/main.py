"""The `meteor-pipeline` script is doit with our commands. It needs no checkout."""

import sys

from doit.cmd_base import ModuleTaskLoader
from doit.doit_cmd import DoitMain

from pipeline.commands import listing
from pipeline.program import program

COMMANDS = {
    "run": "pipeline.commands.run:Run",
    "list": "pipeline.commands.listing:List",
    "levels": "pipeline.commands.explain:Levels",
    "why": "pipeline.commands.explain:Why",
    "info": "pipeline.commands.explain:Info",
    "clean": "pipeline.commands.clean:Clean",
    "forget": "pipeline.commands.clean:Forget",
    "watch": "pipeline.commands.watch:Watch",
    "view": "pipeline.commands.watch:View",
    "nightly": "pipeline.commands.nightly:Nightly",
    "init": "pipeline.commands.init:Init",
    "help": "pipeline.commands.help:Help",
    "ignore": "pipeline.commands.clean:Unavailable",
    "reset-dep": "pipeline.commands.clean:Unavailable",
    "dumpdb": "pipeline.commands.clean:Unavailable",
}
"""doit.cfg lists the same commands for a checkout."""


def run(arguments: list[str]) -> int:
    loader = ModuleTaskLoader({"DOIT_CONFIG": listing.DOIT_CONFIG, "pipeline_tasks": listing.pipeline_tasks})
    doit = DoitMain(loader, config_filenames=(), extra_config={"COMMAND": COMMANDS})
    doit.BIN_NAME = program()
    return int(doit.run([argument for argument in arguments if argument]) or 0)


def main() -> None:
    if sys.argv[1:] == ["--version"]:
        from importlib.metadata import version

        print(f"meteor-pipeline {version('meteor-pipeline')}, on doit {version('doit')}")
        return
    sys.exit(run(["help" if word == "--help" and not place else word for place, word in enumerate(sys.argv[1:])]))
