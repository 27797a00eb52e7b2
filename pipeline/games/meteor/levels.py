"""The levels' ids, names and modes come from Meteor.res and the remake's table. Either file alone is enough."""

import re

from msgspec import Struct

from pipeline.engine.steps import Job
from pipeline.findings import Finding, misread
from pipeline.games.meteor import modes
from pipeline.games.meteor.formats import res, table
from pipeline.games.meteor.patterns import SPAWN
from pipeline.io import text
from pipeline.io.sources import Source
from pipeline.phrases import NOTHING, phrase
from pipeline.scene.catalogue import Catalogue, Level

_SPAWN_KEY = re.compile(r'name[ \t]*=[ \t"]*' + SPAWN.pattern, re.IGNORECASE)


class Listing(Struct):
    catalogue: Catalogue
    recorded: dict[str, Level]
    """Each stage maps to the level that Meteor.res describes for it."""
    titles: dict[str, str]
    weapons: list[str]
    pickups: list[str] | None
    """These are the models of the weapons, items and goods in Meteor.res. None means that the file is missing."""


def read_listing(job: Job, resources: Source | None, level_table: Source | None, encoding: str | None) -> Listing:
    records = res.read(job.read(resources), resources.label, encoding) if resources else []
    titles: dict[str, str] = {}
    for record in records:
        if record.category in (res.WEAPON, res.ITEM, res.GOODS) and record.model not in ("", "0"):
            titles.setdefault(record.model.lower(), record.title)
    stages = {record.id: _from_record(record) for record in records if record.category == res.STAGE and record.model}
    recorded = {level.stage: level for level in reversed(stages.values())}
    levels = list(stages.values())
    if level_table:
        rows = table.read(
            text.decode(job.read(level_table), level_table.label, encoding), level_table.label, job.findings
        )
        levels = [_from_row(row, recorded.get(row.stage)) for row in rows]
        for level in levels if encoding is None else ():
            if remedy := misread(level.name):
                words = (
                    phrase('Level {level} is called "{title}".', level=level.id, title=level.name),
                    NOTHING,
                    remedy,
                )
                job.findings.append(Finding("warning", "encoding", level_table.label, None, *words))
    weapons = [record.model.lower() for record in records if record.category == res.WEAPON]
    return Listing(Catalogue(levels), recorded, titles, weapons, sorted(titles) if resources else None)


def has_spawns(job: Job, source: Source, encoding: str | None) -> bool:
    """Returns whether a DES has spawns, which is the surest sign that it belongs to a stage."""
    return _SPAWN_KEY.search(text.decode(job.read(source), source.label, encoding)) is not None


def unlisted(stage: str, record: Level | None) -> Level:
    return _from_row(table.Row(stage, "", stage, {}), record)


def _from_record(record: res.Resource) -> Level:
    offered = modes.offered(record.values.get(res.MODES_KEY, 0)) or list(modes.MODES)
    track, story = record.values.get(res.MUSIC_KEY), record.values.get(res.STORY_KEY)
    return Level(
        id=str(record.id),
        name=record.title or record.model,
        stage=record.model.lower(),
        modes=offered,
        default_mode=modes.default(offered),
        music=f"S{track}" if track else None,
        data={"story_order": story} if story else {},
    )


def _from_row(row: table.Row, record: Level | None) -> Level:
    offered = record.modes if record else list(modes.MODES)
    return Level(
        id=row.id,
        name=row.name or (record.name if record else row.stage),
        stage=row.stage,
        aliases=[record.name] if record else [],
        modes=offered,
        default_mode=modes.default(offered),
        music=row.columns.get("bgmname") or (record.music if record else None),
        data=(record.data if record else {}) | ({"table": row.columns} if row.columns else {}),
    )
