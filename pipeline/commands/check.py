"""`doit check` and `doit check:15`."""

from contextlib import closing
from typing import Any

import msgspec

from pipeline import layout
from pipeline.commands import console, driver, progress
from pipeline.commands.runner import Runner, RunOptions
from pipeline.engine.last_run import LastRun
from pipeline.engine.pool import Pool
from pipeline.engine.steps import Step
from pipeline.engine.storage import write_whole, writing
from pipeline.findings import BuildError, Finding, counted, said_once
from pipeline.games.base import Progress
from pipeline.settings.loading import Config
from pipeline.tasks import guards, inspection, opening
from pipeline.tasks.subjects import find_levels
from pipeline.tasks.workspace import Workspace

_BARS: Any = Progress | None
_KEYS = ("severity", "code", "file", "line", "message", "consequence", "remedy", "subject")


class _Report(msgspec.Struct):
    levels: int
    findings: list[Finding]
    loading: dict[str, Progress]


def check(config: Config, names: list[str], options: RunOptions) -> bool:
    """An empty name is every level, model, effect and fighter."""
    if target := config.variable("json", str, None):
        guards.keep_out_of_the_game(config, "json", target)
    with opening.opened(config, on_wait=lambda: driver.announce_wait(config)) as ws:
        last, given = LastRun(ws.build, "check", _Report), ws.given(names)
        report = None if options.always else last.result(given)
        if report is None:
            report, steps = _inspect(ws, names, options)
            has_errors = any(finding.severity == "error" for finding in report.findings)
            last.save(steps, given, None if has_errors else report)

    findings, loading = report.findings, report.loading
    for finding in findings:
        console.say(console.worded(finding))
    if loading:
        console.table([(f"level {level_id}", _bars(bars)) for level_id, bars in loading.items()])
    errors = sum(finding.severity == "error" for finding in findings)
    tally = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    console.say(f"Checked {counted(report.levels, 'level')}: {tally}.")
    if target:
        listed = [{key: getattr(finding, key) for key in _KEYS} for finding in findings]
        content = {"format": layout.FORMAT, "findings": listed, "loading": loading}
        with writing(target):
            write_whole(target, msgspec.json.format(msgspec.json.encode(content)) + b"\n")
    return not errors and not (config.settings.strict and findings)


def _inspect(ws: Workspace, names: list[str], options: RunOptions) -> tuple[_Report, list[Step]]:
    game, everything = ws.game, "" in names
    try:
        _ = game.catalogue
        if everything:
            find_levels(ws, "")
    except BuildError as error:  # Tools that read the JSON want this one too.
        return _Report(0, [error.finding], {}), []
    levels = list({level.id: level for name in names for level in find_levels(ws, name)}.values())
    steps = [inspection.level_step(ws, level) for level in levels]
    if everything:
        steps += [
            inspection.asset_step(ws, files) for kind in layout.PACKED_ASSETS for files in ws.game.assets(kind).values()
        ]
        ws.warnings += ws.game.catalogue.findings
    with closing(Pool(ws.build.setup, options.workers, use_cache=not options.always)) as pool:
        tally = Runner(ws.build, pool, progress.Silent(), options).run(steps)
    rules = {level.id: inspection.rules_step(ws, level) for level in levels}
    loading = {level_id: bars for level_id, step in rules.items() if step.record and (bars := step.value(_BARS))}
    return _Report(len(levels), said_once(tally.errors + ws.warnings_of(tally.visited)), loading), tally.visited


def _bars(loading: Progress) -> str:
    bars = " ".join(f"[{number if number <= loading.reached else '-'}]" for number in range(1, len(loading.bars) + 1))
    if loading.reached == len(loading.bars):
        return f"{bars}  loads"
    return f"{bars}  stops at bar {loading.reached}, before: {loading.bars[loading.reached]}"
