"""`clean` and `forget` work on our records. doit's commands that could leave a build out of date are refused."""

import os
from typing import Any

from doit import cmd_clean, cmd_forget

from pipeline.commands import console, driver, results
from pipeline.commands.base import PipelineCommand
from pipeline.engine.inventory import Inventory
from pipeline.findings import BuildError
from pipeline.phrases import counted, listed, phrase
from pipeline.requests import lasting
from pipeline.settings.loading import Config
from pipeline.update import cleaning, opening


class Clean(PipelineCommand):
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
            console.say(phrase("Nothing to remove."))
            return 0
        with opening.opened(config, driver.announce_wait, needs_game=False) as inputs:
            build = inputs.build
            old = build.inventory
            new, kept = cleaning.without(inputs, ours, params["cleandep"]) if ours else (Inventory(), [])
            if params["dryrun"]:
                for path in sorted(old.owned.keys() - new.owned.keys()):
                    console.say(phrase("would remove {path}", path=path))
                return 0
            build.publish(new, {})
            removed = old.owned.keys() - new.owned.keys()
            records = build.journal.records.items()
            build.forget({name for name, record in records if not ours or not removed.isdisjoint(record.outputs)})
        for note in results.rescue_notes(build, config) + ([] if ours else lasting.forgotten(inputs.config)):
            console.say(note)
        if kept:
            console.say(
                phrase("These files were kept, because other outputs refer to them: {kept}.", kept=listed(kept))
            )
        console.say(counted(len(build.publisher.removed), "Removed {count:,} file.", "Removed {count:,} files."))
        return 0


class Forget(PipelineCommand):
    doc_usage = "[TASK ...]"
    cmd_options = (cmd_forget.opt_forget_taskdep, cmd_forget.opt_forget_all)

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        ours = self.without_user_tasks(cmd_forget.Forget, words, params["forget_all"])
        if ours is None:
            return 0
        if not os.path.isdir(config.settings.build):
            raise BuildError(phrase("Nothing has been built here."), config.settings.build)
        with opening.opened(config, driver.announce_wait, needs_game=False) as inputs:
            build = inputs.build
            records = build.journal.records
            names = {name for word in ours for name in cleaning.steps_of(inputs, word, params["forget_sub"])}
            names = names & records.keys() if ours else set(records)
            build.forget(names)
        console.say(counted(len(names), "Forgot {count:,} task.", "Forgot {count:,} tasks."))
        return 0


class Unavailable(PipelineCommand):
    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        raise BuildError(
            phrase("This command works on doit's database, which the pipeline does not use. See `why` and `forget`.")
        )
