"""After each change, `view` builds, tells the page, and only then checks."""

from contextlib import suppress

from msgspec import structs

from pipeline.commands import driver, results
from pipeline.commands.check import report_on
from pipeline.commands.runner import RunOptions
from pipeline.engine.pool import PoolFor, new_pool
from pipeline.findings import BuildError, Finding, said_once
from pipeline.requests.asking import Words
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs
from pipeline.update import opening
from pipeline.viewer import contents
from pipeline.viewer.status import Status


class Viewing:
    """This class keeps a `Status` up to date. The server's threads read it at any moment, so each flag is set last."""

    def __init__(self, words: Words, options: RunOptions, pool_for: PoolFor = new_pool) -> None:
        self.status = Status()
        self._words, self._pool_for = words, pool_for
        self._options = structs.replace(options, visits_every_step=True)  # The page offers what the steps have built.
        self._of_build: list[Finding] = []
        self._of_check: list[Finding] = []

    def build(self, config: Config) -> None:
        status = self.status
        status.building = True
        result = driver.build(config, self._words, self._options, None, self._pool_for, self._note_contents)
        results.summarise(result, self._options)
        self._of_build = result.tally.errors + result.warnings
        # The last check's findings stay until the next one ends, so that the list does not flicker.
        status.findings = said_once(self._of_build + self._of_check)
        status.kept, status.failed = result.unchanged, not result.succeeded
        status.builds, status.generation = status.builds + 1, status.generation + result.published
        status.checking, status.building = True, False

    def refuse(self, error: BuildError) -> None:
        """Tells the page of an error that kept a build from starting."""
        status = self.status
        status.findings, status.kept, status.failed, status.building = [error.finding], [], True, False

    def check(self, config: Config) -> None:
        """Adds what `check` finds in all that the page offers. The page loads the new files in the meantime."""
        status = self.status
        if not status.checking:
            return
        offered = [subject for subject in status.contents.subjects if subject.is_offered]
        levels = [subject.name for subject in offered if subject.kind == "level"]
        assets = [f"{subject.kind}/{subject.name}" for subject in offered if subject.kind != "level"]
        # An error here is from a file that has changed since the build, and the next build will show it.
        with suppress(BuildError), opening.opened(config, driver.announce_wait) as inputs:
            self._of_check = report_on(inputs, levels, assets, self._options, self._pool_for).findings
        status.findings, status.checking = said_once(self._of_build + self._of_check), False

    def _note_contents(self, inputs: Inputs, result: results.Result) -> None:
        steps, asked = result.tally.visited, set(result.asked)
        self.status.contents = contents.of_build(inputs, steps, asked, offers_all=not self._words)
