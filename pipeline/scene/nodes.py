"""The objects of a stage or model."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from pipeline.names import UniqueNames
from pipeline.scene.effects import Element, Emitter, Sound
from pipeline.scene.start import PropState
from pipeline.scene.textures import SurfaceKey

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
"""x, y, z, w."""
Box = tuple[Vector, Vector]
Role = Literal["static", "prop", "loot", "spawn", "effect", "marker"]
UNDRAWN = -1
TILE_MARGIN = 1 / 32
"""UVs that stray this far outside one repeat of a texture still count as inside it."""


class Pose(Struct, frozen=True, array_like=True, gc=False):
    position: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)
    scale: Vector = (1.0, 1.0, 1.0)


class Primitive(Struct, frozen=True, array_like=True):
    """A run of the asset's geometry with one material, or `UNDRAWN`."""

    material: int
    first_vertex: int
    vertex_count: int
    first_triangle: int
    triangle_count: int
    low: Vector
    high: Vector
    tile: tuple[int, int] | None
    """The one repeat of the texture that its UVs stay in, if they do."""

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


class Node(Struct, omit_defaults=True):
    """One object of the source."""

    name: str
    entry: int
    """Its number in the source file. Numbers may have gaps."""
    role: Role
    pose: Pose
    """Relative to its parent."""
    parent: int | None = None
    """The entry of its parent, which may come later in the asset's list."""
    label: str = ""
    """The name, made unique in its asset."""
    line: int | None = None
    primitives: list[Primitive] = []
    hidden: bool = False
    blocks: bool = False
    model: str | None = None
    """In lower case."""
    model_as_written: str = ""
    container: int | None = None
    """The entry of the prop that this loot is in."""
    effect: str | None = None
    team: str | None = None
    modes: list[str] | None = None
    """None is every mode."""
    state: PropState | None = None
    """Of a placed model, once a level has started."""
    volume: Volume | None = None
    is_bounds: bool = False
    scroll: tuple[float, float] | None = None
    """UV units per second."""
    billboard: Literal["free", "upright"] | None = None
    wave: Wave | None = None
    follows_camera: bool = False
    element: Element | None = None
    emitter: Emitter | None = None
    sound: Sound | None = None
    is_skinned: bool = False
    """Its vertices are in the asset's space, and follow the asset's joints."""
    properties: dict[str, str] = {}
    """Every key of the source, known or not."""
    data: dict[str, Any] = {}
    """The game's own keys for this placement in level.json."""

    @property
    def drawn(self) -> list[Primitive]:
        return [] if self.hidden else [primitive for primitive in self.primitives if primitive.material != UNDRAWN]

    def is_for(self, mode: str | None) -> bool:
        """Whether its source names that mode. None is any mode."""
        return mode is None or self.modes is None or mode in self.modes

    def is_in(self, mode: str | None) -> bool:
        """A mesh of the stage is in every mode, though its volume may not be."""
        return self.role == "static" or self.is_for(mode)

    def surface_key(self, primitive: Primitive) -> SurfaceKey:
        return primitive.material, primitive.tile is not None and self.scroll is None


def give_labels(nodes: Iterable[Node]) -> None:
    names = UniqueNames()
    for node in nodes:
        node.label = names.claim(node.name)
