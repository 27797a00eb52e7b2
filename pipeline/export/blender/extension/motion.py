"""This module moves objects: it sets up clips, billboards, waves and pickups."""

from functools import cache
from math import pi, tau
from typing import Any

import bpy

from .graph import Graph, drive, seconds, z_up

_MOST_REPEATS = 1000
"""Blender repeats a strip at most this many times."""


def animate(objects: list[Any], collection: Any) -> None:
    eye, waves = cache(lambda: _add_eye(collection)), cache(_wave)
    for item in objects:
        _play_clip(item)
        if "pickup" in item:
            _leave_effect_behind(item, collection)
            _spin_and_bob(item, item["pickup"])
        if "follows_camera" in item:
            item.constraints.new("COPY_LOCATION").target = eye()
        if "billboard" in item:
            _face(item, eye())
        # A mesh with many materials is continued in a child, which has no extras.
        wave = (item if "name" in item or not item.parent else item.parent).get("wave")
        if wave and item.type == "MESH":
            settings = z_up(wave["amplitude"]), z_up(wave["gradient"]), wave["frequency"], wave["phase"]
            item.modifiers.new("Wave", "NODES").node_group = waves(*settings)


def _play_clip(item: Any) -> None:
    """Plays an object's clip, if the object has exactly one.

    The importer plays one clip of the whole file, and mutes the rest.
    """
    if item.animation_data and len(tracks := item.animation_data.nla_tracks) == 1:
        item.animation_data.action, tracks[0].mute = None, False
        tracks[0].strips[0].repeat = _MOST_REPEATS if tracks[0].name.endswith("-loop") else 1


def _leave_effect_behind(pickup: Any, collection: Any) -> None:
    """Moves a pickup's effect to an empty beside the pickup, since only the model spins and bobs."""
    if "effect_duration" in pickup:
        holder = bpy.data.objects.new(f"{pickup.name} effect", None)
        collection.objects.link(holder)
        holder.parent, holder.matrix_basis = pickup.parent, pickup.matrix_basis
        for part in (part for part in pickup.children if "effect_part" in part):
            part.parent = holder


def _spin_and_bob(item: Any, pickup: Any) -> None:
    spin, lift, bob, rate = (float(pickup[key]) for key in ("spin", "lift", "bob", "bob_rate"))
    drive(item, "delta_location", f"{lift} + {bob} * sin({rate} * {seconds()})", 2)
    item.delta_rotation_euler = item.rotation_quaternion.to_euler()
    item.rotation_mode, item.rotation_euler = "XYZ", (0, 0, 0)
    drive(item, "rotation_euler", f"{spin} * {seconds()}", 2)


def _add_eye(collection: Any) -> Any:
    """Adds an empty that has the pose of the scene's camera, whichever camera that may be."""
    eye = bpy.data.objects.new("Eye", None)
    collection.objects.link(eye)
    eye.empty_display_size = 0.01
    for axis in range(3):
        _follow_camera(drive(eye, "location", "a", axis), a=(3, axis))
    _follow_camera(drive(eye, "rotation_euler", "atan2(a, b)", 0), a=(1, 2), b=(2, 2))
    _follow_camera(drive(eye, "rotation_euler", "atan2(-a, sqrt(b * b + c * c))", 1), a=(0, 2), b=(0, 0), c=(0, 1))
    _follow_camera(drive(eye, "rotation_euler", "atan2(a, b)", 2), a=(0, 1), b=(0, 0))
    return eye


def _follow_camera(curve: Any, **cells: tuple[int, int]) -> None:
    """Gives a driver a variable for each of `cells`, which are (column, row) in the camera's matrix."""
    for name, (column, row) in cells.items():
        variable = curve.driver.variables.new()
        variable.name, variable.type = name, "CONTEXT_PROP"
        variable.targets[0].data_path = f"camera.matrix_world[{column}][{row}]"


def _face(item: Any, eye: Any) -> None:
    if item["billboard"] == "upright":
        level = item.constraints.new("LIMIT_ROTATION")
        level.use_limit_x = level.use_limit_y = True
        level.min_x = level.max_x = pi / 2
        turn = item.constraints.new("LOCKED_TRACK")
        turn.target, turn.track_axis, turn.lock_axis = eye, "TRACK_Z", "LOCK_Y"
    elif "faces_screen" in item:
        item.constraints.new("COPY_ROTATION").target = eye
    else:
        turn = item.constraints.new("TRACK_TO")
        turn.target, turn.track_axis, turn.up_axis = eye, "TRACK_Z", "UP_Y"


def _wave(amplitude: tuple[float, ...], gradient: tuple[float, ...], frequency: float, phase: float) -> Any:
    graph = Graph.group("Wave", "GeometryNodeTree", "NodeSocketGeometry")
    time, position = graph.add("GeometryNodeInputSceneTime")[0], graph.add("GeometryNodeInputPosition")[0]
    offset = graph.math("SINE", time * (tau * frequency) + position @ gradient + phase) * amplitude
    mesh = graph.add("NodeGroupInput")[0]
    graph.add("NodeGroupOutput", graph.add("GeometryNodeSetPosition", mesh, None, None, offset)[0])
    return graph.tree
