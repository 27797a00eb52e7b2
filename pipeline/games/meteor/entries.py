"""What a DES entry's keys mean."""

import re
from contextlib import suppress
from math import tau
from typing import Literal

import numpy as np

from pipeline import limits
from pipeline.games.meteor import axes, modes
from pipeline.games.meteor.formats.des import Entry
from pipeline.scene import transforms
from pipeline.scene.catalogue import Kind
from pipeline.scene.nodes import Node, Pose, Role, Volume, Wave

_OFF = ("0", "no", "false")
_SPAWN = re.compile(r"(?:user|team([ab]))\d+")
_DAMAGE = re.compile(r"damage(\d{1,9})")
_SAFE = re.compile(r"safe([ab])?")
_LOOT = re.compile(r"d_(?:it|wp)(.+)")
_BILLBOARDS: dict[str, Literal["free", "upright"]] = {"1": "free", "2": "upright"}


def to_node(entry: Entry, index: int, pose: Pose, is_mesh: bool, kind: Kind, scale: float) -> Node:
    node = Node(entry.name, index, "static" if is_mesh else "marker", pose, line=entry.line, blocks=is_mesh)
    if entry.scroll:
        node.scroll = (entry.scroll[0] + 0.0, 0.0 - entry.scroll[1])
    if not entry.custom:
        return node
    node.properties = entry.custom
    keys = {key: value.lower() for key, value in entry.custom.items()}
    name, object_type = keys.get("name", ""), keys.get("objecttype")
    if not is_mesh:
        # In a model's own DES, `model` is only data: sn07eye names itself.
        node.model = (keys.get("model") or None) if kind == "stage" else None
        node.model_as_written = entry.custom.get("model", "")
        node.effect = entry.custom.get("effect") or None
        node.role, node.team = _role(node, name)
    node.is_bounds = is_mesh and object_type == "camerabox"
    node.follows_camera = is_mesh and object_type == "environment"
    node.hidden = node.is_bounds or keys.get("visible") in _OFF
    passable = node.is_bounds or keys.get("blockplayer") in _OFF or keys.get("block") in _OFF
    node.blocks = (is_mesh or node.model is not None) and not passable
    node.modes = modes.of_ticket(keys.get("ticket"))
    node.volume = _volume(name)
    node.billboard = _BILLBOARDS.get(keys.get("billboard", ""))
    if is_mesh and keys.get("animation") == "sin":
        node.wave = _wave(keys, pose, scale)
    return node


def find_loot(dummies: list[Node]) -> None:
    """D_wpBBox01 is inside D_BBox01, and D_itRJug0102 inside D_RJug01. D_Item03 has no such dummy: it is a prop."""
    by_name = {node.name.lower(): node for node in reversed(dummies)}
    for node in dummies:
        if node.model and (match := _LOOT.fullmatch(node.name.lower())):
            container = by_name.get(f"d_{match[1]}") or by_name.get(f"d_{match[1][:-2]}")
            if container:
                node.role, node.container, node.blocks = "loot", container.entry, False


def _role(node: Node, name: str) -> tuple[Role, str | None]:
    if node.model:
        return "prop", None
    if spawn := _SPAWN.fullmatch(name):
        return "spawn", spawn[1] and spawn[1].upper()
    return "effect" if node.effect else "marker", None


def _volume(name: str) -> Volume | None:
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
