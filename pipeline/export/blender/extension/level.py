"""This module imports one file: it puts the objects in their collections, and sets up the scene."""

import json
from math import pi
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Quaternion, Vector

from . import motion
from .graph import z_up
from .materials import Materials
from .source import Gltf, Json, move, read_beside, reading

_LEVEL_FILES = ("level.gltf", "collision.gltf", "level.json")
EYE_HEIGHT = 1.65
"""This height, in metres, is used for a file that has no level.json."""
_NEAREST, _FARTHEST = 1 / 16, 4000
"""These clipping distances are in eye heights."""
_SECONDS = 60
_LAYERS = 128
"""Cycles looks through this many blended or culled faces."""


class Level:
    """This class reads the files beside a level.gltf."""

    def __init__(self, folder: Path) -> None:
        self.collision, path = Gltf(folder / "collision.gltf"), folder / "level.json"
        with reading(path):
            manifest = json.loads(path.read_bytes())
            self.name: str = manifest["name"]
            self.eye_height: float = manifest["eye_height"]
            self.sky = [read_beside(path, face) for face in manifest["sky"]["faces"]] if manifest["sky"] else []
            mode = manifest["mode"]
            self.volumes = [item for item in manifest["volumes"] if item["box"] and mode in (None, *item["modes"])]


def load(context: Any, path: Path, exact: bool) -> None:
    """Imports the whole level if `path` is any of a level's three files. Any other file is imported alone."""
    is_level = path.name in _LEVEL_FILES
    gltf = Gltf(path.with_name("level.gltf") if is_level else path)
    level = Level(path.parent) if is_level else None
    scene, materials = context.scene, Materials(gltf, exact)

    # Clips start with the scene.
    scene.frame_start, scene.frame_end = 0, max(scene.frame_end, _SECONDS * scene.render.fps)
    collection = _add_collection(level.name if level else path.stem, scene.collection)
    objects = import_with_materials(gltf, materials, collection)
    motion.animate(objects, collection)

    spawns = [item for item in objects if item.get("role") == "spawn"]
    eye_height = level.eye_height if level else EYE_HEIGHT
    if not scene.camera or scene.camera.type != "CAMERA":
        _add_camera(scene, spawns, eye_height)
    if level:
        _add_unseen(context, level, objects, spawns, collection)
    if level and level.sky:
        scene.world = bpy.data.worlds.new("Sky")
        if not scene.world.node_tree:  # Before Blender 5.
            scene.world.use_nodes = True
        materials.fill_sky(scene.world, level.sky)
    set_up_view(scene, eye_height, exact)


def import_with_materials(gltf: Gltf, materials: Materials, collection: Any) -> list[Any]:
    objects = gltf.import_into(collection)
    for mesh in {item.data for item in objects if item.type == "MESH"}:
        materials.prepare(mesh)
    users = {slot.material: item for item in objects for slot in item.material_slots if slot.material}
    for material, user in users.items():
        materials.fill(material, _period(user) or gltf.json["scenes"][0].get("extras", {}).get("duration", 0))
    return objects


def _period(item: Any) -> float:
    """Returns the duration of the effect that an object is in, or 0 if the object is in no effect."""
    return float(item.parent.get("effect_duration") or _period(item.parent)) if item.parent else 0


def _add_collection(name: str, parent: Any) -> Any:
    collection = bpy.data.collections.new(name)
    parent.children.link(collection)
    return collection


def _add_unseen(context: Any, level: Level, objects: list[Any], spawns: list[Any], parent: Any) -> None:
    """Adds what a player never sees. Each collider and volume moves with the object or part that it belongs to."""
    owners = {item["entry"]: item for item in objects if "role" in item and "entry" in item}
    collision, volumes, places = (_add_collection(name, parent) for name in ("Collision", "Volumes", "Spawns"))
    for body in level.collision.import_into(collision):
        body.display_type = "WIRE"
        _follow(body, owners.get(body.get("entry")))
    for volume in level.volumes:
        if "parts" in volume:
            parts = {item["part"]: item for item in _parts_of(owners[volume["entry"]])}
            for part in volume["parts"]:
                _add_box(volumes, volume, part["box"], Matrix()).parent = parts[part["part"]]
        else:
            *axis, w = volume["rotation"]
            pose = Matrix.LocRotScale(volume["position"], Quaternion((w, *axis)), volume["scale"])
            _follow(_add_box(volumes, volume, volume["box"], pose), owners.get(volume["entry"]))
    for spawn in spawns:
        spawn.empty_display_type = "ARROWS"
        move(spawn, places)
    bpy.ops.object.select_all(action="DESELECT")
    for layer in context.view_layer.layer_collection.children[parent.name].children:
        layer.hide_viewport = layer.collection.hide_render = True


def _parts_of(item: Any) -> list[Any]:
    """Returns the parts of a placed model, without those of the models that its effects place."""
    return [part for child in item.children if "part" in child for part in (child, *_parts_of(child))]


def _follow(item: Any, owner: Any) -> None:
    if not owner or "follows_camera" in owner:
        return
    if "billboard" in owner:  # A billboard turns, but its collider must not.
        item.constraints.new("COPY_LOCATION").target = owner
    else:
        item.parent, item.matrix_parent_inverse = owner, _matrix_at_rest(owner).inverted_safe()


def _matrix_at_rest(item: Any) -> Any:
    return _matrix_at_rest(item.parent) @ item.matrix_basis if item.parent else item.matrix_basis


def _add_box(collection: Any, volume: Json, corners: Json, pose: Any) -> Any:
    box = bpy.data.objects.new(volume["name"], None)
    collection.objects.link(box)
    box.empty_display_type = "CUBE"
    for key in ("entry", "kind", "damage", "team"):
        if volume[key] is not None:
            box[key] = volume[key]
    low, high = Vector(corners["min"]), Vector(corners["max"])
    box.matrix_basis = (
        Matrix.Rotation(pi / 2, 4, "X") @ pose @ Matrix.LocRotScale((low + high) / 2, None, (high - low) / 2)
    )
    return box


def _add_camera(scene: Any, spawns: list[Any], eye_height: float) -> None:
    """Adds a camera for billboards to face. It stands on the first spawn's ground, or else in front of the origin."""
    camera = scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    feet = spawns[0].location if spawns else Vector(z_up((0, 0, 3 * eye_height)))
    if spawns and (ground := spawns[0].get("ground")):
        feet = Vector(z_up(ground))
    ahead = spawns[0].rotation_quaternion @ Vector(z_up((0, 0, 1))) if spawns else -feet
    camera.location, camera.data.lens = feet + Vector((0, 0, eye_height)), 20
    camera.rotation_euler = ahead.to_track_quat("-Z", "Y").to_euler()


def set_up_view(scene: Any, eye_height: float, exact: bool) -> None:
    scene.view_settings.view_transform = "Raw" if exact else "Standard"
    if hasattr(scene, "cycles"):  # Cycles can be switched off.
        scene.cycles.transparent_max_bounces = max(scene.cycles.transparent_max_bounces, _LAYERS)
    areas = (area for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D")
    viewports = [area.spaces.active for area in areas]
    for view in (scene.camera.data, *viewports) if scene.camera else viewports:
        view.clip_start, view.clip_end = eye_height * _NEAREST, max(view.clip_end, eye_height * _FARTHEST)
    for viewport in viewports:
        viewport.shading.type, viewport.shading.use_scene_world = "MATERIAL", bool(scene.world)
    scene.frame_set(0)
