"""This module finds where in a level the play happens. The level's bounds may hold distant scenery too."""

import numpy as np

from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Box, Vector
from pipeline.scene.tree import Scene

_MOST_SURROUNDINGS = 2
"""Bounds hold distant scenery if they are more than this many times as wide as the places of play."""
_FALL_IN_EYE_HEIGHTS = 3
"""A player who has fallen this far cannot jump back up."""


def places_of_play(level: Scene) -> Array:
    """Returns the (n, 3) places of the spawns, props and loot."""
    things = (it for it in level.root.instances if it.node.role in ("spawn", "prop", "loot"))
    return _near_bounds(level, [level.root.pose_of(it).position for it in things])


def _places_reached(level: Scene) -> Array:
    """Returns the places of play, with the grounds and the waypoints that show where else a player can stand."""
    points = [it.ground for it in level.root.instances if it.ground]
    points += [it.position for it in level.root.asset.as_stage.waypoints]
    return np.concatenate([places_of_play(level), _near_bounds(level, points)])


def _near_bounds(level: Scene, points: list[Vector]) -> Array:
    """Returns the points without those that are far outside the level's bounds."""
    places = np.reshape(points, (-1, 3))
    if level.bounds:
        (low, high), margin = np.array(level.bounds), _width(np.array(level.bounds)) / 2
        places = places[((low - margin <= places) & (places <= high + margin)).all(axis=1)]
    return places


def play_area(level: Scene) -> Box | None:
    """Returns the box that an overview must show. A level that floats in its sky is always shown whole."""
    places, corners = _places_reached(level), np.reshape(level.bounds or (), (-1, 3))
    if level.floats or len(places) < 2 or _width(corners) <= _MOST_SURROUNDINGS * _width(places):
        places = np.concatenate([places, corners])
    return transforms.box_of(places)


def fall_limit(level: Scene) -> float | None:
    """Returns the height below which a falling player has left the level, even if scenery would stop the fall.

    Kill volumes do this job better, so a level that has them gets None, unless one of them has lost its faces. In a
    level without kill volumes, only waypoints show how deep the level goes.
    """
    triggers = (trigger for it in level.root.instances if it.triggers for trigger in it.volumes)
    kills = [trigger.box for trigger in triggers if trigger.volume and trigger.volume.kind == "kill"]
    is_needed = not all(kills) if kills else level.root.asset.as_stage.waypoints
    heights = _places_reached(level)[:, 1].tolist() if is_needed else []
    return round(min(heights) - _FALL_IN_EYE_HEIGHTS * level.eye_height, 4) if heights else None


def _width(points: Array) -> float:
    """Returns the longest side of the box round the points."""
    return float(np.ptp(points, axis=0).max()) if len(points) else 0
