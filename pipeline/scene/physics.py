"""Physics describes bodies, and what holds and moves them. Its units are metres, kilograms and real seconds.

Joints, forces and sensors are nodes of their own. They name other nodes of their asset by entry.
"""

from typing import Literal

from msgspec import Struct

_Vector = tuple[float, float, float]
SensorKind = Literal["checkpoint", "transformer", "extra_life", "extra_point", "fall", "finish", "wind", "switch"]


class Solid(Struct, frozen=True, kw_only=True):
    """In a contact, the two frictions are multiplied, and so are the two bounces."""

    friction: float
    bounce: float
    group: str
    """Two solids of one group pass through each other, unless that group is empty."""
    stops_player: bool
    in_floor_group: bool = False
    """The group is that of the game's usual floors."""
    hit_surface: str | None = None
    roll_surface: str | None = None


class Player(Struct, frozen=True):
    """A player is a body that the user steers. Its sounds are file names, keyed by the surface that it touches."""

    kind: str
    push: float
    roll_sounds: dict[str, str]
    hit_sounds: dict[str, str]

    @property
    def sounds(self) -> list[str]:
        return [*self.roll_sounds.values(), *self.hit_sounds.values()]


class Body(Solid, frozen=True, kw_only=True):
    """A body's shape is a sphere, or convex hulls. All points are in the space of the body's node."""

    friction_on_floor: float
    bounce_on_floor: float
    """These are the products in a contact with the game's usual floor, for an engine that cannot multiply."""
    fixed: bool
    mass: float
    collides: bool
    frozen: bool
    """The body starts at rest, until it is touched or switched on."""
    gravity: float
    linear_damping: float
    angular_damping: float
    mass_centre: _Vector
    radius: float | None
    hulls: list[list[_Vector]]
    player: Player | None = None


class Spring(Struct, frozen=True):
    """A spring runs from its node, which is on the body, to `end`, which is on the other body."""

    end: _Vector
    """The end is in the asset's space."""
    length: float
    stiffness: float
    damping: float
    drag: float
    """The drag slows any movement of one end against the other. The damping acts only along the spring."""


class Joint(Struct, frozen=True):
    """A hinge turns about its node's +Z, and a slider runs along it."""

    kind: Literal["hinge", "ball", "slider", "spring"]
    body: int
    other: int | None
    """None means that the body is joined to the world."""
    limits: tuple[float, float] | None = None
    """The limits say how far the body may turn or slide from its start."""
    spring: Spring | None = None


class Force(Struct, frozen=True):
    """A force acts where its node starts. That point moves with the body, and the direction stays."""

    body: int
    newtons: _Vector
    """The direction is in the asset's space."""
    cycle: tuple[float, float, float] | None = None
    """The cycle holds the force's start and end in each period, and the period's length. None means always on."""


class Sensor(Struct, frozen=True, omit_defaults=True):
    """A sensor notices the player within `radius` of its node, or touching `box`."""

    kind: SensorKind
    radius: float | None = None
    """The radius is measured to the player's middle."""
    touch_radius: float | None = None
    """The player touches a sphere of this radius when the player's middle is about `radius` away."""
    any_height: bool = False
    box: tuple[_Vector, _Vector] | None = None
    only_for: str | None = None
    """The sensor notices only this kind of player."""
    changes_to: str | None = None
    newtons: _Vector | None = None
    """This wind acts on the player while the player is inside the sensor. Its direction is in the asset's space."""
    switches_on: tuple[int, ...] = ()
    """These bodies, forces and effects are off until the sensor first notices the player."""
    switches_off: tuple[int, ...] = ()


class Physics(Struct, frozen=True, omit_defaults=True):
    floor: Solid | None = None
    """A stage's mesh never moves, and its own triangles are its shape."""
    body: Body | None = None
    joint: Joint | None = None
    force: Force | None = None
    sensor: Sensor | None = None

    @property
    def moves(self) -> bool:
        return self.body is not None and not self.body.fixed

    @property
    def trigger(self) -> Sensor | None:
        """Returns the sensor, if a game must hear of it. A switch acts only on its own model."""
        return self.sensor if self.sensor and self.sensor.kind != "switch" else None


NO_PHYSICS = Physics()
