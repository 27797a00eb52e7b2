"""A node is one object of an asset, as the asset's source describes it."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from pipeline.names import UniqueNames
from pipeline.scene.effects import EffectPart
from pipeline.scene.physics import NO_PHYSICS, Physics
from pipeline.scene.textures import SurfaceKey

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
"""The order is x, y, z, w."""
Box = tuple[Vector, Vector]
Role = Literal["static", "prop", "loot", "spawn", "effect", "marker"]
Billboard = Literal["free", "upright", "screen"]
"""A node's +Y points at the eye (free), turns to it about the vertical (upright), or is normal to the screen."""
UNDRAWN = -1
TILE_MARGIN = 1 / 32
"""UVs that stray this far outside one repeat of a texture still count as inside it."""


class Pose(Struct, frozen=True, array_like=True, gc=False):
    position: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)
    scale: Vector = (1.0, 1.0, 1.0)


class Primitive(Struct, frozen=True, array_like=True):
    """A primitive is a run of the asset's geometry that has one material. The material may be `UNDRAWN`."""

    material: int
    first_vertex: int
    vertex_count: int
    first_triangle: int
    triangle_count: int
    low: Vector
    high: Vector
    tile: tuple[int, int] | None
    """The tile is the one repeat of the texture that holds all the UVs. None means that no single repeat does."""

    @property
    def vertices(self) -> slice:
        return slice(self.first_vertex, self.first_vertex + self.vertex_count)

    @property
    def triangles(self) -> slice:
        return slice(self.first_triangle, self.first_triangle + self.triangle_count)


class Volume(Struct, frozen=True):
    kind: Literal["damage", "kill", "safe"]
    damage: int | None = None
    team: str | None = None


class Wave(Struct, frozen=True):
    """A vertex at p, in its node's space, moves by amplitude × sin(2π × frequency × t + gradient · p + phase)."""

    amplitude: Vector
    frequency: float
    gradient: Vector
    phase: float


class Look(Struct, frozen=True, omit_defaults=True):
    """A look says how a node moves when it is drawn, without any clip."""

    scroll: tuple[float, float] | None = None
    """The scroll is in UV units per second."""
    wave: Wave | None = None
    billboard: Billboard | None = None
    follows_camera: bool = False
    is_skinned: bool = False
    """The vertices are in the asset's space, and follow the asset's joints."""

    @property
    def needs_pivot(self) -> bool:
        return bool(self.wave or self.billboard or self.follows_camera)

    def surface_key(self, primitive: Primitive) -> SurfaceKey:
        return primitive.material, primitive.tile is not None and self.scroll is None


class Places(Struct, frozen=True, omit_defaults=True):
    """A node can place other assets. Their names are as the source writes them, except for `model`."""

    model_as_written: str = ""
    model: str | None = None
    """This is the name of the model's files, in lower case."""
    effect: str | None = None
    container: int | None = None
    """The container is the entry of the prop that holds this loot."""


class Rules(Struct, frozen=True, omit_defaults=True):
    """The rules say what a node does in the game."""

    hidden: bool = False
    blocks: bool = False
    modes: tuple[str, ...] | None = None
    """None means every mode."""
    volume: Volume | None = None
    team: str | None = None
    is_bounds: bool = False
    sector: int | None = None
    is_switched: bool = False
    """The node is there only while its sector is on."""

    def is_for(self, mode: str | None) -> bool:
        """Returns whether the node is in `mode`. Every node matches a `mode` of None."""
        return mode is None or self.modes is None or mode in self.modes


class Origin(Struct, frozen=True, omit_defaults=True):
    """The origin holds what the source says about a node, beyond what the pipeline understands."""

    line: int | None = None
    properties: dict[str, str] = {}
    """The properties hold every key of the source, known or not."""
    data: dict[str, Any] = {}
    """The data holds the game's own keys for this placement in level.json."""


class Node(Struct, omit_defaults=True):
    name: str
    entry: int
    """The entry is the node's number in the source file.

    Entries may have gaps, and are negative if a pass made them.
    """
    role: Role
    pose: Pose
    """The pose is relative to the parent."""
    parent: int | None = None
    """This is the parent's entry. The parent may come later in the asset's list."""
    label: str = ""
    """The label is the name, made unique in the asset."""
    primitives: list[Primitive] = []
    look: Look = Look()
    places: Places = Places()
    rules: Rules = Rules()
    in_effect: EffectPart = EffectPart()
    physics: Physics = NO_PHYSICS
    origin: Origin = Origin()

    @property
    def drawn(self) -> list[Primitive]:
        return (
            [] if self.rules.hidden else [primitive for primitive in self.primitives if primitive.material != UNDRAWN]
        )


def give_labels(nodes: Iterable[Node]) -> None:
    names = UniqueNames()
    for node in nodes:
        node.label = names.claim(node.name)
