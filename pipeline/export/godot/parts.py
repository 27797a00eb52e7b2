"""The glTF files that a Godot scene places: one for the stage, and one for the objects of each mode.

Each holds its own collision and triggers, so that level.gd changes the mode by swapping one node.
"""

from copy import copy

from msgspec.structs import replace

from pipeline.export.gltf import animation, collision
from pipeline.export.gltf.document import Document, Json, inert
from pipeline.export.gltf.writer import write_level
from pipeline.scene import transforms
from pipeline.scene.animation import Motion
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node

_WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}


def write_stage(document: Document, level: LevelScene, scale: float) -> None:
    _write(document, level, [node for node in level.nodes if node.role == "static"], scale)


def write_objects(document: Document, level: LevelScene, scale: float) -> None:
    placements = [node for node in level.nodes if node.role != "static"]
    placed = _write(document, level, placements, scale)
    for node in placements:
        if node.state and node.state.active:
            _add_triggers(document, level, node, placed[node.entry])
    for node in level.nodes:
        if trigger := level.trigger_of(node):
            extras = {"entry": node.entry, "name": node.name, "volume": trigger[0], "bounds": trigger[1]}
            document.attach(document.add_node(f"{node.label}-volume", node.pose, extras)[0])


def _write(document: Document, level: LevelScene, nodes: list[Node], scale: float) -> dict[int, int]:
    """Returns the document's node for each entry."""
    part = copy(level)
    part.nodes = nodes
    write_level(document, part, buffers={})
    extras = (node.get("extras", {}) for node in document.lists["nodes"])
    placed = {own["entry"]: index for index, own in enumerate(extras) if "role" in own}
    _keep_only_nodes_animated(document)
    for material in document.lists["materials"]:
        _move_texture_to_extras(document, material)
    for primitive in (primitive for mesh in document.lists["meshes"] for primitive in mesh["primitives"]):
        primitive["attributes"] = _with_colours_as_uvs(document, primitive["attributes"])
    first_body = len(document.lists["nodes"])
    collision.write(document, part, scale)
    for body in document.lists["nodes"][first_body:]:  # Godot takes the suffix off, and the object has that name.
        body["name"] = body["name"].removesuffix("-colonly") + "-body-colonly"
    return placed


def _keep_only_nodes_animated(document: Document) -> None:
    """level.gd changes the materials by their extras."""
    lists = document.lists
    for clip in lists["animations"]:
        clip["channels"] = [channel for channel in clip["channels"] if "node" in channel["target"]]
        for target in (channel["target"] for channel in clip["channels"]):
            if target["path"] == "scale":  # Godot keeps a matrix, in which a scale of 0 would destroy the rotation.
                lists["nodes"][target["node"]].pop("scale", None)
    lists["animations"] = [clip for clip in lists["animations"] if clip["channels"]]
    document.extensions -= {"KHR_animation_pointer", "KHR_texture_transform"}


def _move_texture_to_extras(document: Document, material: Json) -> None:
    """The editor would compress an image that one of its own materials uses, and lose some of its quality."""
    material.pop("emissiveTexture", None)
    if info := material["pbrMetallicRoughness"].pop("baseColorTexture", None):
        texture = document.lists["textures"][info["index"]]
        material["extras"] |= {
            "texture": {"index": info["index"], "uri": document.lists["images"][texture["source"]]["uri"]},
            "wrap": _WRAPS[document.lists["samplers"][texture["sampler"]]["wrapS"]],
        }


def _with_colours_as_uvs(document: Document, attributes: Json) -> Json:
    """Godot drops COLOR_1, and cuts COLOR_0 to 8 bits, which band in the dark. These two UV sets become CUSTOM0."""
    colours = document.lists["accessors"][attributes["COLOR_1" if "COLOR_1" in attributes else "COLOR_0"]]
    red_green, blue_alpha = (
        document.add("accessors", replace(colours, type="VEC2", byte_offset=colours.byte_offset + skipped))
        for skipped in (0, 4)
    )
    # glTF allows no gap in the numbers.
    return attributes | {"TEXCOORD_1": attributes["TEXCOORD_0"], "TEXCOORD_2": red_green, "TEXCOORD_3": blue_alpha}


def _add_triggers(document: Document, level: LevelScene, prop: Node, index: int) -> None:
    """A pickup has one box. A part that hurts, drawn or not, has a box which moves with that part."""
    if not (prop.state and (model := level.model_of(prop))):
        return
    if prop.state.pickup and (box := level.local_box(prop)):
        document.lists["nodes"][index]["extras"]["bounds"] = box
    volumes = {part.entry: volume for part, volume in model.volumes(prop.state.damage)}
    parts, targets = model.with_ancestors([model.by_entry[entry] for entry in volumes]), {}
    for part in parts:
        extras: Json = {"part": part.entry, "name": part.name}
        if volume := volumes.get(part.entry):
            extras |= {"volume": volume, "bounds": transforms.local_box(part.primitives)}
        name = document.names["volumes"].claim(f"{prop.label}-{part.label}-volume")
        targets[part.entry], _ = document.add_node(inert(name), part.pose, extras)
    for part in parts:
        document.attach(targets[part.entry], index if part.parent is None else targets[part.parent])
    if model.animation and (playing := level.playing(prop)):
        store = animation.KeyStore(document)
        tracks = [(t, store.add(t.times, t.values)) for t in Motion(model.animation, parts).tracks(playing)]
        animation.add_clip(document, f"{prop.label}-volumes{'-loop' * playing.loops}", tracks, targets, {})
