"""The driver does one whole build: it locks the directory, plans, runs, prunes, and says what happened."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline.commands import console, progress, results
from pipeline.commands.results import Result
from pipeline.commands.runner import Runner, RunOptions, Tally
from pipeline.engine.cache import Cache
from pipeline.engine.last_run import LastRun
from pipeline.engine.pool import PoolFor, new_pool
from pipeline.findings import BuildError, Finding, not_accepted
from pipeline.limits import MEGABYTE
from pipeline.phrases import Phrase, listed, phrase, term
from pipeline.requests import lasting, remarks
from pipeline.requests.asking import Words
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs
from pipeline.steps.inspection import without_checks
from pipeline.update import opening
from pipeline.update.update import Update

if TYPE_CHECKING:
    from doit.reporter import ConsoleReporter


_WORKERS_NEED = ("pipeline.steps.levels", "pipeline.export.gltf.writer", "pipeline.export.textures.pixels")


class _Said(Struct):
    """A build that has nothing to do repeats this report."""

    steps: int
    warnings: list[Finding]
    notes: list[Phrase]


def announce_wait(folder: str) -> None:
    console.complain(phrase("Waiting for another build in {folder} to finish.", folder=folder))


def show_remembered(config: Config) -> None:
    """Says which settings come from earlier builds. Commands that do not build call this function."""
    console.choose_language(config.settings.language)
    for line in lasting.in_use(config) if config.remembered else ():
        console.complain(line)


def build(
    config: Config,
    words: Words,
    options: RunOptions,
    reporter: "ConsoleReporter | None" = None,
    pool_for: PoolFor = new_pool,
    on_steps_ended: Callable[[Inputs, Result], None] = lambda inputs, result: None,
) -> Result:
    """Runs one build. `on_steps_ended` is called while the game is still open, before anything is published."""
    started = time.perf_counter()
    with (
        opening.opened(config, announce_wait, words) as inputs,
        pool_for(inputs.build.setup, options.workers, not options.always) as pool,
    ):
        console.choose_language(inputs.settings.language)
        settings, records, last = inputs.settings, inputs.build.journal.records, LastRun(inputs.build, "build", _Said)
        if not settings.cache and (last.sources_changed or not records):  # Then there will be work.
            pool.warm_up(*_WORKERS_NEED, count=1 if records else options.workers)
        given = words, inputs.known_without_reading()
        if not (options.always or options.visits_every_step) and (said := last.result(given)):
            result = Result(
                Tally(fresh=said.steps), settings.strict, said.warnings, said.notes, lasting.in_use(inputs.config)
            )
        else:
            runner = Runner(inputs.build, pool, reporter or progress.reporter(), options)
            result, said = _update(inputs, words, runner, on_steps_ended)
            last.save(result.tally.visited, given, said)
    tally = result.tally
    if settings.cache and (tally.ran or tally.restored):
        Cache(settings.cache).trim(settings.cache_megabytes * MEGABYTE)
    if tally.cache_trouble:
        result.notes.append(
            phrase(
                "Nothing could be stored in the cache {cache}: {reason}.",
                cache=settings.cache,
                reason=term(tally.cache_trouble),
            )
        )
    result.seconds = time.perf_counter() - started
    return result


def _update(
    inputs: Inputs, words: Words, runner: Runner, on_steps_ended: Callable[[Inputs, Result], None]
) -> tuple[Result, _Said | None]:
    """Builds and publishes. Returns the result and, if the same command would next have nothing to do, its report."""
    update, build, config, old = Update(inputs, words), inputs.build, inputs.config, inputs.build.inventory
    tally, outcome = runner.run([update.step()]), update.outcome()
    result = Result(
        tally, config.settings.strict, update.graph.warnings(without_checks(tally.visited), update.warnings)
    )
    result.asked, result.unchanged = (
        [request.name for request in update.asked.requests],
        results.reasons_for_old_files(update, outcome),
    )
    on_steps_ended(inputs, result)
    is_complete = not words and result.succeeded
    if (new := update.next_inventory(outcome, prune=is_complete)) is None:
        result.notes = [*update.notes, phrase("Nothing was built, so the settings that you typed are not remembered.")]
        return result, None
    try:
        build.publish(new, {path: file for own in outcome.accepted.values() for path, file in own.stored.items()})
        if is_complete:
            in_use = (step.name for step in (*tally.visited, *build.computed))
            build.forget(build.journal.records.keys() - {*in_use, *LastRun(build, "check", object).steps})
    except BuildError as error:
        tally.failed.append("publishing")
        tally.errors.append(error.finding)
        return result, None
    result.removed, result.published = build.publisher.removed, build.publisher.changed_files
    result.in_use, notes = lasting.in_use(config), [*update.notes, *results.files_to_open(update, outcome, inputs)]
    if away := sorted(
        name for name in outcome.away - outcome.removable if name in new.products and new.products[name].files
    ):
        notes.append(
            phrase("The source of {away} is gone. A build with no task removes such outputs.", away=listed(away))
        )
    said = _Said(tally.fresh + len(tally.ran) + len(tally.restored), result.warnings, notes)
    changes, moves = remarks.on_changes(inputs, update.asked, new)
    result.notes = [*notes, *lasting.dropped(config, old), *changes, *results.rescue_notes(build, config)]
    result.warnings = result.warnings + not_accepted(moves, config.settings.accept)
    # A named task that changed files may have refreshed other products too. The next run would not do that.
    return result, said if result.succeeded and not (words and result.published) else None


def run(config: Config, words: Words, options: RunOptions) -> Result:
    result = build(config, words, options)
    results.summarise(result, options)
    return result
