"""This module reads a stage's GLB into the same `Contents` that the GMB, DES and WP readers give."""

from collections.abc import Iterator
from math import atan2, cos, dist, sin

from pipeline.findings import Finding
from pipeline.games.meteor import axes, entries
from pipeline.games.meteor.contents import Contents
from pipeline.games.meteor.formats import des, wp
from pipeline.games.meteor.formats.mesh import MeshFile
from pipeline.games.meteor.glb import extras, meshes, naming, objects
from pipeline.games.meteor.glb.extras import METRES_PER_UNIT, SceneExtras
from pipeline.games.meteor.glb.materials import Materials
from pipeline.games.meteor.glb.objects import Object
from pipeline.games.meteor.patterns import SPAWN
from pipeline.io.glb import primitives
from pipeline.io.glb.reading import Glb
from pipeline.phrases import NOTHING, Phrase, listed, phrase

_SCALE_TOLERANCE = 1e-3


def read(data: bytes, file: str, stage: str) -> Contents:
    glb = Glb(data, file)
    scene = glb.item(glb.json.scenes, glb.json.scene, "scenes")
    every = objects.read(glb, scene)
    naming.restore_names(every)
    with_meshes: list[Object] = []
    dummies: list[Object] = []
    for it in sorted(every, key=lambda it: (it.extras.entry is None, it.extras.entry or 0, it.name != it.extras.name)):
        if not it.extras.waypoint:
            (with_meshes if _is_mesh(it) else dummies).append(it)

    parts = meshes.parts_of(glb, with_meshes)
    drawn = [part for part in parts if primitives.has_triangles(part[1])]
    materials = Materials(glb, stage, (primitive.material for _, primitive in drawn))
    made = meshes.read(glb, with_meshes, drawn, materials.paints)
    described = des.Description(len(with_meshes), len(with_meshes + dummies), list(map(_entry, with_meshes + dummies)))
    props = [entry for entry in described.entries[len(with_meshes) :] if entry.custom.get("model")]
    findings = list(naming.number_containers(stage, props, file))
    unseen = {it.name for it in described.entries[: len(with_meshes)] if entries.is_unseen_mesh(it)}
    findings += _differences(glb, with_meshes, dummies, parts, [name for name in made.shaded if name not in unseen])
    return Contents(
        MeshFile(list(materials.textures), materials.shaders, made.objects),
        described,
        _waypoints([it for it in every if it.extras.waypoint]),
        findings,
        materials.images,
        extras.read(scene.extras, SceneExtras, stage, file).title,
    )


def _keys(it: Object) -> dict[str, str]:
    return _keys_by_name(it) | {key.lower(): str(value) for key, value in it.extras.properties.items()}


def _keys_by_name(it: Object) -> dict[str, str]:
    """Returns the keys that a new object gets from its name. An object from a DES already has all its keys."""
    return naming.keys_by_name(it.name, it.node.mesh is not None) if it.extras.entry is None else {}


def _is_named_spawn(it: Object) -> bool:
    return bool(SPAWN.fullmatch(_keys_by_name(it).get("name", "").lower()))


def _is_mesh(it: Object) -> bool:
    """Some programs have no empty objects, so a spawn may be any shape."""
    return it.extras.is_mesh or (it.node.mesh is not None and not _is_named_spawn(it))


def _position(it: Object) -> list[float]:
    return [metres / METRES_PER_UNIT for metres in axes.to_game(*it.pose.position)]


def _entry(it: Object) -> des.Entry:
    x, y, z, w = it.pose.rotation
    rotation = [w, *axes.to_game(x, y, z)]
    if _is_named_spawn(it):  # A program with Z up tips all its objects over, and a fighter must stand upright.
        half_turn = atan2(-it.matrix[2, 0], it.matrix[0, 0]) / 2
        rotation = [cos(half_turn), 0, 0, sin(half_turn)]
    scroll = it.extras.scroll if any(it.extras.scroll or ()) else None
    return des.Entry(it.name, None, _position(it), rotation, scroll, _keys(it))


def _waypoints(found: list[Object]) -> list[wp.Point]:
    """Returns the waypoints, without links to deleted ones. Copies go last, since scripts name waypoints by index."""
    originals: dict[int, Object] = {}
    own = {it.index: it.extras.waypoint for it in found if it.extras.waypoint}
    for it in sorted(found, key=lambda it: (own[it.index].number, len(it.name), it.name)):
        originals.setdefault(own[it.index].number, it)
    places = {number: place for place, number in enumerate(originals)}
    ordered = [*originals.values(), *(it for it in found if originals[own[it.index].number] is not it)]
    points = [wp.Point(_position(it), own[it.index].size) for it in ordered]
    for it, point in zip(ordered, points, strict=True):
        for link in (link for link in own[it.index].links if link.to in places):
            target = places[link.to]
            point.links.append(wp.Link(target, link.kind, dist(point.position, points[target].position), 0))
    return points


def _differences(
    glb: Glb, with_meshes: list[Object], dummies: list[Object], parts: list[meshes.Part], shaded: list[str]
) -> Iterator[Finding]:
    """Yields a warning for each way in which the stage will differ from the GLB."""

    def warning(code: str, message: Phrase, remedy: Phrase) -> Finding:
        return Finding("warning", code, glb.file, None, message, NOTHING, remedy)

    if names := listed(shaded):
        message = phrase(
            "These objects have no vertex colours, so a fixed sun and sky shade them: {names}.", names=names
        )
        yield warning("simple-shading", message, phrase("For real light, bake it into their vertex colours."))
    scaled = (it for it in dummies if max(abs(factor - 1) for factor in it.pose.scale) > _SCALE_TOLERANCE)
    if names := listed(it.name for it in scaled if _keys(it).keys() & {"model", "effect"}):
        message = phrase(
            "The game cannot scale or mirror a prop or an effect, so these keep their own size: {names}.", names=names
        )
        yield warning("scaled-prop", message, phrase("Set their scale to 1."))
    without_faces = (with_meshes[number].name for number, part in parts if not primitives.has_triangles(part))
    if names := listed(dict.fromkeys(without_faces)):
        message = phrase(
            "The game draws only faces, so the points and lines of these objects are left out: {names}.", names=names
        )
        yield warning("points-or-lines", message, phrase("Give them faces, or delete them."))
    animated = {channel.target.node for clip in glb.json.animations for channel in clip.channels}
    moving = [node.name or f"Object{index}" for index, node in enumerate(glb.json.nodes) if index in animated]
    moving += (with_meshes[n].name for n, part in parts if part.targets or with_meshes[n].node.skin is not None)
    if names := listed(dict.fromkeys(moving)):
        message = phrase(
            "A stage has no animation, bones or shape keys, so these objects stay at rest: {names}.", names=names
        )
        yield warning("stays-at-rest", message, phrase("Apply the pose that you want, or place a model that moves."))
