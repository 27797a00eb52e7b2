"""This module says what the keys of a DES entry mean."""

import re
from contextlib import suppress
from math import tau

import numpy as np
from msgspec.structs import replace

from pipeline import limits
from pipeline.games.meteor import axes, modes
from pipeline.games.meteor.formats.des import Entry
from pipeline.games.meteor.patterns import SPAWN
from pipeline.scene import transforms
from pipeline.scene.catalogue import Kind
from pipeline.scene.nodes import Billboard, Look, Node, Origin, Places, Pose, Role, Rules, Volume, Wave

_OFF = ("0", "no", "false")
_DAMAGE = re.compile(r"damage(\d{1,9})")
_SAFE = re.compile(r"safe([ab])?")
_LOOT = re.compile(r"d_(?:it|wp)(.+)")
_BILLBOARDS: dict[str, Billboard] = {"1": "free", "2": "upright"}
_BLOCKS = Rules(blocks=True)


def to_node(entry: Entry, index: int, pose: Pose, is_mesh: bool, kind: Kind, scale: float) -> Node:
    node = Node(entry.name, index, "static" if is_mesh else "marker", pose, origin=Origin(entry.line, entry.custom))
    if not (entry.custom or entry.scroll):
        node.rules = _BLOCKS if is_mesh else node.rules
        return node
    keys = {key: value.lower() for key, value in entry.custom.items()}
    name, object_type, team = keys.get("name", ""), keys.get("objecttype") if is_mesh else None, None
    if not is_mesh:
        # In a model's own DES, `model` is only data: sn07eye names itself.
        model = (keys.get("model") or None) if kind == "stage" else None
        node.places = Places(entry.custom.get("model", ""), model, entry.custom.get("effect") or None)
        node.role, team = _role(node.places, name)
    is_bounds = object_type == "camerabox"
    # The game's own collision files list the meshes that have block=no.
    passable = is_bounds or keys.get("blockplayer") in _OFF or (not is_mesh and keys.get("block") in _OFF)
    hidden, blocks = is_bounds or keys.get("visible") in _OFF, (is_mesh or bool(node.places.model)) and not passable
    node.rules = Rules(hidden, blocks, modes.of_ticket(keys.get("ticket")), volume_named(name), team, is_bounds)
    node.look = Look(
        scroll=(entry.scroll[0] + 0.0, 0.0 - entry.scroll[1]) if entry.scroll else None,
        wave=_wave(keys, pose, scale) if is_mesh and keys.get("animation") == "sin" else None,
        billboard=_BILLBOARDS.get(keys.get("billboard", "")),
        follows_camera=object_type == "environment",
    )
    return node


def is_unseen_mesh(entry: Entry) -> bool:
    return to_node(entry, 0, Pose(), True, "stage", 1).rules.hidden


def find_loot(dummies: list[Node]) -> None:
    """Marks each dummy whose name puts it inside another dummy as loot.

    D_wpBBox01 is inside D_BBox01, and D_itRJug0102 is inside D_RJug01. D_Item03 has no container, so it stays a prop.
    """
    by_name = {node.name.lower(): node for node in reversed(dummies)}
    for node in dummies:
        containers = filter(None, map(by_name.get, containers_of(node.name.lower())))
        if node.places.model and (container := next(containers, None)):
            node.role, node.rules = "loot", replace(node.rules, blocks=False)
            node.places = replace(node.places, container=container.entry)


def containers_of(name: str) -> tuple[str, ...]:
    """Returns the names that a dummy's container may have, in lower case. The likelier name comes first."""
    match = _LOOT.fullmatch(name)
    return (f"d_{match[1]}", f"d_{match[1][:-2]}") if match else ()


def _role(places: Places, name: str) -> tuple[Role, str | None]:
    if places.model:
        return "prop", None
    if spawn := SPAWN.fullmatch(name):
        return "spawn", spawn[1] and spawn[1].upper()
    return "effect" if places.effect else "marker", None


def volume_named(name: str) -> Volume | None:
    if damage := _DAMAGE.fullmatch(name):
        return Volume("damage", damage=int(damage[1]))
    if safe := _SAFE.fullmatch(name):
        return Volume("safe", team=safe[1] and safe[1].upper())
    return Volume("kill") if name == "hell" else None


def _wave(keys: dict[str, str], pose: Pose, scale: float) -> Wave:
    def number(key: str, default: float) -> float:
        with suppress(KeyError, ValueError):
            if abs(value := float(keys[key])) < limits.COORDINATE:
                return value
        return default

    size, frequency, span = number("deformsize", 5), number("deformfreq", 1), number("deformrange", 5)
    summed = np.array([axis in keys.get("deformref", "xyz") for axis in "xyz"], float)
    gradient = axes.vectors(summed) / (tau * span * scale) if abs(span) > 1e-9 else np.zeros(3)
    amplitude = axes.vectors(np.full(3, size * scale))
    rotation = transforms.matrix(pose)[:3, :3]
    phase = round(float(gradient @ pose.position) % tau, 7)
    return Wave(transforms.vector(amplitude @ rotation), frequency, transforms.vector(gradient @ rotation), phase)
