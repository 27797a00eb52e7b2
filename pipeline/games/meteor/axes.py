"""From the game's space (Z up, game units) to the scene's (Y up, metres)."""

import numpy as np

from pipeline.scene import transforms
from pipeline.scene.arrays import Array

TO_SCENE = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def vectors(values: Array) -> Array:
    return np.stack([values[..., 0], values[..., 2], -values[..., 1]], axis=-1)


def rotations(values: Array) -> Array:
    """From w, x, y, z of any length to unit x, y, z, w."""
    return transforms.unit(np.concatenate([vectors(values[..., 1:]), values[..., :1]], axis=-1), (0, 0, 0, 1))
