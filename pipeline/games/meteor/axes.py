"""This module turns the game's axes (Z up) into the scene's (Y up). Callers scale game units to metres."""

from typing import TypeVar

import numpy as np

from pipeline.scene import transforms
from pipeline.scene.arrays import Array

Coordinate = TypeVar("Coordinate", float, Array)
TO_SCENE = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def to_scene(x: Coordinate, y: Coordinate, z: Coordinate) -> tuple[Coordinate, Coordinate, Coordinate]:
    return x, z, -y


def to_game(x: float, y: float, z: float) -> tuple[float, float, float]:
    return x, -z, y


def vectors(values: Array) -> Array:
    return np.stack(to_scene(values[..., 0], values[..., 1], values[..., 2]), axis=-1)


def rotations(values: Array) -> Array:
    """Turns the game's quaternions (w, x, y, z, of any length) into the scene's (x, y, z, w, of unit length)."""
    return transforms.unit(np.concatenate([vectors(values[..., 1:]), values[..., :1]], axis=-1), (0, 0, 0, 1))
