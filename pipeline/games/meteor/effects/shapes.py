"""This module makes the mesh of each kind of element, in the game's axes and units."""

import numpy as np

from pipeline.games.meteor.formats import ef
from pipeline.games.shapes import Shape, box, grid, sheet
from pipeline.scene.arrays import Array

_SIDES = 20
_STEPS = np.linspace(0, 1, _SIDES + 1)


def shape_of(element: ef.Element) -> Shape:
    size = element.size
    match element.kind:
        case "BILLBOARD":  # The sheet lies flat, since a billboard turns its +Z to the camera.
            return sheet((0, 0, 0), (size["width"], 0, 0), (0, size["height"], 0))
        case "SPHERE":
            latitudes = (_STEPS - 0.5) * np.pi
            return _turned(size["radius"] * np.cos(latitudes), size["radius"] * np.sin(latitudes), 90, 450)
        case "PLANE":
            shape, height = sheet((0, 0, 0), (size["width"], 0, 0), (0, 0, size["height"])), size["height"]
        case "BOX":
            shape, height = box((0, 0, 0), (size["width"], size["depth"], size["height"])), size["height"]
        case "CYLINDER":
            radii, height = np.array([size["bottom_radius"], size["top_radius"]]), size["height"]
            shape = _turned(radii, np.array([-0.5, 0.5]) * height, size["from_angle"], size["to_angle"])
        case _:
            height = size["outer_radius"] - size["inner_radius"]
            angles = np.radians(size["tube_from_angle"] + _STEPS * (size["tube_to_angle"] - size["tube_from_angle"]))
            radii = size["inner_radius"] + (1 + np.cos(angles)) * height / 2
            shape = _turned(radii, np.sin(angles) * height / 2, size["from_angle"], size["to_angle"])
    shape.positions[:, 2] += height / 2 * element.base
    return shape


def _turned(radii: Array, heights: Array, first: float, last: float) -> Shape:
    angles = np.radians(first + _STEPS * (last - first))
    axes = np.broadcast_arrays(np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles)), heights[:, None])
    # Rounding hides the last digits of sin and cos, which differ from one system to another.
    return grid(np.stack(axes, axis=-1).round(5) + 0.0)
