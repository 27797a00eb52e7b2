"""`clean` and `forget`, on our records. And doit's commands that would let a build go stale."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from doit import cmd_clean, cmd_forget
from msgspec.structs import replace

from pipeline import layout
from pipeline.commands import console, driver
from pipeline.commands.base import PipelineCommand
from pipeline.engine.build import Build, locked, writing
from pipeline.engine.steps import Record
from pipeline.findings import BuildError, counted
from pipeline.io.sources import Reader
from pipeline.settings.loading import Config
from pipeline.tasks import goals, opening, pruning, requests
from pipeline.tasks.kinds import OUTPUT_ROOTS


def _named(config: Config, word: str, records: dict[str, Record]) -> set[str]:
    """The records that a word means: for a level or its probes, all that wrote into their folder."""
    kind, name = requests.split(word)
    try:
        with opening.opened(config) as ws:
            steps = goals.steps_for(ws, [word])
    except BuildError:
        if f"{kind}:{name}" in records:  # As a build prints it, or one whose source is gone.
            return {f"{kind}:{name}"}
        raise
    inner = {"level": "", "probe": "probes/"}
    folders = [layout.level(step.subject.partition("/")[2], inner[kind]) for step in steps if kind in inner]
    starts = (*folders, *map(layout.state, folders))
    found = {other for other, record in records.items() if any(path.startswith(starts) for path in record.outputs)}
    return (
        found
        | {step.name for step in steps}
        | {other for other in records if not name and other.startswith(f"{kind}:")}
    )


@contextmanager
def _selected(config: Config, words: list[str], with_needs: bool) -> Iterator[tuple[Build, set[str]]]:
    """The records that the words mean. With none, all of them, and the game need not even be there."""
    folder = os.path.abspath(config.settings.build)
    if not os.path.isdir(folder):
        raise BuildError("Nothing has been built here.", config.settings.build)
    opening.keep_out_of_the_game(config, "build", config.settings.build)
    with (
        closing(Reader({"build": folder})) as reader,
        locked(reader, OUTPUT_ROOTS, None, lambda: driver.announce_wait(config)) as build,
    ):
        records = build.journal.records
        names = {name for word in words for name in _named(config, word, records)} if words else set(records)
        yield build, pruning.needed(records, names, lambda record: with_needs or record.name in names)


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
        ours = self.without_user_tasks(cmd_clean.Clean, words, params["cleanall"])
        if ours is None:
            return 0
        if not os.path.isdir(config.settings.build):
            console.say("Nothing to remove.")
            return 0
        words = ours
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
        ours = self.without_user_tasks(cmd_forget.Forget, words, params["forget_all"])
        if ours is None:
            return 0
        with _selected(config, ours, params["forget_sub"]) as (build, names):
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
