"""How a level is at its start."""

from typing import Literal

from msgspec import Struct

from pipeline.scene.nodes import Volume


class Pickup(Struct, frozen=True):
    """It turns about its own +Y by spin × t radians, and is drawn lift + bob × sin(bob_rate × t) above its place."""

    spin: float
    lift: float
    bob: float
    bob_rate: float


class Breaking(Struct, frozen=True):
    """A hit lowers a prop's health. At 0 the prop stops blocking, its loot becomes active, and it plays a clip once.

    When that clip ends, the prop becomes inactive. Effects have the names of their files.
    """

    health: int
    break_clip: int | None
    """None where the model has no clip for breaking."""
    hit_effect: str | None
    break_effect: str | None
    random_loot: bool = False
    """Only one piece of its loot becomes active."""
    loot: tuple[int, ...] = ()
    """The entries of the props that are in it."""


class PropState(Struct, frozen=True, omit_defaults=True):
    active: bool = True
    """What is inactive is not drawn, does not block and cannot be touched."""
    visible: bool = True
    blocks: bool = False
    pickup: Pickup | None = None
    """A pickup is a trigger, and plays no clip."""
    clip: int = 0
    loops: bool = True
    frame: int | None = None
    """Counted in the model's whole animation. None is the clip's first."""
    damage: int = 0
    breaks: Breaking | None = None
    volume: Volume | None = None
    effect: str | None = None


class Weather(Struct, frozen=True):
    kind: Literal["snow"]
    density: int
    """The number of flakes."""
    wind: tuple[float, float, float]
    """Metres a second."""
    speed: tuple[float, float]
    """The range of the speed at which they fall."""
    size: tuple[float, float]


class Start(Struct):
    props: dict[int, PropState] = {}
    """The state of each prop, by its entry."""
    weather: Weather | None = None


Starts = dict[str, Start]
"""The start of each mode, by its name. The start with an empty name serves for any mode that has none."""


def state_in(starts: Starts, mode: str | None, entry: int) -> PropState | None:
    found = (starts[name].props.get(entry) for name in (mode, "", *starts) if name in starts)
    return next(filter(None, found), None)
