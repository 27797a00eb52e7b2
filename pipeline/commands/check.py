"""This module runs `doit check` and `doit check:15`."""

from typing import Any

import msgspec

from pipeline import layout
from pipeline.commands import console, driver, progress
from pipeline.commands.runner import Runner, RunOptions
from pipeline.engine.last_run import LastRun
from pipeline.engine.pool import PoolFor, new_pool
from pipeline.engine.steps import Step
from pipeline.engine.storage import write_whole, writing
from pipeline.findings import BuildError, Finding, said_once
from pipeline.games.base import Progress
from pipeline.phrases import Phrase, counted, phrase, term
from pipeline.settings.loading import Config
from pipeline.steps import inspection
from pipeline.steps.graph import Graph
from pipeline.steps.inputs import Inputs
from pipeline.update import guards, opening

_BARS: Any = Progress | None


class Report(msgspec.Struct):
    levels: int
    findings: list[Finding]
    loading: dict[str, Progress]


def check(config: Config, names: list[str], options: RunOptions) -> bool:
    """Checks the named levels. An empty name stands for every level, model, effect and fighter."""
    with opening.opened(config, driver.announce_wait) as inputs:
        driver.show_remembered(config := inputs.config)
        if target := config.variable("json", str, None):
            guards.keep_out_of_the_game(config, "json", target)
        report = report_on(inputs, names, [], options)

    findings, loading = report.findings, report.loading
    for finding in findings:
        console.say(console.worded(finding))
    if loading:
        console.table([(phrase("level {level}", level=level_id), _bars(bars)) for level_id, bars in loading.items()])
    errors = sum(finding.severity == "error" for finding in findings)
    console.say(
        phrase(
            "Checked {levels}: {errors}, {warnings}.",
            levels=counted(report.levels, "{count:,} level", "{count:,} levels"),
            errors=counted(errors, "{count:,} error", "{count:,} errors"),
            warnings=counted(len(findings) - errors, "{count:,} warning", "{count:,} warnings"),
        )
    )
    if target:
        listed = [finding.in_english() for finding in findings]
        content = {"format": layout.FORMAT, "findings": listed, "loading": loading}
        with writing(target):
            write_whole(target, msgspec.json.format(msgspec.json.encode(content)) + b"\n")
    return not errors and not (config.settings.strict and findings)


def report_on(
    inputs: Inputs, names: list[str], assets: list[str], options: RunOptions, pool_for: PoolFor = new_pool
) -> Report:
    """Returns the findings for the levels in `names`, and for `assets`, which are subjects such as model/bbox01."""
    last, given = LastRun(inputs.build, "check", Report), (names, assets, inputs.known_without_reading())
    report = None if options.always else last.result(given)
    if report is None:
        with pool_for(inputs.build.setup, options.workers, not options.always) as pool:
            report, steps = _inspect(inputs, names, assets, Runner(inputs.build, pool, progress.Silent(), options))
        has_errors = any(finding.severity == "error" for finding in report.findings)
        last.save(steps, given, None if has_errors else report)
    return report


def _inspect(inputs: Inputs, names: list[str], assets: list[str], runner: Runner) -> tuple[Report, list[Step]]:
    game, everything, graph = inputs.game, "" in names, Graph(inputs, {}, ())
    try:
        _ = game.catalogue
        if everything:
            inputs.levels.find("")
    except BuildError as error:  # Tools that read the JSON need this error too.
        return Report(0, [error.finding], {}), []
    levels = list({level.id: level for name in names for level in inputs.levels.find(name)}.values())
    steps = [inspection.level_step(graph, level) for level in levels]
    for kind in layout.PACKED_ASSETS if everything else ():
        steps += [inspection.asset_step(graph, files) for files in game.assets(kind).values()]
    steps += [inspection.asset_step(graph, files) for subject in assets for files in inputs.assets_at(subject)]
    tally = runner.run(steps)
    rules = {level.id: inspection.rules_step(graph, level).done for level in levels}
    loading = {level_id: bars for level_id, done in rules.items() if done and (bars := done.value(_BARS))}
    warnings = graph.warnings(tally.visited, game.catalogue.findings if everything else ())
    return Report(len(levels), said_once(tally.errors + warnings), loading), tally.visited


def _bars(loading: Progress) -> Phrase:
    bars = " ".join(f"[{number if number <= loading.reached else '-'}]" for number in range(1, len(loading.bars) + 1))
    if loading.reached == len(loading.bars):
        return phrase("{bars}  loads", bars=bars)
    return phrase(
        "{bars}  stops at bar {reached}, before: {bar}",
        bars=bars,
        reached=loading.reached,
        bar=term(loading.bars[loading.reached]),
    )
