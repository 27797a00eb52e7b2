"""One build from start to finish: lock, plan, run, prune, and say what happened."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import layout
from pipeline.commands import console, progress
from pipeline.commands.runner import Runner, RunOptions, Tally
from pipeline.engine.build import Build
from pipeline.engine.cache import Cache
from pipeline.engine.last_run import LastRun
from pipeline.engine.pool import Pool
from pipeline.engine.worker import WorkerSetup
from pipeline.findings import BuildError, Finding, counted, listed
from pipeline.limits import MEGABYTE
from pipeline.settings.loading import Config
from pipeline.tasks import opening
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.update import Update
from pipeline.tasks.workspace import Workspace

if TYPE_CHECKING:
    from doit.reporter import ConsoleReporter


_MOST_RESCUES_LISTED = 8
_WORKERS_NEED = ("pipeline.tasks.levels", "pipeline.export.gltf.writer", "pipeline.export.textures.pixels")


class Result(Struct):
    tally: Tally
    warnings: list[Finding]
    removed: list[str]
    notes: list[str]
    unchanged: list[str]
    """For each product that stays as it was, why."""
    strict: bool
    seconds: float
    published: bool = False
    """Whether any file changed."""
    asked: list[str] = []
    """The names of the requests."""

    @property
    def succeeded(self) -> bool:
        return not self.tally.errors and not (self.strict and self.warnings)


class _Said(Struct):
    """What a build reports when it has nothing to do."""

    steps: int
    warnings: list[Finding]
    notes: list[str]


def announce_wait(config: Config) -> None:
    console.complain(f"Waiting for another build in {config.settings.build} to finish.")


def build(
    config: Config,
    words: list[str],
    options: RunOptions,
    reporter: "ConsoleReporter | None" = None,
    pool_for: Callable[[WorkerSetup, int, bool], AbstractContextManager[Pool]] = lambda *given: closing(Pool(*given)),
) -> Result:
    started, settings = time.perf_counter(), config.settings
    with (
        opening.opened(config, on_wait=lambda: announce_wait(config), words=words) as ws,
        pool_for(ws.build.setup, options.workers, not options.always) as pool,
    ):
        last = LastRun(ws.build, "build", _Said)
        if not settings.cache and (last.sources_changed or not ws.build.journal.records):  # Then there will be work.
            pool.warm_up(*_WORKERS_NEED, count=1 if ws.build.journal.records else options.workers)
        given = ws.given(words)
        if not (options.always or options.visits_every_step) and (said := last.result(given)):
            result = Result(Tally(fresh=said.steps), said.warnings, [], said.notes, [], settings.strict, 0)
        else:
            result = _update(ws, words, Runner(ws.build, pool, reporter or progress.reporter(), options))
            last.save(result.tally.visited, given, _said_again(result, words))
            result.notes += rescue_notes(ws.build, config)
    tally = result.tally
    if settings.cache and (tally.ran or tally.restored):
        Cache(settings.cache).trim(settings.cache_megabytes * MEGABYTE)
    if tally.cache_trouble:
        result.notes.append(f"Nothing could be stored in the cache {settings.cache}: {tally.cache_trouble}.")
    result.seconds = time.perf_counter() - started
    return result


def _update(ws: Workspace, words: list[str], runner: Runner) -> Result:
    update, build = Update(ws, words), ws.build
    tally = runner.run([update.step()])
    result = Result(tally, ws.warnings_of(tally.visited), [], ws.notes, [], ws.settings.strict, 0)
    result.asked = [request.name for request in update.asked]
    is_complete = not words and result.succeeded
    try:
        update.publish(prune=is_complete)
        if is_complete:
            in_use = (step.name for step in (*tally.visited, *build.computed))
            build.forget(build.journal.records.keys() - {*in_use, *LastRun(build, "check", object).steps})
    except BuildError as error:
        tally.failed.append("publishing")
        tally.errors.append(error.finding)
    else:
        _describe(update, ws, result)
    return result


def _said_again(result: Result, words: list[str]) -> _Said | None:
    """A named task that changed files may have refreshed others too, which it would not do again."""
    if not result.succeeded or result.unchanged or (words and result.published):
        return None
    tally = result.tally
    return _Said(tally.fresh + len(tally.ran) + len(tally.restored), result.warnings, result.notes)


def _describe(update: Update, ws: Workspace, result: Result) -> None:
    result.removed, result.published = ws.build.publisher.removed, ws.build.publisher.changed_files
    if update.unfinished:
        result.unchanged.append(
            f"These could not be built, so their files were not changed: {listed(update.unfinished)}."
        )
    reasons: dict[tuple[str, str], list[str]] = {}
    for name, reason in update.held.items():
        reasons.setdefault(reason, []).append(name)
    for (path, holder), names in reasons.items():
        result.unchanged.append(
            f"These were kept as they were too, since {holder} needs the old {path}: {listed(names)}."
        )
    for request in update.asked:
        ending, product = KINDS[request.kind].file_to_open, ws.build.inventory.products.get(request.name)
        if ending and product and request.name not in update.unfinished:
            paths = [path for path in product.files if path.endswith(ending)][:1]
            result.notes += [
                f"{request.name} is in {os.path.normpath(f'{ws.settings.build}/{path}')}." for path in paths
            ]


def rescue_notes(build: Build, config: Config) -> list[str]:
    folder, rescued = config.settings.build, build.publisher.rescued
    if len(rescued) > _MOST_RESCUES_LISTED:
        where = os.path.join(folder, layout.RESCUED)
        return [
            f"{len(rescued):,} files were not as the pipeline wrote them, and were moved to {where}: {listed(rescued)}."
        ]
    return [
        f"{path} was not as the pipeline wrote it, and was moved to {os.path.normpath(f'{folder}/{place}')}."
        for path, place in rescued.items()
    ]


def summarise(result: Result, options: RunOptions) -> None:
    tally = result.tally
    for note in dict.fromkeys(result.notes):
        console.say(note)
    for traceback in tally.tracebacks if options.verbose else ():
        console.complain(traceback)
    console.show(result.warnings + tally.errors)
    for reason in result.unchanged:
        console.complain(reason)
    if result.strict and result.warnings:
        console.complain(
            "error: There are warnings, and strict=1. Correct them, or list their [labels] in the setting `accept`."
        )
    counts = {
        "ran": len(tally.ran),
        "came from the cache": len(tally.restored),
        "up to date": tally.fresh,
        "failed": len(tally.failed),
    }
    parts = [f"{count:,} {what}" for what, count in counts.items() if count or what == "ran"]
    warnings = f" {counted(len(result.warnings), 'warning')}." if result.warnings else ""
    removed = f" Removed {counted(len(result.removed), 'old file')}." if result.removed else ""
    console.say(f"Tasks: {', '.join(parts)}, in {result.seconds:.2f} s.{warnings}{removed}")


def run(config: Config, words: list[str], options: RunOptions) -> Result:
    result = build(config, words, options)
    summarise(result, options)
    return result
