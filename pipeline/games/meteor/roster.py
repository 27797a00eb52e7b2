"""This module reads the weapons, items and moves in the records of Meteor.res."""

from pipeline.engine.steps import Job
from pipeline.games.meteor.fighters.actions import ACTIONS, WEAPON_KINDS
from pipeline.games.meteor.formats import res
from pipeline.io.sources import Source
from pipeline.scene.roster import Change, Item, Move, Roster, Weapon

_TENTHS_LASTED, _KIND, _RETURNS, _FOR_VICTIM, _VARIANT, _FOR_ATTACKER = 1, 11, 13, 16, 17, 18
_PROPERTIES = {1: "greatest-health", 2: "health", 3: "attack", 4: "defence", 5: "speed", 6: "rage", 10: "invisibility"}
_UNNAMED_MOVE, _UNUSED_RECORD, _NO_MODEL = "無名招", "nonename", "0"


def read_roster(job: Job, resources: Source | None, encoding: str | None) -> Roster:
    records = res.read(job.read(resources), resources.label, encoding) if resources else []
    used = [record for record in records if record.model.lower() != _UNUSED_RECORD]
    moves = {pose: Move(pose, None, action, None, None, None) for pose, action in ACTIONS.items()}
    moves |= {it.id: _move(it) for it in records if it.category == res.MOVE and it.title not in ("", _UNNAMED_MOVE)}
    return Roster(
        [_weapon(record) for record in used if record.category == res.WEAPON],
        [_item(record) for record in used if record.category in (res.ITEM, res.GOODS)],
        [move for _, move in sorted(moves.items())],
    )


def _figures(record: res.Resource) -> dict[str | None, int]:
    return {_PROPERTIES.get(effect.property): effect.value for effect in record.effects}


def _returns(record: res.Resource) -> int | None:
    return max(record.values.get(_RETURNS, 0), 0) or None


def _weapon(record: res.Resource) -> Weapon:
    kind, figures = record.values.get(_KIND, 0), _figures(record)
    return Weapon(
        id=record.id,
        model=record.model.lower(),
        title=record.title,
        kind=kind,
        kind_name=dict(enumerate(WEAPON_KINDS)).get(kind),
        attack=figures.get("attack", 0),
        defence=figures.get("defence", 0),
        speed=figures.get("speed", 100),
        returns=_returns(record),
    )


def _item(record: res.Resource) -> Item:
    changes = [
        Change(
            _PROPERTIES.get(it.property, str(it.property)), it.value, it.is_percentage == 1, it.seconds_between or None
        )
        for it in record.effects
    ]
    return Item(
        id=record.id,
        model=None if record.model in ("", _NO_MODEL) else record.model.lower(),
        title=record.title,
        is_goods=record.category == res.GOODS,
        changes=changes,
        lasts=record.values.get(_TENTHS_LASTED, 0) / 10 or None,
        returns=_returns(record),
        weapon_variant=record.values.get(_VARIANT),
    )


def _move(record: res.Resource) -> Move:
    items = (record.values.get(key) or None for key in (_FOR_VICTIM, _FOR_ATTACKER))
    return Move(record.id, record.title, ACTIONS.get(record.id), _figures(record).get("attack"), *items)
