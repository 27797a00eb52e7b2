"""The glTF files that a Godot scene places: one for the stage, and one for the objects of each mode.

Each holds its own collision and triggers, so that level.gd changes the mode by swapping one node.
"""

from msgspec.structs import replace

from pipeline.export.gltf import animation, collision
from pipeline.export.gltf.document import Document, Json, inert
from pipeline.export.gltf.writer import write_level
from pipeline.scene.animation import Motion
from pipeline.scene.tree import Copy, Instance, Scene

_WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}


def write_stage(document: Document, level: Scene, scale: float) -> None:
    _write(document, level, [it for it in level.root.instances if it.node.role == "static"], scale)


def write_objects(document: Document, level: Scene, scale: float) -> None:
    stage = level.root
    placed = _write(document, level, [it for it in stage.instances if it.node.role != "static"], scale)
    for instance in stage.instances:
        node = instance.node
        for trigger in (trigger for trigger in instance.triggers if trigger.box):
            if trigger.volume:
                extras = {"entry": node.entry, "name": node.name, "volume": trigger.volume, "bounds": trigger.box}
                document.attach(document.add_node(f"{node.label}-volume", stage.pose_of(instance), extras)[0])
            else:
                document.lists["nodes"][placed[node.entry]]["extras"]["bounds"] = trigger.box
        if instance.model:
            _add_triggers(document, node.label, instance.model, placed[node.entry])


def _write(document: Document, level: Scene, instances: list[Instance], scale: float) -> dict[int, int]:
    """Returns the document's node for each entry."""
    part = replace(level, root=level.root.keeping(instances))
    write_level(document, part, buffers={})
    extras = (node.get("extras", {}) for node in document.lists["nodes"])
    placed = {own["entry"]: index for index, own in enumerate(extras) if "role" in own and "entry" in own}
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


def _add_triggers(document: Document, prop: str, model: Copy, index: int) -> None:
    """A part that hurts, drawn or not, has a box which moves with that part."""
    model, targets = model.keeping([it for it in model.instances if it.triggers]), {}
    for instance in model.instances:
        part = instance.node
        extras: Json = {"part": part.entry, "name": part.name}
        for trigger in instance.triggers:
            extras |= {"volume": trigger.volume, "bounds": trigger.box}
        name = document.names["volumes"].claim(f"{prop}-{part.label}-volume")
        targets[part.entry], _ = document.add_node(inert(name), part.pose, extras)
    for part in model.nodes:
        document.attach(targets[part.entry], index if part.parent is None else targets[part.parent])
    if model.asset.animation and (playing := model.playing) and targets:
        store, motion = animation.KeyStore(document), Motion(model.asset.animation, model.nodes)
        tracks = [(track, store.add(track.times, track.values)) for track in motion.tracks(playing)]
        animation.add_clip(document, f"{prop}-volumes{'-loop' * playing.loops}", tracks, targets, {})
