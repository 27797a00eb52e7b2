"""The rules of a playable Meteor level, for `doit check`."""

from collections.abc import Iterator

import numpy as np

from pipeline import images, text
from pipeline.catalogue import AssetFiles, ReadOptions
from pipeline.findings import BuildError, Finding
from pipeline.games.base import Inspection
from pipeline.games.meteor import modes
from pipeline.games.meteor.assets import Parts
from pipeline.games.meteor.formats import des, wp
from pipeline.games.meteor.textures import Search
from pipeline.level import Arrangement
from pipeline.look import Look
from pipeline.materials import TextureUse
from pipeline.scene import Asset, Node
from pipeline.sources import Read, Source
from pipeline.spatial import Space

_SUNK_UNITS = 37
"""A spawn this far under a floor still stands on it: a fighter's height."""


def check_asset(files: AssetFiles, asset: Asset, search: Search, read: Read, options: ReadOptions) -> list[Finding]:
    findings = list(_hidden_textures(asset, search, read))
    if "des" in files.parts:
        parts = Parts(files, read, options)
        described = des.read(*parts.text("des"))
        findings += _disagreements(files, described, [mesh.name for mesh in parts.meshes().objects])
        findings += _tickets(described, parts.label("des"))
    return findings


def check_level(inspection: Inspection, waypoints: Source | None, options: ReadOptions) -> list[Finding]:
    stage = inspection.stage
    models = {node.model: model for node in stage.nodes if node.model and (model := inspection.model(node.model))}
    findings, judged = [], set()
    for mode in inspection.level.modes:
        level = Arrangement(stage, models, Look(mode))
        spawns = [node for node in level.nodes if node.role == "spawn"]
        if not spawns:
            message = f"Level {inspection.level.id} offers {mode}, but has no spawn point in that mode."
            remedy = 'Add a dummy with name="user01", or add the mode to the ticket of one.'
            findings.append(Finding("error", "no-spawns", stage.placed_in, 1, message, "Nobody can enter.", remedy))
        for finding in _spawns(level, spawns, options.scale):
            if (finding.code, finding.line) not in judged:
                judged.add((finding.code, finding.line))
                findings.append(finding)
    if waypoints:
        findings += _links(text.decode(inspection.read(waypoints), waypoints.label, options.encoding), waypoints.label)
    return findings


def _disagreements(files: AssetFiles, described: des.Description, objects: list[str]) -> Iterator[Finding]:
    file, entries = files.parts["des"].label, described.entries[: described.mesh_count]
    remedy = "Export both files from one scene."
    if len(entries) != len(objects):
        # Stock weapons have spare entries, and draw well with them.
        harmless = files.kind == "model" and len(entries) > len(objects)
        message = f"It describes {len(entries)} meshes, but {files.main.label} holds {len(objects)}."
        consequence = "The spare entries are empty." if harmless else "Meshes may get another's pivot and keys."
        yield Finding("warning" if harmless else "error", "des-mismatch", file, 1, message, consequence, remedy)
    elif files.kind == "stage":  # In most fan models the names differ, and no harm comes of it.
        pairs = [
            (entry, name) for entry, name in zip(entries, objects, strict=True) if entry.name.lower() != name.lower()
        ]
        if pairs:
            entry, name = pairs[0]
            message = f'"{entry.name}" stands where {files.main.label} has "{name}"; {len(pairs)} names differ in all.'
            consequence = "They are paired by position, so a mesh may get another's pivot and keys."
            yield Finding("warning", "des-mismatch", file, entry.line, message, consequence, remedy)


def _tickets(described: des.Description, file: str) -> Iterator[Finding]:
    valid = {str(number).lstrip("0") for number in range(len(modes.MODES) + 1)}
    for entry in described.entries:
        for word in modes.ticket_words(entry.custom.get("ticket", "")):
            if word.lstrip("0") not in valid:
                message = f'{entry.name} has the ticket "{word}", which is no mode.'
                consequence, remedy = "It is absent from the mode that was meant.", "Use numbers from 0 to 6."
                yield Finding("error", "bad-ticket", file, entry.key_lines["ticket"], message, consequence, remedy)


def _spawns(level: Arrangement, spawns: list[Node], scale: float) -> Iterator[Finding]:
    space, box, file = Space(level.blocking_triangles()), level.stated_bounds(), level.stage.placed_in
    for spawn in spawns:
        position = np.array(spawn.pose.position)
        if box and ((position < box[0]) | (position > box[1])).any():
            message, consequence = f"The spawn {spawn.name} is outside the camerabox.", "The camera cannot follow."
            remedy = "Move it inside, or enlarge the box."
            yield Finding("error", "spawn-outside", file, spawn.line, message, consequence, remedy)
        if space.drop(position + np.array([0, _SUNK_UNITS * scale, 0])) is None:
            message = f"The spawn {spawn.name} has no floor below it in {level.look.mode}."
            consequence, remedy = "The player falls for ever.", "Move it over something that blocks."
            yield Finding("error", "spawn-no-floor", file, spawn.line, message, consequence, remedy)


def _links(content: str, file: str) -> Iterator[Finding]:
    points = wp.read(content, file)
    for number, point in enumerate(points):
        for link in point.links:
            if not 0 <= link.target < len(points):
                message = f"Waypoint {number} links to {link.target}, but the last one is {len(points) - 1}."
                consequence, remedy = "level.json leaves the link out.", "Correct the target, or remove the link."
                yield Finding("error", "dangling-link", file, link.line, message, consequence, remedy)


def _hidden_textures(asset: Asset, search: Search, read: Read) -> Iterator[Finding]:
    for name in _image_names(asset, search):
        found = [source for _, source in search.candidates(name)]
        packed = next((source for source in found if source.entry), None)
        if packed and not found[0].entry and not _same_picture(found[0], packed, read):
            message = f"It hides {packed.label}, which looks different."
            consequence, remedy = "The loose file is the one converted.", "Delete it unless you meant that."
            yield Finding("warning", "hidden-texture", found[0].label, None, message, consequence, remedy)


def _image_names(asset: Asset, search: Search) -> list[str]:
    names = set()
    for material, _ in asset.summary().surfaces:
        use = material.use(atlas=False) or TextureUse("")
        for picture in filter(None, search.texture(use).frames):
            names |= {use.name, picture.name} | ({picture.name.rpartition(".")[0] + ".bmp"} if picture.mask else set())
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
