"""The driver does one whole build: it locks the directory, plans, runs, prunes, and says what happened."""

import os
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import layout
from pipeline.commands import console, progress
from pipeline.commands.runner import Runner, RunOptions, Tally
from pipeline.engine.build import Build
from pipeline.engine.cache import Cache
from pipeline.engine.last_run import LastRun
from pipeline.engine.pool import PoolFor, new_pool
from pipeline.findings import BuildError, Finding, not_accepted
from pipeline.limits import MEGABYTE
from pipeline.phrases import NOTHING, Phrase, counted, listed, phrase, sentences, term, verbatim
from pipeline.requests import lasting, remarks
from pipeline.requests.asking import Words
from pipeline.requests.kinds import KINDS
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs
from pipeline.steps.inspection import without_checks
from pipeline.update import opening
from pipeline.update.update import Outcome, Update

if TYPE_CHECKING:
    from doit.reporter import ConsoleReporter


_MOST_FILES_POINTED_OUT = 30
_MOST_RESCUES_LISTED = 8
_WORKERS_NEED = ("pipeline.steps.levels", "pipeline.export.gltf.writer", "pipeline.export.textures.pixels")


class Result(Struct):
    tally: Tally
    strict: bool
    warnings: list[Finding] = []
    notes: list[Phrase] = []
    in_use: list[Phrase] = []
    """This list holds the line that names the typed settings, if any were typed."""
    unchanged: list[Phrase] = []
    """These lines say why some products stay as they were, and what the user can do about that."""
    removed: list[str] = []
    published: bool = False
    """This is true if any file changed."""
    asked: list[str] = []
    """These are the names of the requests."""
    seconds: float = 0

    @property
    def succeeded(self) -> bool:
        return not (self.tally.errors or self.unchanged or (self.strict and self.warnings))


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
    result.asked, result.unchanged = [request.name for request in update.asked.requests], _reasons(update, outcome)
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
    result.in_use, notes = lasting.in_use(config), [*update.notes, *_files_to_open(update, outcome, inputs)]
    if away := sorted(
        name for name in outcome.away - outcome.removable if name in new.products and new.products[name].files
    ):
        notes.append(
            phrase("The source of {away} is gone. A build with no task removes such outputs.", away=listed(away))
        )
    said = _Said(tally.fresh + len(tally.ran) + len(tally.restored), result.warnings, notes)
    changes, moves = remarks.on_changes(inputs, update.asked, new)
    result.notes = [*notes, *lasting.dropped(config, old), *changes, *rescue_notes(build, config)]
    result.warnings = result.warnings + not_accepted(moves, config.settings.accept)
    # A named task that changed files may have refreshed other products too. The next run would not do that.
    return result, said if result.succeeded and not (words and result.published) else None


def _reasons(update: Update, outcome: Outcome) -> list[Phrase]:
    reasons = []
    if outcome.failed:
        reasons.append(
            phrase(
                "These could not be built, so their files were not changed: {failed}.", failed=listed(outcome.failed)
            )
        )
    waiting: dict[tuple[str, str], list[str]] = {}
    for name, reason in outcome.held.items():
        waiting.setdefault(reason, []).append(name)
    for (path, holder), names in waiting.items():
        reasons.append(
            phrase(
                "These were kept as they were, since {holder} needs the old {path}: {names}.",
                holder=holder,
                path=path,
                names=listed(names),
            )
        )
        if holder in outcome.away:
            reasons.append(
                phrase(
                    "The source of {holder} is gone. A build with no task removes it, as does `clean {holder}`.",
                    holder=holder,
                )
            )
    return [*reasons, *remarks.on_failures(update.graph.inputs, update.asked, outcome.failed)]


def _files_to_open(update: Update, outcome: Outcome, inputs: Inputs) -> Iterator[Phrase]:
    found: dict[str, dict[str, str]] = {}
    for request in update.asked.requests:
        endings, built = KINDS[request.kind].file_to_open, outcome.accepted.get(request.name)
        if built and (paths := [path for path in built.digests if path.endswith(endings)]):
            path = os.path.normpath(f"{inputs.settings.build}/{min(paths, key=len)}")
            found.setdefault(request.kind, {})[request.name] = path
        if built and (advice := KINDS[request.kind].advice):
            yield advice(inputs, request.subject, list(built.digests))
    for kind, files in found.items():
        if len(files) > _MOST_FILES_POINTED_OUT:
            yield phrase(
                "{count:,} outputs of {kind} are in {folder}.",
                count=len(files),
                kind=kind,
                folder=os.path.commonpath(list(files.values())),
            )
        else:
            yield from (phrase("{name} is in {path}.", name=name, path=path) for name, path in files.items())


def rescue_notes(build: Build, config: Config) -> list[Phrase]:
    folder, rescued = config.settings.build, build.publisher.rescued
    if len(rescued) > _MOST_RESCUES_LISTED:
        where = os.path.join(folder, layout.RESCUED)
        return [
            phrase(
                "{count:,} files were not as the pipeline wrote them, and were moved to {where}: {rescued}.",
                count=len(rescued),
                where=where,
                rescued=listed(rescued),
            )
        ]
    return [
        phrase(
            "{path} was not as the pipeline wrote it, and was moved to {place}.",
            path=path,
            place=os.path.normpath(f"{folder}/{place}"),
        )
        for path, place in rescued.items()
    ]


def summarise(result: Result, options: RunOptions) -> None:
    tally = result.tally
    for note in dict.fromkeys([*result.in_use, *result.notes]):
        console.say(note)
    for traceback in tally.tracebacks if options.verbose else ():
        console.complain(verbatim(traceback))
    console.show(result.warnings + tally.errors)
    for reason in result.unchanged:
        console.complain(reason)
    if result.strict and result.warnings:
        console.complain(
            phrase(
                "error: There are warnings, and strict=1. Correct them, or list their [labels] in the setting `accept`."
            )
        )
    counts = [
        phrase("{count:,} ran", count=len(tally.ran)),
        phrase("{count:,} came from the cache", count=len(tally.restored)) if tally.restored else NOTHING,
        phrase("{count:,} up to date", count=tally.fresh) if tally.fresh else NOTHING,
        phrase("{count:,} failed", count=len(tally.failed)) if tally.failed else NOTHING,
    ]
    tasks = phrase("Tasks: {counts}, in {seconds:.2f} s.", counts=listed(filter(None, counts)), seconds=result.seconds)
    warnings = counted(len(result.warnings), "{count:,} warning.", "{count:,} warnings.")
    removed = counted(len(result.removed), "Removed {count:,} old file.", "Removed {count:,} old files.")
    console.say(sentences(tasks, warnings if result.warnings else NOTHING, removed if result.removed else NOTHING))


def run(config: Config, words: Words, options: RunOptions) -> Result:
    result = build(config, words, options)
    summarise(result, options)
    return result
