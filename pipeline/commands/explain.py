"""The commands `levels`, `why` and `info` only show information, and change nothing."""

from typing import Any

from doit import cmd_info

from pipeline.commands import console, driver
from pipeline.commands.base import FAILED, PipelineCommand
from pipeline.engine.forecast import Forecast
from pipeline.engine.steps import Step, reachable
from pipeline.findings import BuildError
from pipeline.phrases import NOTHING, clauses, counted, lines, phrase, sentences, term, verbatim
from pipeline.program import program
from pipeline.requests.asking import Words
from pipeline.settings.loading import Config
from pipeline.update import opening
from pipeline.update.update import Update


class Levels(PipelineCommand):
    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        self.refuse_words(words)
        with opening.opened(config) as inputs:
            driver.show_remembered(inputs.config)
            rows = [
                (
                    level.id,
                    level.name,
                    level.stage,
                    phrase("yes") if level.stage in inputs.game.stages else phrase("no"),
                    ", ".join(level.modes),
                )
                for level in inputs.game.catalogue.levels
            ]
            about_ids = inputs.game.describe_ids()
        console.table([(phrase("id"), phrase("name"), phrase("stage"), phrase("files"), phrase("modes")), *rows])
        if about_ids:
            console.say(about_ids)
        return 0


def _stale(forecasts: dict[Step, Forecast]) -> dict[Step, Forecast]:
    """Returns the steps that will or may run. A group does no work, so it is left out if it only may run."""
    return {
        step: expected
        for step, expected in forecasts.items()
        if expected.verdict != "fresh"
        and (step.work or (step.plan and not step.is_group) or expected.verdict != "may run")
    }


def _explain(stale: dict[Step, Forecast]) -> None:
    for step, expected in stale.items():
        console.say(f"{console.shown(term(expected.verdict)):9} {step.name}: {console.shown(clauses(expected.causes))}")


class Why(PipelineCommand):
    doc_usage = "[TASK ...]"

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        with opening.opened(config, words=Words(words)) as inputs:
            driver.show_remembered(inputs.config)
            stale = _stale(Update(inputs, Words(words)).forecast())
        _explain(stale)
        may = sum(expected.verdict == "may run" for expected in stale.values())
        will = counted(len(stale) - may, "{count:,} task will run.", "{count:,} tasks will run.")
        summary = sentences(will, phrase("{count} more may run if their inputs change.", count=may) if may else NOTHING)
        console.say(summary if stale else phrase("Everything is up to date."))
        return 0


class Info(PipelineCommand):
    doc_usage = "TASK"

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        if len(words) != 1:
            raise BuildError(phrase("`info` takes one task, as in: {program} info level:15", program=program()))
        if self.user_tasks.owns(words[0]):
            return self.user_tasks.hand_over(cmd_info.Info, words)
        with opening.opened(config, words=Words(words)) as inputs:
            driver.show_remembered(inputs.config)
            update = Update(inputs, Words(words))
            forecasts = update.forecast()
        steps = reachable(update.asked_steps)
        stale = _stale({step: forecasts[step] for step in steps if step in forecasts})
        console.say(
            lines(
                [verbatim(f"{words[0]}\n"), phrase("status     : run") if stale else phrase("status     : up-to-date")]
            )
        )
        _explain(stale)
        sources = {s.label for step in steps if step.work for s in step.work.sources.values() if s.root != "build"}
        targets = {path for step in steps if step.done for path in step.done.sizes if not path.startswith(".")}
        for title, paths in ((phrase("file_dep   :"), sources), (phrase("targets    :"), targets)):
            console.say("\n".join(["", console.shown(title), *(f" - {path}" for path in sorted(paths))]))
        return FAILED if stale else 0
