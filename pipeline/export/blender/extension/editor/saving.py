"""This module saves a scene as a stage's GLB.

It reads Blender's data directly, as Blender's exporter is much slower.
"""

from collections.abc import Iterator
from typing import Any

import bpy

from .....io.glb.writing import GlbWriter
from ..source import Json
from ..words import UserError, translated
from . import meshes, palette
from .surfaces import Surfaces

_EXTRAS = ("entry", "name", "properties", "scroll", "is_mesh", "waypoint")


def as_glb(scene: Any, name: str) -> tuple[bytes, list[str]]:
    """Returns the GLB, and warnings about anything that the GLB cannot hold."""
    writer = GlbWriter()
    surfaces = Surfaces(writer)
    for original, shown, matrix, extras in _objects(scene):
        position, rotation, scale = matrix.decompose()
        mesh = meshes.of(shown, rotation.to_matrix().transposed() @ matrix.to_3x3(), surfaces)
        pose = (
            (position.x, position.z, -position.y),
            (rotation.x, rotation.z, -rotation.y, rotation.w),
            (1, 1, 1) if mesh else (scale.x, scale.z, scale.y),
        )
        writer.add_node(original.name, pose, extras | ({"is_mesh": True} if mesh else {}), mesh)
    title = scene.meteor_stage.title
    return writer.finish(name, {"title": title} if title else {}), surfaces.warnings


def _objects(scene: Any) -> Iterator[tuple[Any, Any, Any, Json]]:
    """Yields each object with its form after modifiers, its matrix and its extras. Hidden objects are yielded too."""
    view_layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    with bpy.context.temp_override(scene=scene, view_layer=view_layer):
        graph = bpy.context.evaluated_depsgraph_get()
    parents = {item.parent for item in scene.objects}
    for item in sorted(filter(_is_saved, scene.objects), key=lambda item: item.name):
        shown, extras = item.evaluated_get(graph), _extras_of(item)
        if not shown.is_evaluated and (item.modifiers or _makes_instances(item)):
            message = (
                "{name} is switched off in the view layer, so its shape is not known. Switch it on, and save again."
            )
            raise UserError(translated(message, name=item.name))
        if item.type == "MESH" or (
            item.type == "EMPTY" and (extras or not (item in parents or _makes_instances(item)))
        ):
            yield item, shown, shown.matrix_world if shown.is_evaluated else _world_matrix(item), extras
    # Curves and texts are instances too.
    for instance in graph.object_instances:
        if instance.is_instance and instance.object.type == "MESH":
            maker, original = instance.parent.original, instance.object.original
            if _is_saved(maker) and not palette.is_preview(maker.instance_collection):
                extras = {"properties": _extras_of(original).get("properties", {})}
                yield original, instance.object, instance.matrix_world, extras


def _is_saved(item: Any) -> bool:
    """Leaves out previews, and new objects that renders hide. Such an object is a tool, like a Boolean's cutter."""
    return "preview" not in item and ("entry" in item or not item.hide_render)


def _makes_instances(item: Any) -> bool:
    has_collection = item.instance_collection and not palette.is_preview(item.instance_collection)
    return bool(has_collection) or item.type in ("CURVE", "SURFACE", "FONT", "META")


def _world_matrix(item: Any) -> Any:
    """Returns an object's world matrix, which Blender does not compute for an object that is switched off."""
    outer = _world_matrix(item.parent) @ item.matrix_parent_inverse if item.parent else None
    return outer @ item.matrix_basis if outer else item.matrix_basis


def _extras_of(item: Any) -> Json:
    def plain(value: Any) -> Any:
        return value.to_dict() if hasattr(value, "to_dict") else value.to_list() if hasattr(value, "to_list") else value

    return {key: plain(item[key]) for key in _EXTRAS if key in item}
