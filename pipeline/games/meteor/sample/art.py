"""This module paints the sample's textures with noise."""

from dataclasses import dataclass

import numpy as np

from pipeline.games.meteor.formats import ifl
from pipeline.games.sample_shapes import coordinates, noise, picture, ramp
from pipeline.games.shapes import Triple
from pipeline.io import images
from pipeline.scene.arrays import Array

_KEY = (255, 0, 255)
_FLAMES, _FALLS = 6, 4


@dataclass
class Season:
    sky: list[Triple]
    """The sky's colours run from overhead to the horizon."""
    ground: list[Triple]
    leaves: list[Triple]
    water: list[Triple]
    hills: Triple
    sun: Triple
    shade: Triple


DUSK = Season(
    sky=[(28, 34, 84), (62, 62, 128), (150, 98, 150), (244, 150, 120), (255, 208, 140)],
    ground=[(44, 78, 44), (84, 122, 58), (140, 156, 78)],
    leaves=[(176, 70, 112), (238, 140, 168), (255, 214, 220)],
    water=[(30, 52, 98), (62, 92, 146), (214, 160, 160)],
    hills=(104, 84, 138),
    sun=(0.62, 0.46, 0.28),
    shade=(0.5, 0.5, 0.68),
)
WINTER = Season(
    sky=[(52, 98, 170), (98, 146, 206), (160, 196, 230), (214, 228, 242), (244, 242, 238)],
    ground=[(186, 202, 226), (228, 236, 248), (255, 255, 255)],
    leaves=[(140, 26, 34), (206, 58, 48), (250, 236, 232)],
    water=[(52, 98, 132), (96, 150, 182), (222, 240, 250)],
    hills=(168, 188, 220),
    sun=(0.42, 0.38, 0.3),
    shade=(0.62, 0.68, 0.8),
)


def _saved(layers: dict[str, Array]) -> dict[str, bytes]:
    kinds = {"jpg": "JPEG", "bmp": "BMP", "tga": "TGA"}
    return {name: images.encode(picture(layer), kinds[name[-3:].lower()], quality=88) for name, layer in layers.items()}


def _spot(size: int) -> Array:
    """Returns a round spot that is 1 in the middle, and fades to 0 at the edge."""
    x, y = coordinates(size)
    spot: Array = (1 - 2 * np.hypot(x - 0.5, y - 0.5)).clip(0, 1)
    return spot


def _planks(seed: int, dark: Triple, light: Triple) -> Array:
    x, _ = coordinates(64)
    grain = noise(seed, 64, 14)[:8].repeat(8, axis=0)
    return ramp((0.25 + 0.75 * grain) * (x * 4 % 1 > 0.08), dark, light)


