"""A pickup spins and bobs. The two periods differ, so each motion is a clip on an object of its own."""

from collections.abc import Callable
from functools import partial
from math import tau

import numpy as np

from pipeline.export.unity import clips, components
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.prefabs import GameObject
from pipeline.names import UniqueNames
from pipeline.scene import transforms
from pipeline.scene.animation import Track
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Pose
from pipeline.scene.start import Pickup

_ANGLES = np.linspace(0, tau, 33)


class Pickups:
    def __init__(self, level: Folder) -> None:
        self._level, self._unique = level, UniqueNames()
        self._names: dict[Pickup, str] = {}

    def add_motion(self, placed: GameObject, pickup: Pickup, up: Array) -> GameObject:
        """Returns the object that holds the model. `up` is one metre upwards, in the placement's space.

        The +Y of the object Upright is `up`, so that all pickups can share one clip. Bob undoes that turn and scale.
        """
        if pickup not in self._names:
            self._names[pickup] = self._unique.claim("pickup")
        size = float(np.linalg.norm(up)) or 1.0
        x, y, z, w = transforms.quaternion(transforms.unit(np.array([up[2], 0, -up[0], size + up[1]]), (1, 0, 0, 0)))
        upright = placed.add("Upright", Pose(rotation=(x, y, z, w), scale=(size, size, size)))
        bobbing = upright.add("Bob", Pose((0, pickup.lift, 0), (-x, -y, -z, w), (1 / size, 1 / size, 1 / size)))
        spinning = bobbing.add("Spin")
        if pickup.bob_rate:
            self._play(upright, bobbing, f"{self._names[pickup]} bob", partial(_bob, pickup))
        if pickup.spin:
            self._play(bobbing, spinning, f"{self._names[pickup]} spin", partial(_spin, pickup))
        return spinning

    def _play(self, parent: GameObject, child: GameObject, name: str, tracks: Callable[[], list[Track]]) -> None:
        clip = clips.add_clip(self._level, name, lambda: clips.channels_of(tracks(), {0: child.name}), loops=True)
        parent.components.append(components.animation(clip))


def _bob(pickup: Pickup) -> list[Track]:
    heights = pickup.lift + pickup.bob * np.sin(_ANGLES) * np.sign(pickup.bob_rate)
    return [Track(0, "translation", _ANGLES / abs(pickup.bob_rate), np.outer(heights, (0, 1, 0)))]


def _spin(pickup: Pickup) -> list[Track]:
    halves = _ANGLES / 2 * np.sign(pickup.spin)
    turns = np.outer(np.sin(halves), (0, 1, 0, 0)) + np.outer(np.cos(halves), (0, 0, 0, 1))
    return [Track(0, "rotation", _ANGLES / abs(pickup.spin), turns)]
