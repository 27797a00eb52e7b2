"""This module adds the records of new stages to Meteor.res."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.steps import Job
from pipeline.games.meteor import modes
from pipeline.games.meteor.formats import res
from pipeline.io.sources import Source

if TYPE_CHECKING:
    from pipeline.scene.nodes import Node

_NUMBERED_STAGE = re.compile(r"SN(\d{1,4})")
_FIRST_TRACK, _NOT_IN_THE_STORY = 1, 0


def record_of(stage: str, title: str, nodes: list[Node]) -> res.Resource:
    """Returns a new stage's record. `write_resources` gives the record its id."""
    bits = sum(1 << modes.MODES.index(mode) for mode in _playable_modes(nodes))
    values = {res.MODES_KEY: bits, res.MUSIC_KEY: _FIRST_TRACK, res.STORY_KEY: _NOT_IN_THE_STORY}
    return res.Resource(res.STAGE, 0, title, stage.upper(), values)


def _playable_modes(nodes: list[Node]) -> list[str]:
    """Returns the modes for which a stage has spawns.

    Story is never included, since it needs scripts of its own. Escort and siege need props of their own, so a prop's
    ticket must name them.
    """

    def has_spawns(mode: str, *teams: str | None) -> bool:
        return {node.rules.team for node in nodes if node.role == "spawn" and node.rules.is_for(mode)} >= set(teams)

    named = {mode for node in nodes if node.places.model for mode in node.rules.modes or ()}
    playable = [mode for mode in ("free-for-all", *{"escort"} & named) if has_spawns(mode, None)]
    playable += (
        mode for mode in ("assassination", "team-deathmatch", *{"siege"} & named) if has_spawns(mode, "A", "B")
    )
    return playable or ["free-for-all"]


def write_resources(job: Job, resources: Source, records: list[res.Resource], encoding: str | None) -> None:
    """Writes Meteor.res with new stages. The stage sn23 gets the id 23 if it is free. Other stages get the next id."""
    data = job.read(resources)
    taken = {record.id for record in res.read(data, resources.label, encoding) if record.category == res.STAGE}
    numbered = []
    for record in sorted(records, key=lambda record: (not _NUMBERED_STAGE.fullmatch(record.model), record.model)):
        match = _NUMBERED_STAGE.fullmatch(record.model)
        number = int(match[1]) if match and int(match[1]) not in taken else max(taken, default=0) + 1
        taken.add(number)
        numbered.append(replace(record, id=number))
    job.write(layout.game_file("Meteor.res"), res.with_records(data, numbered, encoding))