def stage_textures(season: Season, seed: int) -> dict[str, bytes]:
    x, y = coordinates(128)
    joints = ((x * 4 + np.floor(y * 4) / 2) % 1 > 0.04) & (y * 4 % 1 > 0.04)
    _, heights = coordinates(256)
    clouds = np.tile(noise(seed, 256, 3), (4, 1)).reshape(256, 4, 256).mean(axis=1)
    blossom = ramp(noise(seed + 1, 128, 22) * 1.5 - 0.25 + (0.5 - y) * 0.6, *season.leaves)
    blossom[np.sqrt(_spot(128)) * noise(seed + 2, 128, 16) < 0.25] = _KEY
    cloth = ramp(
        noise(seed + 3, 64, 20) * 0.3 + (abs(_spot(64) - 0.45) < 0.07) * 0.7,
        (168, 28, 32),
        (190, 50, 40),
        (255, 214, 110),
    )
    column, row = coordinates(64)
    layers = {
        "sky.jpg": ramp(heights**1.5 + (clouds - 0.5) * 0.9 * heights * (1 - heights), *season.sky),
        "ground.jpg": ramp(noise(seed + 4, 128, 12), *season.ground),
        "water.jpg": ramp(np.tile(noise(seed + 5, 128, 5)[::2], (2, 1)) ** 1.6, *season.water),
        "stone.jpg": ramp(
            (0.45 + 0.55 * noise(seed + 6, 128, 6)) * (0.35 + 0.65 * joints), (70, 66, 72), (214, 204, 192)
        ),
        "Roof.BMP": ramp(
            np.abs(np.sin(column * 4 * np.pi)) * (0.6 + 0.4 * (row * 4 % 1)), (22, 44, 54), (84, 150, 150)
        ),
        "wood.jpg": _planks(seed + 7, (96, 22, 20), (208, 66, 44)),
        "kblossom.bmp": blossom,
        "banner.tga": np.dstack([cloth, 255 * (row < 0.72 + abs(column - 0.5) * 0.56)]),
        "amist.jpg": ramp(noise(seed + 8, 64, 3), season.sky[-2], season.sky[-1]),
        "amist.bmp": 235 * noise(seed + 9, 32, 3) * np.sin(coordinates(32)[1] * np.pi) ** 2,
        "shadow.jpg": np.dstack([150 * np.minimum(_spot(64) * 2, 1) ** 2] * 3),
        "glow.jpg": ramp(_spot(64), (0, 0, 0), (130, 84, 40), (230, 176, 110)),
    }
    for frame in range(_FLAMES):
        flicker = np.roll(noise(seed + 10, 64, 4), -frame * 64 // _FLAMES, axis=0)
        body = 1 - np.hypot((column - 0.5) * (5 - 2.6 * row), (row - 0.62) * 1.9 * (1 + (row > 0.62)))
        layers[f"fire{frame}.jpg"] = ramp(
            body * (0.4 + 1.5 * flicker), (0, 0, 0), (220, 96, 24), (255, 200, 90), (255, 250, 220)
        )
    for frame in range(_FALLS):
        streaks = np.roll(noise(seed + 11, 64, 12)[:8].repeat(8, axis=0), frame * 64 // _FALLS, axis=0)
        layers[f"falls{frame}.jpg"] = ramp(streaks, season.water[1], (240, 244, 255))
    # A frame is held by repeating its line.
    books = {
        "fire.ifl": ifl.write([f"fire{frame}.jpg" for frame in range(_FLAMES) for _ in range(2)]),
        "falls.ifl": ifl.write([f"falls{frame}.jpg" for frame in range(_FALLS) for _ in range(3)]),
    }
    return _saved(layers) | books


def effect_textures() -> dict[str, bytes]:
    _, heights = coordinates(32)
    heat = heights**2 * np.tile(noise(4, 32, 6)[0], (32, 1))
    return _saved({"heat.jpg": np.dstack([255 * heat] * 3), "spark.jpg": np.dstack([255 * _spot(16) ** 2] * 3)})


def fighter_textures() -> dict[str, bytes]:
    """The robe has its own colour, and one for each team."""
    cloth = noise(5, 32, 8) * (abs(coordinates(32)[1] - 0.5) > 0.1)
    dyes: list[Triple] = [(70, 130, 110), (190, 50, 44), (50, 84, 190)]
    robes = {f"figureb0{number}.jpg": ramp(cloth**0.3, (30, 26, 24), dye) for number, dye in enumerate(dyes, 1)}
    return _saved(robes | {"figuref01.jpg": ramp(noise(6, 32, 5), (176, 128, 80), (226, 186, 132))})


def model_textures() -> dict[str, bytes]:
    x, y = coordinates(64)
    frame = (np.maximum(abs(x - 0.5), abs(y - 0.5)) > 0.38) | (abs(x - y) < 0.07)
    crate = _planks(1, (70, 44, 24), (190, 138, 78))
    crate[frame] = ramp(noise(2, 64, 16), (104, 68, 38), (146, 100, 56))[frame]
    # The stages have a wood.jpg too, with other pixels.
    return _saved({"crate.jpg": crate, "wood.jpg": _planks(3, (60, 42, 28), (168, 126, 82))})
