"""A start is the state of each prop, and the weather, when a mode begins."""

from typing import Literal

from msgspec import Struct

from pipeline.scene.nodes import Volume


class Pickup(Struct, frozen=True):
    """A pickup's model turns about its +Y by spin × t radians, and rises by lift + bob × sin(bob_rate × t) metres."""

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
    """None means that the model has no clip for breaking."""
    hit_effect: str | None
    break_effect: str | None
    random_loot: bool = False
    """Only one piece of the prop's loot becomes active."""
    loot: tuple[int, ...] = ()
    """The loot is the entries of the props that are inside this prop."""


class PropState(Struct, frozen=True, omit_defaults=True):
    active: bool = True
    """An inactive prop is not drawn, does not block and cannot be touched."""
    visible: bool = True
    blocks: bool = False
    pickup: Pickup | None = None
    """A pickup is a trigger, and plays no clip."""
    clip: int = 0
    loops: bool = True
    frame: int | None = None
    """The frame is counted in the model's whole animation. None means the clip's first frame."""
    damage: int = 0
    breaks: Breaking | None = None
    volume: Volume | None = None
    effect: str | None = None


class Weather(Struct, frozen=True):
    kind: Literal["snow"]
    density: int
    """The density is the number of flakes."""
    wind: tuple[float, float, float]
    """The wind is in metres per second."""
    speed: tuple[float, float]
    """The flakes fall at speeds in this range."""
    size: tuple[float, float]


class Start(Struct):
    props: dict[int, PropState] = {}
    """Each prop's entry maps to its state."""
    weather: Weather | None = None


Starts = dict[str, Start]
"""Each mode's name maps to its start. The start with an empty name serves for any mode that has none."""


def state_in(starts: Starts, mode: str | None, entry: int) -> PropState | None:
    found = (starts[name].props.get(entry) for name in (mode, "", *starts) if name in starts)
    return next(filter(None, found), None)
