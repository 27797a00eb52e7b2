"""The rules of a playable Meteor level, for `doit check`."""

from collections.abc import Iterator

import numpy as np

from pipeline.findings import BuildError, Finding
from pipeline.games.base import Inspection, ReadOptions
from pipeline.games.meteor.formats import wp
from pipeline.games.meteor.textures import Search
from pipeline.io import images, text
from pipeline.io.sources import Read, Source
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node
from pipeline.scene.options import LevelOptions
from pipeline.scene.spatial import Space

_SUNK_UNITS = 37
"""A spawn this far under a floor still stands on it: a fighter's height."""


def check_level(inspection: Inspection, waypoints: Source | None, options: ReadOptions) -> list[Finding]:
    stage = inspection.stage
    models = {node.model: model for node in stage.nodes if node.model and (model := inspection.model(node.model))}
    findings, whole = [], LevelScene(stage, {}, LevelOptions())
    spawns = [node for node in whole.nodes if node.role == "spawn"]
    for mode in inspection.level.modes:
        if not any(spawn.is_in(mode) for spawn in spawns):
            message = f"Level {inspection.level.id} offers {mode}, but has no spawn point in that mode."
            remedy = 'Add a dummy with name="user01", or add the mode to the ticket of one.'
            findings.append(Finding("error", "no-spawns", stage.placed_in, 1, message, "Nobody can enter.", remedy))
    used = [spawn for spawn in spawns if any(map(spawn.is_in, inspection.level.modes))]
    findings += _outside(whole, used)
    # Some spawns stand on props, which come and go with the mode.
    in_the_air = _without_floor(whole, used, options.scale)
    for mode in inspection.level.modes:
        present = [spawn for spawn in in_the_air if spawn.is_in(mode)]
        for spawn in _without_floor(LevelScene(stage, models, LevelOptions(mode)), present, options.scale):
            in_the_air.remove(spawn)
            message = f"The spawn {spawn.name} has no floor below it in {mode}."
            words = message, "The player falls for ever.", "Move it over something that blocks."
            findings.append(Finding("error", "spawn-no-floor", stage.placed_in, spawn.line, *words))
    if waypoints:
        findings += _links(text.decode(inspection.read(waypoints), waypoints.label, options.encoding), waypoints.label)
    return findings


def _outside(level: LevelScene, spawns: list[Node]) -> Iterator[Finding]:
    box = level.stated_bounds()
    for spawn in spawns:
        if box and (np.less(spawn.pose.position, box[0]) | np.greater(spawn.pose.position, box[1])).any():
            message, consequence = f"The spawn {spawn.name} is outside the camerabox.", "The camera cannot follow."
            remedy = "Move it inside, or enlarge the box."
            yield Finding("error", "spawn-outside", level.stage.placed_in, spawn.line, message, consequence, remedy)


def _without_floor(level: LevelScene, spawns: list[Node], scale: float) -> list[Node]:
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


def hidden_textures(asset: Asset, search: Search, read: Read) -> Iterator[Finding]:
    for name in _image_names(asset, search):
        first, *rest = [source for _, source in search.candidates(name)] or [search.asker]
        hidden = (
            search.files.twins.get(first.key, []) if first.entry else [source for source in rest if source.entry][:1]
        )
        for other in hidden:
            if not _same_picture(first, other, read):
                message = f"It hides {other.label}, which looks different."
                consequence, remedy = "This one is converted.", "Delete one of them, unless you meant that."
                yield Finding("warning", "hidden-texture", first.label, None, message, consequence, remedy)


def _image_names(asset: Asset, search: Search) -> list[str]:
    names = set()
    for _, material in asset.summary().surfaces:
        name = material.texture or ""
        for picture in filter(None, search.texture(name, material.needs_alpha).frames):
            names |= {name, picture.name} | ({picture.name.rpartition(".")[0] + ".bmp"} if picture.mask else set())
    return sorted(names)


def _same_picture(one: Source, other: Source, read: Read) -> bool:
    if read(one) == read(other):
        return True
    try:
        first, second = (
            np.asarray(images.decode(read(source), source.label).convert("RGBA")) for source in (one, other)
        )
    except BuildError:
        return False
    return np.array_equal(first, second)
