"""What the nodes of an effect can be, beside meshes. Times are seconds from the effect's start."""

from msgspec import Struct, field

Range = tuple[float, float]
_Vector = tuple[float, float, float]


class Element(Struct, frozen=True, omit_defaults=True):
    """One part of an effect, as its source describes it."""

    kind: str
    start: float
    end: float
    hidden: bool = False
    size: dict[str, float] = {}
    """Of a shape, in metres and degrees. A cylinder or a ring goes round its +Y."""
    base: bool = False
    """The shape stands on y = 0, and is otherwise centred."""
    at: str = ""
    """The element or bone whose origin it follows."""
    turn: str = ""
    """The one whose axes it follows."""
    edges: tuple[str, ...] = ()
    """The two elements that sweep a ribbon."""


class Sound(Struct, frozen=True):
    name: str
    start: float
    end: float
    loops: bool
    """It repeats until its end. Otherwise it plays once."""


class Region(Struct, frozen=True):
    """A shape that moves with a node. One that has no size is a point."""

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
    """They are born inside a sphere or box, on a cylinder's wall or on a ring. None is the effect's origin."""
    target: Region | None = None
    """They steer towards it, and die in it. None is the effect's origin."""
    size: Range
    scales: list[tuple[float, float]] = field(default_factory=lambda: [(0, 1)])
    """Times, each with the factor on every particle's size."""
    life: Range
    speed: Range
    directions: tuple[_Vector, _Vector]
    """The corners of a box, from which each particle draws its direction."""
    interval: Range = (1, 1)
    """After each, every part of the direction shifts by up to ±jitter, and the speed is drawn again."""
    jitter: _Vector = (0, 0, 0)
    steer: float = 0
    once: bool = False
    slow: bool = False
    """The speed falls evenly to 0 over a life."""
    fade_in: float | None = None
    """The share of a life until which the opacity rises."""
    fade_out: float | None = None
    """The share from which it falls."""
    tumble: Range | None = None
    """Radians a second about a random axis. Without it, a particle faces the screen."""
    triangle: bool = False
    by_age: list[tuple[float, float, float]] = []
    """Shares of a life, each with the factors on a particle's size and on its opacity."""
    staggered: bool = False
    """The particles are of all ages from the start, and go on from one turn to the next."""


class EffectPart(Struct, frozen=True, omit_defaults=True):
    element: Element | None = None
    emitter: Emitter | None = None
    sound: Sound | None = None
