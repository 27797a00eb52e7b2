"""`doit check` and `doit check:15`."""

import msgspec

from pipeline import layout
from pipeline.commands import console
from pipeline.engine.storage import write_whole, writing
from pipeline.findings import BuildError, counted, said_once
from pipeline.games.base import Progress
from pipeline.settings.loading import Config
from pipeline.tasks import guards, opening
from pipeline.tasks.inspection import Inspected, inspect
from pipeline.tasks.subjects import find_levels

_KEYS = ("severity", "code", "file", "line", "message", "consequence", "remedy")


def check(config: Config, names: list[str]) -> bool:
    """An empty name is every level and every model."""
    target = config.variable("json", str, None)
    with opening.opened(config) as ws:
        if target:
            guards.keep_out_of_the_game(config, "json", target)
        try:
            _ = ws.game.catalogue
            if "" in names:
                find_levels(ws, "")
        except BuildError as error:  # Tools that read the JSON want this one too.
            levels, found = [], Inspected([error.finding])
        else:
            levels = list({level.id: level for name in names for level in find_levels(ws, name)}.values())
            found = inspect(ws, levels, all_models="" in names)

    findings = said_once(found.findings)
    for finding in findings:
        console.say(f"{finding.severity}: {finding}")
    if found.loading:
        console.table([(f"level {level_id}", _bars(progress)) for level_id, progress in found.loading.items()])
    errors = sum(finding.severity == "error" for finding in findings)
    tally = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    console.say(f"Checked {counted(len(levels), 'level')}: {tally}.")
    if target:
        listed = [{key: getattr(finding, key) for key in _KEYS} for finding in findings]
        content = {"format": layout.FORMAT, "findings": listed, "loading": found.loading}
        with writing(target):
            write_whole(target, msgspec.json.format(msgspec.json.encode(content)) + b"\n")
    return not errors and not (config.settings.strict and findings)


def _bars(progress: Progress) -> str:
    bars = " ".join(f"[{number if number <= progress.reached else '-'}]" for number in range(1, len(progress.bars) + 1))
    if progress.reached == len(progress.bars):
        return f"{bars}  loads"
    return f"{bars}  stops at bar {progress.reached}, before: {progress.bars[progress.reached]}"
