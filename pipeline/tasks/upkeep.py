"""What a build directory remembers between runs: where its game came from, and what to keep when pruning."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from pipeline.engine.steps import Record, Step
from pipeline.findings import BuildError
from pipeline.tasks.goals import Goals

if TYPE_CHECKING:
    from pipeline.tasks.workspace import Workspace

_RAW, _KEPT, _MAPS = "raw", "kept", "maps"


def guard_raw(ws: Workspace) -> None:
    """Forgetting raw= must not replace a game's build with the sample's."""
    last = ws.build.journal.notes.get(_RAW)
    if last and _RAW not in ws.config.variables and last[0] != os.path.realpath(ws.settings.raw):
        raise BuildError(
            f"{ws.settings.build} was last built with raw={last[0]}, and this build would use {ws.settings.raw}.\n"
            f"  To go on with that game, add raw= again, or set `raw:` in {ws.config.file}.\n"
            f"  To replace that build, say raw={ws.settings.raw}. To have both, use another build=."
        )


def remember(ws: Workspace, goals: Goals) -> None:
    journal = ws.build.journal
    journal.note(_RAW, [os.path.realpath(ws.settings.raw)] if _RAW in ws.config.variables else [])
    journal.note(_KEPT, sorted({*journal.notes.get(_KEPT, ()), *(step.name for step in goals.kept)}))
    if extra := ws.config.variables.get("map"):
        journal.note(_MAPS, sorted({*journal.notes.get(_MAPS, ()), os.path.abspath(extra)}))


def prune(ws: Workspace, visited: Iterable[Step]) -> list[str]:
    """Remove what neither this build nor an earlier goal needs. A goal is kept for as long as its source is there."""
    journal = ws.build.journal
    current = {step.name for step in (*visited, *ws.build.recalled)}
    kept = needed(journal.records, journal.notes.get(_KEPT, []), lambda record: _has_source(ws, record.subject))
    return ws.build.keep_only(current | kept)


def needed(records: dict[str, Record], names: Iterable[str], alive: Callable[[Record], bool]) -> set[str]:
    """Those steps and all that they needed when they last ran, as far as `alive` allows."""
    found, queue = set(), list(names)
    while queue:
        record = records.get(queue.pop())
        if record and record.name not in found and alive(record):
            found.add(record.name)
            queue += record.needs
    return found


def _has_source(ws: Workspace, subject: str) -> bool:
    def subjects() -> set[str]:
        maps = [path for path in ws.build.journal.notes.get(_MAPS, ()) if os.path.isfile(path)]
        stems = [os.path.splitext(os.path.basename(path))[0].lower() for path in maps]
        return {
            *(f"level/{name}" for name in [*stems, *(level.id for level in ws.present_levels)]),
            *(f"stage/{name}" for name in [*stems, *ws.game.stages]),
            *(f"model/{name}" for name in ws.game.models),
        }

    if subject.startswith("image/"):
        return ws.game.files.has(subject.removeprefix("image/"))
    return not subject or subject in ws.once("subjects", subjects)
