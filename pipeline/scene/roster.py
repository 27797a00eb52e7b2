"""A roster lists a game's weapons, items, moves and fighters. schemas/catalogue.schema.json describes each field."""

from msgspec import Struct


class Weapon(Struct):
    id: int
    model: str
    title: str
    kind: int
    kind_name: str | None
    attack: int
    defence: int
    speed: int
    returns: int | None


class Change(Struct):
    property: str
    value: int
    is_percentage: bool
    every: int | None


class Item(Struct):
    id: int
    model: str | None
    title: str
    is_goods: bool
    changes: list[Change]
    lasts: float | None
    returns: int | None
    weapon_variant: int | None


class Move(Struct):
    id: int
    title: str | None
    action: str | None
    damage: int | None
    item_for_victim: int | None
    item_for_attacker: int | None


class Fighter(Struct):
    id: str
    title: str | None
    details: list[str]


class Roster(Struct):
    weapons: list[Weapon] = []
    items: list[Item] = []
    moves: list[Move] = []
    fighters: list[Fighter] = []
