"""This module turns a game's sky into the six faces of a cubemap."""

from functools import lru_cache

import numpy as np
from PIL import Image

from pipeline import layout
from pipeline.scene import cube
from pipeline.scene.arrays import Array
from pipeline.scene.catalogue import SkyFace

_SIDES = ("px", "nx", "pz", "nz")


def faces(sources: dict[str, tuple[Image.Image, SkyFace]]) -> list[Image.Image]:
    size = max(max(image.size) for image, _ in sources.values())
    pixels = {}
    for name, (image, face) in sources.items():
        square = np.asarray(image.convert("RGB").resize((size, size), Image.Resampling.BILINEAR))
        pixels[name] = np.rot90(square[:, ::-1] if face.mirrored else square, face.turns)
    pixels.setdefault("py", _lid(pixels, size))
    return [Image.fromarray(pixels[name]) for name in layout.FACES]


def _lid(sides: dict[str, Array], size: int) -> Array:
    """Returns a top face for a sky that has none. The sides' top rows fade to their mean colour at the centre."""
    rim = np.stack([sides[name][0] if name in _SIDES else sides["px"][0] for name in layout.FACES])
    to_face, columns, closeness = _rim_seen_from_above(size)
    mean = np.mean([sides[name][0] for name in _SIDES], axis=(0, 1))
    lid: Array = (mean + (rim[to_face, columns] - mean) * closeness).round().astype(np.uint8)
    return lid


@lru_cache(1)
def _rim_seen_from_above(size: int) -> tuple[Array, Array, Array]:
    """Returns, for each pixel of the top face, the nearest side, the column of that side, and how near the side is."""
    level = cube.directions(size)[layout.FACES.index("py")] * (1, 0, 1)
    face, across, _ = cube.locate(level + np.array([1e-9, 0, 0]))
    return face, np.minimum((across * size).astype(int), size - 1), np.abs(level).max(axis=-1, keepdims=True) ** 6
