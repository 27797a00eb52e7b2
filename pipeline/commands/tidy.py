"""`clean` and `forget`, on our records. And doit's commands that would let a build go stale."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from fnmatch import fnmatchcase
from typing import Any

from doit import cmd_clean, cmd_forget
from msgspec.structs import replace

from pipeline.commands import console, session
from pipeline.commands.base import PipelineCommand
from pipeline.config import Config
from pipeline.engine.build import Build, locked, writing
from pipeline.findings import BuildError, counted
from pipeline.sources import Reader
from pipeline.tasks import goals, upkeep, workspace

_OWN_PARTS = ("scene:", "collision:", "manifest:", "probe:", "drawing:", "preview:")


@contextmanager
def _selected(config: Config, words: list[str], with_needs: bool) -> Iterator[tuple[Build, set[str]]]:
    """The records that the words mean. With none, all of them, and the game need not even be there."""
    folder = os.path.abspath(config.settings.build)
    if not os.path.isdir(folder):
        raise BuildError("Nothing has been built here.", config.settings.build)
    workspace.keep_out_of_the_game(config, "build", config.settings.build)
    with (
        closing(Reader({"build": folder})) as reader,
        locked(reader, None, lambda: session.announce_wait(config)) as build,
    ):
        records = build.journal.records
        names = set() if words else set(records)
        for word in words:
            found = {
                name for name in records if word.lower() in (name, name.partition(":")[0]) or fnmatchcase(name, word)
            }
            if not found:  # Perhaps a level's name, which only the game knows.
                with workspace.opened(config) as ws:
                    found = {step.name for step in goals.resolve(ws, [word]).steps[:-1]}
            names |= found
        yield (
            build,
            upkeep.needed(records, names, lambda r: with_needs or r.name in names or r.name.startswith(_OWN_PARTS)),
        )


class Clean(PipelineCommand):
    doc_purpose = "remove what the pipeline wrote, and nothing else"
    doc_usage = "[TASK ...]"
    cmd_options = (
        cmd_clean.opt_clean_cleandep,
        cmd_clean.opt_clean_cleanall,
        cmd_clean.opt_clean_dryrun,
        cmd_clean.opt_clean_forget,
    )

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        if not os.path.isdir(config.settings.build):
            console.say("Nothing to remove.")
            return 0
        words = [] if params["cleanall"] else words
        with _selected(config, words, params["cleandep"]) as (build, names):
            journal = build.journal
            paths = {path for name in names for path in journal.records[name].outputs} if words else set(journal.owned)
            if params["dryrun"]:
                console.say("\n".join(f"would remove {path}" for path in sorted(paths)))
                return 0
            removed = build.remove(paths)
            journal.records = {name: record for name, record in journal.records.items() if name not in names}
            journal.notes = journal.notes if words else {}
            with writing(build.folder):
                journal.rewrite()
        console.say(f"Removed {counted(len(removed), 'file')}.")
        return 0


class Forget(PipelineCommand):
    doc_purpose = "make tasks run again at the next build"
    doc_usage = "[TASK ...]"
    cmd_options = (cmd_forget.opt_forget_taskdep, cmd_forget.opt_forget_all)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        with _selected(config, [] if params["forget_all"] else words, params["forget_sub"]) as (build, names):
            for name in names:  # The outputs stay on record, so that they can still be pruned.
                build.journal.records[name] = replace(build.journal.records[name], inputs={})
            with writing(build.folder):
                build.journal.rewrite()
        console.say(f"Forgot {counted(len(names), 'task')}.")
        return 0


class Unavailable(PipelineCommand):
    doc_purpose = "not available: freshness is kept in the pipeline's own records"

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        raise BuildError(
            "This command works on doit's database, which the pipeline does not use. See `why` and `forget`."
        )
