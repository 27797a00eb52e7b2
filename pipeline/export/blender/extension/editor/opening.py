"""A stage's GLB is opened as a scene of its own, so that nothing else in the .blend is saved into the stage."""

import json
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import bpy

from .....io.glb.writing import container
from ..level import EYE_HEIGHT, set_up_view
from ..source import Json, in_scene_collection, move, reading, split_glb
from ..words import UserError, translated
from . import keys, looks, palette, stage_file


def open_stage(context: Any, path: Path) -> None:
    with reading(path):
        data = path.read_bytes()
        text, binary = split_glb(data)
        document: Json = json.loads(text)
        _require_no_other_file(document, path)
        nodes, title = document.get("nodes", []), _take_title(document)
        models = [str(model) for node in nodes if (model := _extras(node).get("properties", {}).get("model"))]
    earlier, scene = context.window.scene, bpy.data.scenes.new(path.stem)
    context.window.scene, scene.meteor_stage.title = scene, title
    stage_file.attach(scene, path, data)
    offered = palette.of(scene)
    try:
        for model in models:  # An import is slower in a full scene, so the small models go before the stage.
            palette.preview(model, offered)
        _import(container(json.dumps(document).encode(), binary), path)
    except UserError:
        context.window.scene = earlier
        bpy.data.batch_remove([*scene.objects, scene])
        raise
    _arrange(scene, offered, is_flat=not any(node.get("children") for node in nodes))
    set_up_view(scene, EYE_HEIGHT, exact=False)


def _extras(item: Json) -> Json:
    return item["extras"] if isinstance(item.get("extras"), dict) else {}


def _require_no_other_file(document: Json, path: Path) -> None:
    """Refuses a GLB that refers to another file, since Blender's importer would read any file that is named."""
    for item in (*document.get("buffers", ()), *document.get("images", ())):
        if not item.get("uri", "data:").startswith("data:"):
            message = "{path} refers to another file. Export it as one GLB that holds its meshes and images."
            raise UserError(translated(message, path=path))


def _take_title(document: Json) -> str:
    """Returns the title, and removes the scene's extras. Blender would let them set where the stage is saved."""
    scene = document["scenes"][document.get("scene", 0)]
    title, scene["extras"] = _extras(scene).get("title", ""), {}
    return str(title)


def _import(glb: bytes, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, in_scene_collection():
        (copy := Path(folder, "stage.glb")).write_bytes(glb)
        try:
            bpy.ops.import_scene.gltf(filepath=str(copy))
        except RuntimeError as error:
            raise UserError(
                translated("{path} is damaged. Run `meteor-pipeline check` to learn how.", path=path)
            ) from error


def _arrange(scene: Any, offered: palette.Palette | None, is_flat: bool) -> None:
    """Sets how objects look, and sorts them into collections. A GLB that has groups of its own is not sorted."""

    @cache
    def collection_called(name: str) -> Any:
        collection = bpy.data.collections.new(translated(name))
        scene.collection.children.link(collection)
        return collection

    objects = list(scene.objects)
    for item in objects:
        item.select_set(False)
    for material in {slot.material for item in objects for slot in item.material_slots if slot.material}:
        looks.show(material)
    for item in objects:
        keys.show(item, offered)
        if is_flat:
            move(item, collection_called(_kind_of(item)))


def _kind_of(item: Any) -> str:
    own = keys.of(item)
    if item.type == "MESH" or item.get("is_mesh"):
        return "Unseen" if keys.is_unseen(item) else "Scenery"
    if "waypoint" in item:
        return "Waypoints"
    return "Props" if "model" in own else "Placed effects" if "effect" in own else "Spawns and markers"
