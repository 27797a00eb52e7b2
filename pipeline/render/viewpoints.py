"""This module chooses where the eye stands for a probe or a preview."""

import numpy as np

from pipeline.scene import extent, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.options import names_object
from pipeline.scene.passes.start import at_start
from pipeline.scene.spatial import Space
from pipeline.scene.tree import Scene
from pipeline.settings.schema import Probe

_UP = np.array([0.0, 1.0, 0.0])
_MOST_SPAWNS_TRIED = 64
_SPOT_IN_EYE_HEIGHTS = 12
_OPEN = 0.9
"""This share of the eye's height must be free all round the eye. The floor itself is one whole height away."""


def of_probe(level: Scene, probe: Probe, eye_height: float) -> Array:
    if probe.position:
        return np.array(probe.position)
    if probe.object:
        found = next(it for it in level.root.instances if names_object(probe.object, it.node.label))
        matrix = level.root.matrices[found.node.entry]
        middle: Array = np.mean(transforms.moved_box(matrix, found.box) or [matrix[:3, 3]], axis=0)
        return middle
    level = at_start(level)
    space, spawns = Space(level.root.blocking_triangles()), _spawns(level)
    best, most = spawns[0], -1.0
    for spawn in spawns:
        eye = _standing(space, spawn, eye_height)
        if (room := space.clearance(eye, eye_height * _OPEN)) > most:
            best, most = eye, room
        if most >= eye_height * _OPEN:
            break
    return np.array(best)


def of_level(level: Scene) -> tuple[Array, Array]:
    """Returns an eye and a direction from above. Ceilings and outer walls face inwards, so they hide nothing.

    A level that floats in its sky is a thin line from afar, so only its busiest spot is shown.
    """
    spots, reach = extent.places_of_play(level), _SPOT_IN_EYE_HEIGHTS * level.eye_height
    if len(spots) < 2:
        spots = np.array(level.bounds or np.zeros((1, 3)))
    if level.floats:
        crowds = (spots[np.linalg.norm(spots - spot, axis=1) < reach] for spot in spots[:_MOST_SPAWNS_TRIED])
        spots = max(crowds, key=len)
    # The outermost spots are left out, so that a few distant ones do not widen the view.
    stray = len(spots) // 25
    low, high = np.sort(spots, axis=0)[[stray, -1 - stray]]
    width, _, depth = size = high - low
    direction = np.array([-0.35, -0.6, -0.72] if width > depth else [-0.72, -0.6, -0.35])
    distance = max(0.7 * float(np.linalg.norm(size)), reach)
    return (low + high) / 2 - direction * distance, direction


def of_points(points: Array, vertical_degrees: float) -> tuple[Array, Array, float]:
    """Returns an eye, a direction and the points' radius.

    The eye looks from above and from the side, mostly along the points' thinnest axis.
    """
    low, high = points.min(axis=0), points.max(axis=0)
    middle = (low + high) / 2
    radius = max(float(np.linalg.norm(points - middle, axis=1).max(initial=0)), 1e-6)
    back = transforms.unit(np.array([0.5, 0.45, 0.5]) + np.eye(3)[(high - low).argmin()] * 0.7, _UP)
    return middle + back * radius * 1.1 / np.sin(np.radians(vertical_degrees) / 2), -back, radius


def _spawns(level: Scene) -> Array:
    """Returns the spawns' positions, the most central first. A level without spawns gives the middle of its bounds."""
    spawns = np.array([level.root.matrices[node.entry][:3, 3] for node in level.root.nodes if node.role == "spawn"])
    if not len(spawns):
        spawns = np.mean(level.bounds or np.zeros((2, 3)), axis=0, keepdims=True)
    order = np.argsort(np.linalg.norm(spawns - spawns.mean(axis=0), axis=1), kind="stable")
    result: Array = spawns[order[:_MOST_SPAWNS_TRIED]]
    return result


def _standing(space: Space, spawn: Array, eye_height: float) -> Array:
    """Returns the eye of a player on the floor at a spawn. Spawns float above their floor, or are sunk a little."""
    start = spawn + _UP * eye_height / 2
    drop = space.drop(start)
    eye: Array = start + _UP * (eye_height - (eye_height / 2 if drop is None else drop))
    return eye
