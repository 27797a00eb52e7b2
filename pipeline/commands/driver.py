"""One build from start to finish: lock, plan, run, prune, and say what happened."""

import os
import time
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline.commands import console, progress
from pipeline.commands.runner import Runner, RunOptions, Tally
from pipeline.engine.build import writing
from pipeline.engine.cache import Cache
from pipeline.engine.pool import Pool
from pipeline.engine.steps import findings_of
from pipeline.findings import Finding, counted, listed, said_once
from pipeline.limits import MEGABYTE
from pipeline.settings.loading import Config
from pipeline.tasks import goals, opening, pruning

if TYPE_CHECKING:
    from doit.reporter import ConsoleReporter


class Result(Struct):
    tally: Tally
    warnings: list[Finding]
    removed: list[str]
    notes: list[str]
    strict: bool
    seconds: float

    @property
    def succeeded(self) -> bool:
        return not self.tally.errors and not (self.strict and self.warnings)


def announce_wait(config: Config) -> None:
    console.complain(f"Waiting for another build in {config.settings.build} to finish.")


def build(config: Config, words: list[str], options: RunOptions, reporter: "ConsoleReporter | None" = None) -> Result:
    started, settings = time.perf_counter(), config.settings
    with (
        opening.opened(config, on_wait=lambda: announce_wait(config)) as ws,
        closing(Pool(ws.build.setup, options.workers, use_cache=not options.always)) as pool,
    ):
        pruning.guard_raw(ws)
        if not ws.build.journal.records and not settings.cache:
            pool.warm_up("pipeline.tasks.levels", "pipeline.export.gltf.writer", "pipeline.export.textures.pixels")
        asked = goals.steps_for(ws, words)
        with writing(settings.build):
            pruning.remember(ws, asked, everything=not words)
        tally = Runner(ws.build, pool, reporter or progress.reporter(), options).run(goals.with_index(ws, asked))
        remembered = findings_of([*tally.visited, *ws.build.computed])
        result = Result(tally, said_once(ws.warnings + remembered), [], ws.notes, settings.strict, 0)
        if not words and result.succeeded:
            result.removed = pruning.prune(ws, tally.visited)
        for step in asked:
            if step.record and step.kind in ("pack", "report"):
                result.notes += [f"It is in {os.path.join(settings.build, path)}." for path in step.outputs]
    if settings.cache and (tally.ran or tally.restored):
        Cache(settings.cache).trim(settings.cache_megabytes * MEGABYTE)
    if tally.cache_trouble:
        result.notes.append(f"Nothing could be stored in the cache {settings.cache}: {tally.cache_trouble}.")
    result.seconds = time.perf_counter() - started
    return result


def summarise(result: Result, options: RunOptions) -> None:
    tally = result.tally
    for note in dict.fromkeys(result.notes):
        console.say(note)
    for traceback in tally.tracebacks if options.verbose else ():
        console.complain(traceback)
    console.show(result.warnings + tally.errors)
    if unbuilt := [step.name for step in tally.blocked if step.kind in ("level", "pack", "probe", "report")]:
        console.complain(f"Not finished because of that: {listed(unbuilt)}. Nothing of theirs was removed.")
    if result.strict and result.warnings:
        console.complain("error: strict=1, and there are warnings.")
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
