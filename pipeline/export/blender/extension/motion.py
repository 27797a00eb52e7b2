"""What moves objects: clips, billboards, waves and pickups."""

from functools import cache
from math import pi, tau
from typing import Any

import bpy

from .graph import Graph, drive, seconds, z_up

_MOST_REPEATS = 1000
"""Blender's limit for a strip."""


def animate(objects: list[Any], collection: Any) -> None:
    eye, waves = cache(lambda: _add_eye(collection)), cache(_wave)
    for item in objects:
        _play_clip(item)
        if "pickup" in item:
            _spin_and_bob(item, item["pickup"])
        if "follows_camera" in item:
            item.constraints.new("COPY_LOCATION").target = eye()
        if "billboard" in item:
            _face(item, eye())
        # A mesh with many materials goes on in a child, which has no extras.
        wave = (item if "name" in item or not item.parent else item.parent).get("wave")
        if wave and item.type == "MESH":
            settings = z_up(wave["amplitude"]), z_up(wave["gradient"]), wave["frequency"], wave["phase"]
            item.modifiers.new("Wave", "NODES").node_group = waves(*settings)


def _play_clip(item: Any) -> None:
    """The importer plays one clip of the whole file, and mutes the rest. An object with a choice is left so."""
    if item.animation_data and len(tracks := item.animation_data.nla_tracks) == 1:
        item.animation_data.action, tracks[0].mute = None, False
        tracks[0].strips[0].repeat = _MOST_REPEATS if tracks[0].name.endswith("-loop") else 1


def _spin_and_bob(item: Any, pickup: Any) -> None:
    spin, lift, bob, rate = (float(pickup[key]) for key in ("spin", "lift", "bob", "bob_rate"))
    drive(item, "delta_location", f"{lift} + {bob} * sin({rate} * {seconds()})", 2)
    item.delta_rotation_euler = item.rotation_quaternion.to_euler()
    item.rotation_mode, item.rotation_euler = "XYZ", (0, 0, 0)
    drive(item, "rotation_euler", f"{spin} * {seconds()}", 2)


def _add_eye(collection: Any) -> Any:
    """An upright empty that is wherever the scene's camera is, whichever camera that may be."""
    eye = bpy.data.objects.new("Eye", None)
    collection.objects.link(eye)
    eye.rotation_euler.x, eye.empty_display_size = pi / 2, 0.01
    for axis in range(3):
        variable = drive(eye, "location", "place", axis).driver.variables.new()
        variable.name, variable.type = "place", "CONTEXT_PROP"
        variable.targets[0].data_path = f"camera.matrix_world[3][{axis}]"
    return eye


def _face(item: Any, eye: Any) -> None:
    if item["billboard"] == "upright":
        item.constraints.new("COPY_ROTATION").target = eye
        turn = item.constraints.new("LOCKED_TRACK")
        turn.lock_axis = "LOCK_Y"
    else:
        turn = item.constraints.new("TRACK_TO")
        turn.up_axis = "UP_Y"
    turn.target, turn.track_axis = eye, "TRACK_Z"


def _wave(amplitude: tuple[float, ...], gradient: tuple[float, ...], frequency: float, phase: float) -> Any:
    graph = Graph.group("Wave", "GeometryNodeTree", "NodeSocketGeometry")
    time, position = graph.add("GeometryNodeInputSceneTime")[0], graph.add("GeometryNodeInputPosition")[0]
    offset = graph.math("SINE", time * (tau * frequency) + position @ gradient + phase) * amplitude
    mesh = graph.add("NodeGroupInput")[0]
    graph.add("NodeGroupOutput", graph.add("GeometryNodeSetPosition", mesh, None, None, offset)[0])
    return graph.tree
