"""An effect's nodes can be elements, emitters and sounds. Times are in seconds from the effect's start."""

from msgspec import Struct, field
from msgspec.structs import force_setattr

from pipeline import limits

Range = tuple[float, float]
_Vector = tuple[float, float, float]


class Element(Struct, frozen=True, omit_defaults=True):
    """An element is one part of an effect, as the effect's source describes it."""

    kind: str
    start: float
    end: float
    hidden: bool = False
    size: dict[str, float] = {}
    """A shape's size is in metres and degrees. A cylinder or a ring goes round its +Y."""
    base: bool = False
    """If this is set, the shape stands on y = 0. Otherwise the shape is centred."""
    at: str = ""
    """The element follows the origin of the element or bone with this name."""
    turn: str = ""
    """The element follows the axes of the element or bone with this name."""
    edges: tuple[str, ...] = ()
    """A ribbon is swept by the two elements with these names."""


class Sound(Struct, frozen=True):
    name: str
    start: float
    end: float
    loops: bool
    """A sound that loops repeats until `end`. Any other sound plays once."""


class Region(Struct, frozen=True):
    """A region is a shape that moves with a node. A region without a size is a point."""

    entry: int
    kind: str
    size: dict[str, float]
    base: bool


class Emitter(Struct, frozen=True, kw_only=True):
    """All `count` particles are born at the start, and each is born again when it dies, unless `once` is set."""

    count: int
    start: float
    end: float
    material: int
    source: Region | None
    """Particles are born in a sphere or box, on a cylinder's wall or on a ring. None means the effect's origin."""
    target: Region | None = None
    """Particles steer towards the target, and die inside it. None means the effect's origin."""
    size: Range
    scales: list[tuple[float, float]] = field(default_factory=lambda: [(0, 1)])
    """Each pair is a time and the factor on every particle's size at that time."""
    life: Range
    speed: Range
    directions: tuple[_Vector, _Vector]
    """These are two corners of a box, from which each particle picks a random direction."""
    interval: Range = (1, 1)
    """After each interval, each component of the direction shifts by up to ±jitter, and a new speed is picked."""
    jitter: _Vector = (0, 0, 0)
    steer: float = 0
    once: bool = False
    slow: bool = False
    """The speed falls evenly to 0 over a life."""
    fade_in: float | None = None
    """The opacity rises until this share of a life has passed."""
    fade_out: float | None = None
    """The opacity falls after this share of a life has passed."""
    tumble: Range | None = None
    """A particle turns about a random axis at this many radians per second. With None, it faces the screen."""
    triangle: bool = False
    by_age: list[tuple[float, float, float]] = []
    """Each row has a share of a life, and the factors on a particle's size and opacity at that age."""
    staggered: bool = False
    """The particles have all ages from the start, and live on when the effect repeats."""

    def __post_init__(self) -> None:
        force_setattr(self, "count", min(self.count, limits.PARTICLES))


class EffectPart(Struct, frozen=True, omit_defaults=True):
    element: Element | None = None
    emitter: Emitter | None = None
    sound: Sound | None = None
