"""An item is a placed model of a stage, as the game keeps it while a level starts."""

from dataclasses import dataclass

from msgspec.structs import replace

from pipeline.scene.nodes import Node, Volume
from pipeline.scene.start import Breaking, Pickup, PropState, Weather

_SPIN, _LIFT, _BOB, _BOB_RATE = 2.0, 1.5, -3.0, 5.0


@dataclass
class Item:
    node: Node
    clips: int | None
    """The item's model has this many clips. None means that the model is missing."""
    machine: bool = False
    """A machine is a fixed prop. To the game, any other item is a pickup."""
    active: bool = True
    visible: bool = True
    collision: bool = False
    interactive: bool = True
    hurts: bool = False
    damage: int = 0
    clip: int = 0
    loops: bool = True
    frame: int | None = None
    breaks: Breaking | None = None
    volume: Volume | None = None
    effect: str | None = None

    @classmethod
    def untouched(cls, node: Node, clips: int | None) -> "Item":
        damage = node.rules.volume.damage if node.rules.volume else None
        machine = damage is not None or node.origin.properties.get("name", "").lower() == "machine"
        return cls(node, clips, machine, damage=damage or 0, volume=node.rules.volume, effect=node.places.effect)

    def play(self, clip: int, loops: bool) -> None:
        # A model without an animation still has its one pose.
        if clip >= 0 and (self.clips is None or clip < max(self.clips, 1)):
            self.clip, self.loops, self.frame = clip, loops, None

    def state(self, can_be_picked_up: bool, scale: float) -> PropState:
        is_pickup, breaks = can_be_picked_up and not self.machine, self.breaks
        if breaks and self.clips is not None and (breaks.break_clip or 0) >= self.clips:
            breaks = replace(breaks, break_clip=None)
        return PropState(
            active=self.active,
            visible=self.visible,
            blocks=self.collision and not is_pickup,
            pickup=Pickup(_SPIN, round(_LIFT * scale, 7), round(_BOB * scale, 7), _BOB_RATE) if is_pickup else None,
            clip=self.clip,
            loops=self.loops,
            frame=self.frame,
            damage=max(self.damage, 0) if self.machine and self.interactive and self.hurts else 0,
            breaks=breaks,
            volume=self.volume,
            effect=self.effect,
        )


Scenery = dict[str, list[float]]
"""The scenery holds the values that SetScene has set, in the game's units."""
SCENERY_KEYS = ("snow", "snowdensity", "winddir", "snowspeed", "snowsize")


def weather(scenery: Scenery, scale: float) -> Weather | None:
    def numbers(key: str, count: int, factor: float = scale) -> list[float]:
        return [round(number * factor, 7) + 0.0 for number in [*scenery.get(key, []), 0, 0, 0][:count]]

    if not numbers("snow", 1, 1)[0]:
        return None
    (x, y, z), (slowest, fastest), (smallest, largest) = (
        numbers("winddir", 3),
        numbers("snowspeed", 2),
        numbers("snowsize", 2),
    )
    density = max(int(numbers("snowdensity", 1, 1)[0]), 0)
    return Weather("snow", density, (x, z, 0.0 - y), (slowest, fastest), (smallest, largest))
