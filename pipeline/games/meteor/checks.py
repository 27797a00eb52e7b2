"""A playable Meteor level follows these rules. `doit check` reports each rule that a level breaks."""

from collections.abc import Iterator

import numpy as np

from pipeline.findings import Finding
from pipeline.games.base import Inspection
from pipeline.games.meteor.formats import wp
from pipeline.io import text
from pipeline.phrases import phrase
from pipeline.scene.nodes import Node
from pipeline.scene.tree import Scene


def check_level(inspection: Inspection) -> list[Finding]:
    whole, stage, findings = inspection.scene, inspection.scene.root.asset, []
    spawns = [node for node in stage.nodes if node.role == "spawn"]
    for mode in inspection.level.modes:
        if not any(spawn.rules.is_for(mode) for spawn in spawns):
            message = phrase(
                "Level {id} offers {mode}, but has no spawn point in that mode.", id=inspection.level.id, mode=mode
            )
            line: int | None
            line, remedy = 1, phrase('Add a dummy with name="user01", or add the mode to the ticket of one.')
            if "glb" in inspection.files.parts:
                line, remedy = (
                    None,
                    phrase("Add an empty object called D_user01, or add the mode to one of the spawns."),
                )
            findings.append(
                Finding("error", "no-spawns", stage.placed_in, line, message, phrase("Nobody can enter."), remedy)
            )
    used = [spawn for spawn in spawns if any(map(spawn.rules.is_for, inspection.level.modes))]
    findings += [*_outside(whole, used), *_far_away(whole)]
    findings += _without_floor(whole)
    if waypoints := inspection.files.parts.get("wp"):
        content = text.decode(inspection.read(waypoints), waypoints.label, inspection.options.encoding)
        findings += _links(content, waypoints.label)
    return findings


def _far_away(level: Scene) -> Iterator[Finding]:
    """Warns of each prop that is outside the level's bounds by more than half of their longest side."""
    if box := level.bounds:
        margin = np.ptp(box, axis=0).max() / 2
        for node in (node for node in level.root.nodes if node.places.model):
            if (np.abs(np.clip(node.pose.position, *box) - node.pose.position) > margin).any():
                words = (
                    phrase("{node} is far outside the level.", node=node.name),
                    phrase("No player can reach it."),
                    phrase("Check its Position."),
                )
                yield Finding(
                    "warning", "prop-outside", level.root.asset.placed_in, node.origin.line, *words, node.label
                )


def _outside(level: Scene, spawns: list[Node]) -> Iterator[Finding]:
    box = level.bounds if any(node.rules.is_bounds and node.primitives for node in level.root.nodes) else None
    for spawn in spawns:
        if box and (np.less(spawn.pose.position, box[0]) | np.greater(spawn.pose.position, box[1])).any():
            message, consequence = (
                phrase("The spawn {spawn} is outside the camerabox.", spawn=spawn.name),
                phrase("The camera cannot follow."),
            )
            remedy = phrase("Move it inside, or enlarge the box.")
            yield Finding(
                "error", "spawn-outside", level.root.asset.placed_in, spawn.origin.line, message, consequence, remedy
            )


def _without_floor(level: Scene) -> Iterator[Finding]:
    for spawn in (it for it in level.root.instances if it.node.role == "spawn" and not it.ground):
        if modes := level.modes if spawn.modes is None else spawn.modes:
            mode = level.mode if level.mode in modes else modes[0]
            message = phrase("The spawn {name} has no floor below it in {mode}.", name=spawn.node.name, mode=mode)
            words = message, phrase("The player falls for ever."), phrase("Move it over something that blocks.")
            yield Finding("error", "spawn-no-floor", level.root.asset.placed_in, spawn.node.origin.line, *words)


def _links(content: str, file: str) -> Iterator[Finding]:
    points = wp.read(content, file)
    for number, point in enumerate(points):
        if (count := len(point.links)) != point.announced_links:
            message = phrase(
                "Waypoint {number} announces {announced} links, but has {count}.",
                number=number,
                announced=point.announced_links,
                count=count,
            )
            words = message, phrase("The game may misread the file."), phrase("Write Link {count}.", count=count)
            yield Finding("warning", "link-count", file, point.links_line, *words)
        for link in point.links:
            if not 0 <= link.target < len(points):
                message = phrase(
                    "Waypoint {number} links to {target}, but the last one is {count}.",
                    number=number,
                    target=link.target,
                    count=len(points) - 1,
                )
                consequence, remedy = (
                    phrase("level.json leaves the link out."),
                    phrase("Correct the target, or remove the link."),
                )
                yield Finding("error", "dangling-link", file, link.line, message, consequence, remedy)
