"""The rules of a playable Meteor level, for `doit check`."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from pipeline.findings import Finding
from pipeline.games.base import Inspection
from pipeline.games.meteor.formats import wp
from pipeline.io import text
from pipeline.scene.nodes import Node
from pipeline.scene.passes.start import at_start
from pipeline.scene.spatial import Space
from pipeline.scene.tree import Scene

_SUNK_UNITS = 37
"""A spawn this far under a floor still stands on it: a fighter's height."""


def check_level(inspection: Inspection) -> list[Finding]:
    whole, stage, findings = inspection.scene, inspection.scene.root.asset, []
    spawns = [node for node in stage.nodes if node.role == "spawn"]
    for mode in inspection.level.modes:
        if not any(spawn.rules.is_for(mode) for spawn in spawns):
            message = f"Level {inspection.level.id} offers {mode}, but has no spawn point in that mode."
            remedy = 'Add a dummy with name="user01", or add the mode to the ticket of one.'
            findings.append(Finding("error", "no-spawns", stage.placed_in, 1, message, "Nobody can enter.", remedy))
    used = [spawn for spawn in spawns if any(map(spawn.rules.is_for, inspection.level.modes))]
    findings += [*_outside(whole, used), *_far_away(whole)]
    # Some spawns stand on props, which come and go with the mode.
    in_the_air = _without_floor(
        whole.with_instances([replace(it, model=None) for it in whole.root.instances]), used, inspection.options.scale
    )
    for name in whole.modes:
        scene = at_start(replace(whole, mode=name))
        for spawn in _without_floor(
            scene, [spawn for spawn in in_the_air if spawn.rules.is_for(name)], inspection.options.scale
        ):
            in_the_air.remove(spawn)
            message = f"The spawn {spawn.name} has no floor below it in {name}."
            words = message, "The player falls for ever.", "Move it over something that blocks."
            findings.append(Finding("error", "spawn-no-floor", stage.placed_in, spawn.origin.line, *words))
    if waypoints := inspection.files.parts.get("wp"):
        content = text.decode(inspection.read(waypoints), waypoints.label, inspection.options.encoding)
        findings += _links(content, waypoints.label)
    return findings


def _far_away(level: Scene) -> Iterator[Finding]:
    """Further outside the level's bounds than half their longest side."""
    if box := level.bounds:
        margin = np.ptp(box, axis=0).max() / 2
        for node in (node for node in level.root.nodes if node.places.model):
            if (np.abs(np.clip(node.pose.position, *box) - node.pose.position) > margin).any():
                words = f"{node.name} is far outside the level.", "No player can reach it.", "Check its Position."
                yield Finding(
                    "warning", "prop-outside", level.root.asset.placed_in, node.origin.line, *words, node.label
                )


def _outside(level: Scene, spawns: list[Node]) -> Iterator[Finding]:
    box = level.bounds if any(node.rules.is_bounds and node.primitives for node in level.root.nodes) else None
    for spawn in spawns:
        if box and (np.less(spawn.pose.position, box[0]) | np.greater(spawn.pose.position, box[1])).any():
            message, consequence = f"The spawn {spawn.name} is outside the camerabox.", "The camera cannot follow."
            remedy = "Move it inside, or enlarge the box."
            yield Finding(
                "error", "spawn-outside", level.root.asset.placed_in, spawn.origin.line, message, consequence, remedy
            )


def _without_floor(level: Scene, spawns: list[Node], scale: float) -> list[Node]:
    if not spawns:
        return []
    space, lift = Space(level.blocking_triangles()), np.array([0, _SUNK_UNITS * scale, 0])
    return [spawn for spawn in spawns if space.drop(spawn.pose.position + lift) is None]


def _links(content: str, file: str) -> Iterator[Finding]:
    points = wp.read(content, file)
    for number, point in enumerate(points):
        for link in point.links:
            if not 0 <= link.target < len(points):
                message = f"Waypoint {number} links to {link.target}, but the last one is {len(points) - 1}."
                consequence, remedy = "level.json leaves the link out.", "Correct the target, or remove the link."
                yield Finding("error", "dangling-link", file, link.line, message, consequence, remedy)
