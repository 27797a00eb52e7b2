"""The sample's effects are the sparks and the sound of a brazier, and the splinters of a crate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample import art, writers
from pipeline.games.sample_shapes import SAMPLE_RATE, wav
from pipeline.scene.arrays import Array

GLOWING = (4, 4, 0)
_TURN = 2


def keys(times: Sequence[float], **values: Any) -> Array:
    """Returns keys that are at rest and white, except for `values`. A keyword gives one value, or one for each time."""
    rows = np.zeros(len(times), ef.KEY)
    at_rest = {"time": times, "rotation": (0, 0, 0, 1), "scale": 1, "colour": 1, "opacity": 1}
    for name, value in (at_rest | values).items():
        rows[name] = value
    return rows


def sparks(source: str) -> ef.Particles:
    return ef.Particles(
        count=24, size=(2, 4), steer=0, life=(0.8, 1.8), speed=(20, 40), interval=(0.2, 0.4),
        directions=(-0.3, -0.3, 1, 0.3, 0.3, 1), once=False, slow=False, fade_in=0.1, fade_out=0.5,
        source=source, target="", tumble=None, triangle=False, jitter=(0.2, 0.2, 0.2),
    )  # fmt: skip


def files() -> dict[str, bytes]:
    fire, whole_turn = (1, 0.7, 0.35), keys([0, _TURN])
    pulse = keys([0, 1, _TURN], scale=[[1], [1.4], [1]], colour=fire, opacity=[0.9, 0.3, 0.9])
    tube = dict(zip(ef.SIZES["CYLINDER"], (14.0, 8, 22, 0, 360), strict=True))
    ball = dict(zip(ef.SIZES["SPHERE"], (6.0, 0, 360, 0, 180), strict=True))
    elements = [
        ef.Element(
            "CYLINDER", "Heat", pulse, base=True, texture="heat.jpg", scroll=(0.25, 0), blend=GLOWING, size=tube
        ),
        ef.Element("SPHERE", "Coals", whole_turn, hidden=True, size=ball),
        ef.Element(
            "PARTICLE",
            "Sparks",
            keys([0, _TURN], colour=fire),
            texture="spark.jpg",
            blend=GLOWING,
            particles=sparks("Coals"),
        ),
        ef.Element("AUDIO", "Crackle", whole_turn, file="crackle.wav", loops=True),
    ]
    return {
        "SFX/Embers.ef": writers.write_ef(elements),
        "SFX/BoxHIT.ef": writers.write_ef(_splinters(8)),
        "SFX/BoxBRK.ef": writers.write_ef(_splinters(40)),
        "ETexture.pak": write_pak("ETexture", art.effect_textures()),
        "Waves.pak": write_pak("Waves", {"crackle.wav": _crackle()}),
    }


def _splinters(count: int) -> list[ef.Element]:
    burst = replace(sparks(""), count=count, once=True, slow=True, life=(0.4, 0.8), speed=(60, 120), tumble=(3, 9))
    burst = replace(burst, directions=(-1, -1, 0.3, 1, 1, 1), fade_in=None)
    moment = keys([0, 1], position=(0, 0, 14), colour=(0.9, 0.7, 0.4))
    return [
        ef.Element("PARTICLE", "Splinters", moment, texture="spark.jpg", blend=GLOWING, particles=burst),
        ef.Element("AUDIO", "Crack", keys([0, 1]), file="crackle.wav"),
    ]


def _crackle() -> bytes:
    """Returns the sound of a few clicks that die away, over a faint hiss."""
    random = np.random.RandomState(1)
    loudness = np.convolve(random.random_sample(SAMPLE_RATE) < 0.002, 0.5 ** (np.arange(200) / 20), "same") + 0.02
    return wav(random.uniform(-9000, 9000, SAMPLE_RATE) * loudness)
