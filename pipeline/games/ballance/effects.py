"""The flames and the fan's hum become effects, which their models place."""

import math
from collections.abc import Iterator

import numpy as np

from pipeline import limits
from pipeline.games.ballance import facts
from pipeline.games.ballance.formats.identifiers import Blocks
from pipeline.games.ballance.formats.objects import Contents, Entity
from pipeline.games.ballance.formats.scripts import Block, Value
from pipeline.games.ballance.meshes import MIRROR_Z, Meshes, placed
from pipeline.games.ballance.shading import factor
from pipeline.phrases import phrase
from pipeline.scene import transforms
from pipeline.scene.effects import EffectPart, Emitter, Range, Region, Sound
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Pose

PERIOD = 60
"""The effects repeat after this many seconds. They are steady, so any period would do."""
_AGES = (0, 0.25, 0.5, 0.75, 1)


def emitters_in(effect: str, contents: Contents) -> Iterator[tuple[Block, Entity]]:
    part, scripts = facts.EFFECTS[effect][1], contents.scripts
    for block in scripts.started(Blocks.POINT_PARTICLES) if part else ():
        if (frame := contents.entities.get(scripts.targets(block)[0])) and part in frame.name:
            yield block, frame


def effect_nodes(effect: str, contents: Contents, meshes: Meshes, scale: float) -> list[Node]:
    if effect == facts.FAN_HUM:
        return [Node("Hum", 0, "marker", Pose(), in_effect=EffectPart(sound=Sound(facts.FAN_SOUND, 0, PERIOD, True)))]
    found = list(emitters_in(effect, contents))
    limits.require(len(found), limits.EFFECT_ELEMENTS, phrase("emitters"), contents.file)
    return [
        Node(
            frame.name,
            block.index,
            "marker",
            Pose(placed(frame, scale)[0].position),
            in_effect=EffectPart(emitter=_emitter(block, frame, contents, meshes, scale)),
        )
        for block, frame in found
    ]


def _emitter(block: Block, frame: Entity, contents: Contents, meshes: Meshes, scale: float) -> Emitter:
    """Returns a block's emitter. The game counts in milliseconds, and gives each value with its variance."""
    values, settings = contents.scripts.values(block, 28), contents.scripts.values(block, 7, "settings")
    life, size = _range(values[8:10], 1 / 1000), _range(values[13:15], scale)
    (red, green, blue, alpha), last_colour = values[23].numbers(4), values[25].numbers(4)
    material = Material(
        frame.name,
        meshes.texture_name(values[27].reference) or facts.FLAME_TEXTURE,
        factors=(factor(settings[5].integer), factor(settings[6].integer)),
        colour=(red, green, blue, alpha),
    )
    way, spread = transforms.unit(frame.matrix[2] * MIRROR_Z, (0, 1, 0)), abs(math.sin(values[2].number))
    last_size = max(values[15].number, 0) / max(values[13].number, 1e-6)
    # The colour and its alpha both fade, and the blend multiplies the two.
    last_shares = max(last_colour[:3]) / max(red, green, blue, 1e-6), last_colour[3] / max(alpha, 1e-6)
    opacities = np.prod([np.interp(_AGES, (0, 1), (1, share)) for share in last_shares], axis=0).clip(0, 1)
    sizes = np.interp(_AGES, (0, 1), (1, last_size))
    return Emitter(
        count=min(values[10].integer, round(sum(life) * 500 / max(values[0].number, 1))),
        start=0,
        end=PERIOD,
        material=meshes.number_of(material),
        source=Region(block.index, "point", {}, base=False),
        size=size,
        life=life,
        speed=_range(values[4:6], 1000 * scale),
        directions=(transforms.vector(way - spread), transforms.vector(way + spread)),
        by_age=list(zip(_AGES, sizes.round(4).tolist(), opacities.round(4).tolist(), strict=True)),
        staggered=True,
    )


def _range(pair: list[Value], unit: float) -> Range:
    middle, variance = pair
    low, high = (round(max(middle.number + sign * abs(variance.number), 0) * unit, 6) for sign in (-1, 1))
    return low, high
