"""Snow is an ordinary effect. It falls in a cube, which an engine should keep around the camera."""

import math

from pipeline.scene import geometry
from pipeline.scene.animation import Timeline
from pipeline.scene.asset import Asset
from pipeline.scene.effects import EffectPart, Emitter, Region
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.start import Weather
from pipeline.scene.textures import Surface, TextureFiles

_SIDE_IN_EYE_HEIGHTS = 16
_LIFE, _FADE = (1.5, 3.5), 0.15


def flakes(weather: Weather, eye_height: float) -> Emitter:
    (x, y, z), side = weather.wind, round(_SIDE_IN_EYE_HEIGHTS * eye_height, 6)
    fastest, slowest = ((x, y - speed, z) for speed in (max(weather.speed), min(weather.speed)))
    return Emitter(
        count=weather.density,
        start=0,
        end=_LIFE[1],
        material=0,
        source=Region(0, "box", dict.fromkeys(("width", "height", "depth"), side), base=False),
        size=weather.size,
        life=_LIFE,
        speed=(math.hypot(*slowest), math.hypot(*fastest)),
        directions=(fastest, slowest),
        fade_in=_FADE,
        fade_out=1 - _FADE,
        staggered=True,
    )


def snow(emitter: Emitter, flake: str) -> Asset:
    """`flake` is the path of a flake's image."""
    node = Node("Flakes", 0, "marker", Pose(), label="Flakes", in_effect=EffectPart(emitter=emitter))
    material = Material("flake", flake, factors=("src-alpha", "one-minus-src-alpha"))
    effect = Asset("effect", "falling snow", [node], [material], geometry.EMPTY, "", timeline=Timeline(emitter.end, []))
    effect.surfaces = {(0, False): Surface(material, TextureFiles((flake,)))}
    return effect
