"""This module writes animations, and the AnimationPlayer that holds them."""

from collections.abc import Iterable, Mapping

import numpy as np

from pipeline.export.godot.nodes import SMALLEST_SCALE, Node
from pipeline.export.godot.values import File, NodePath, Resource
from pipeline.scene.animation import Track

Channel = dict[str, object]

_KINDS = {"translation": "position_3d", "rotation": "rotation_3d", "scale": "scale_3d"}
_DISCRETE = 1


def of_tracks(tracks: Iterable[Track], paths: Mapping[int, str]) -> list[Channel]:
    return [{"type": _KINDS[it.property], "path": NodePath(paths[it.entry]), "keys": _keys(it)} for it in tracks]


def _keys(track: Track) -> object:
    """Returns a track's keys as one flat array. Each key has its time, its easing and its value."""
    rows = np.ones((len(track.times), 2 + track.values.shape[1]), np.float32)
    rows[:, 0], rows[:, 2:] = track.times, track.values
    if track.property == "scale":
        rows[:, 2:][np.abs(rows[:, 2:]) < SMALLEST_SCALE] = SMALLEST_SCALE
    return rows.ravel()


def visibility(path: str, is_shown: bool) -> Channel:
    keys = {"times": np.zeros(1), "transitions": np.ones(1), "update": _DISCRETE, "values": [is_shown]}
    return {"type": "value", "path": NodePath(f"{path}:visible"), "keys": keys}


def animation(name: str, channels: list[Channel], length: float, loops: bool) -> Resource:
    """Returns an Animation whose tracks hold their last values, and do not move back towards their first."""
    tracks = {
        f"tracks/{number}/{key}": value
        for number, channel in enumerate(channels)
        for key, value in (channel | {"loop_wrap": False}).items()
    }
    return Resource("Animation", {"length": float(length), "loop_mode": int(loops), **tracks}, f"clip {name}")


def add_player(root: Node, clips: Mapping[str, File | Resource], **properties: object) -> None:
    library = Resource("AnimationLibrary", {"_data": dict(clips)})
    root.add("AnimationPlayer", "AnimationPlayer", libraries={"": library}, **properties)
