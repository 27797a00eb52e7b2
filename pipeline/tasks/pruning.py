"""What a build directory remembers between runs: where its game came from, and what to keep when pruning."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from urllib.parse import quote, unquote_to_bytes

from pipeline.engine.steps import Output, Record, Step
from pipeline.findings import BuildError
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.workspace import Workspace

_GAME, _RAW, _KEPT, _MAP = "game", "raw", "kept", "map "


def _noted(path: str) -> list[str]:
    """Escaped, since a folder's name need not be valid text."""
    return [quote(os.fsencode(os.path.realpath(path)))]


def _path(note: list[str]) -> str:
    return os.fsdecode(unquote_to_bytes(note[0]))


def guard_raw(ws: Workspace) -> None:
    """Forgetting raw= must not replace a game's build with the sample's."""
    last = ws.build.journal.notes.get(_RAW)
    if last and _RAW not in ws.config.variables and last != _noted(ws.settings.raw):
        raise BuildError(
            f"{ws.settings.build} was last built with raw={_path(last)}, and this build would use {ws.settings.raw}.\n"
            f"  To go on with that game, add raw= again, or set `raw:` in {ws.config.file}.\n"
            f"  To replace that build, say raw={ws.settings.raw}. To have both, use another build=."
        )


def remember(ws: Workspace, asked: list[Step], everything: bool) -> None:
    journal, game = ws.build.journal, _noted(ws.settings.raw)
    if everything or _GAME not in journal.notes:
        journal.note(_GAME, game)
    elif journal.notes[_GAME] != game:
        other = _path(journal.notes[_GAME])
        ws.notes.append(f"The rest of {ws.settings.build} is still from {other}. A build with no task replaces it.")
    journal.note(_RAW, game if _RAW in ws.config.variables else [])
    _keep(ws, [step.name for step in asked if step.kind not in ("level", "pack", "probe") or ws.game.extra_map])
    for level in ws.map_levels:
        journal.note(_MAP + level.id, _noted(ws.config.variables["map"]))


def adopt(ws: Workspace, name: str, paths: list[str]) -> None:
    """Files that a command wrote without a step: `clean` removes them, and pruning does not."""
    ws.build.journal.add(Record(name, outputs=dict.fromkeys(paths, Output("", 0))))
    _keep(ws, [name])


def _keep(ws: Workspace, names: list[str]) -> None:
    journal = ws.build.journal
    journal.note(_KEPT, sorted({*journal.notes.get(_KEPT, ()), *names}))


def prune(ws: Workspace, visited: Iterable[Step]) -> list[str]:
    """Remove what neither this build nor an earlier goal needs. A goal is kept for as long as its source is there."""
    journal = ws.build.journal
    goals = set(journal.notes.get(_KEPT, ()))
    offered = cache(lambda kind: KINDS[kind].subjects.offered(ws))

    def alive(record: Record) -> bool:
        kind, _, name = record.subject.partition("/")
        if (noted := journal.notes.get(_MAP + name)) and os.path.isfile(_path(noted)):
            return True
        return kind not in KINDS or name in offered(kind)

    current = {step.name for step in (*visited, *ws.build.computed)}
    return ws.build.keep_only(current | needed(journal.records, goals, alive))


def needed(records: dict[str, Record], names: Iterable[str], alive: Callable[[Record], bool]) -> set[str]:
    """Those steps and all that they needed when they last ran, as far as `alive` allows."""
    found, queue = set(), list(names)
    while queue:
        record = records.get(queue.pop())
        if record and record.name not in found and alive(record):
            found.add(record.name)
            queue += record.needs
    return found
