"""The neutral scene: what every game's readers make and every writer takes. glTF's axes, in metres."""

from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pipeline.catalogue import Kind, Placement, Role, Summary
from pipeline.findings import Finding
from pipeline.materials import Material

Array = NDArray[Any]
Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
"""x, y, z, w."""
Box = tuple[Vector, Vector]
Holding = Literal["level", "textures", "collision", "surroundings"]
UNDRAWN = -1


class Pose(Struct, frozen=True, array_like=True, gc=False):
    position: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)
    scale: Vector = (1.0, 1.0, 1.0)


class Geometry(Struct):
    """The vertices and triangles of a whole asset, end to end, so that work on them is a few numpy calls."""

    positions: np.ndarray[Any, Any]
    """(v, 3) float32, each in its own node's space."""
    normals: np.ndarray[Any, Any]
    """(v, 3) float32, of unit length."""
    colours: np.ndarray[Any, Any]
    """(v, 4) uint8, sRGB."""
    uvs: np.ndarray[Any, Any]
    """(v, 2) float32."""
    triangles: np.ndarray[Any, Any]
    """(t, 3) uint16 or uint32, counted from the first vertex of their primitive."""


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
    role: Role
    pose: Pose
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
    volume: Volume | None = None
    is_bounds: bool = False
    scroll: tuple[float, float] | None = None
    """UV units per second."""
    billboard: Literal["free", "upright"] | None = None
    wave: Wave | None = None
    follows_camera: bool = False
    properties: dict[str, str] = {}
    """Every key of the source, known or not."""
    data: dict[str, Any] = {}
    """The game's own keys for this placement in level.json."""

    @property
    def drawn(self) -> list[Primitive]:
        return [] if self.hidden else [primitive for primitive in self.primitives if primitive.material != UNDRAWN]

    def is_in(self, mode: str | None) -> bool:
        return self.role == "static" or mode is None or self.modes is None or mode in self.modes

    def placement(self, model: str) -> Placement:
        return Placement(self.label, model, self.model_as_written, self.role, self.modes, self.line, bool(self.volume))

    def fits_atlas(self, primitive: Primitive) -> bool:
        return primitive.tile is not None and self.scroll is None


class Clip(Struct):
    name: str
    first_frame: int
    last_frame: int
    loops: bool


class Animation(Struct):
    """Every node's pose at every frame, and the clips cut from those frames."""

    fps: float
    positions: np.ndarray[Any, Any]
    """(frames, nodes, 3) float32."""
    rotations: np.ndarray[Any, Any]
    """(frames, nodes, 4) float32."""
    clips: list[Clip]


class LoadStep(Struct):
    name: str
    holds: list[Holding] = []
    models: list[str] = []


class Asset(Struct):
    """A stage or a model."""

    kind: Kind
    name: str
    nodes: list[Node]
    materials: list[Material]
    geometry: Geometry
    placed_in: str
    findings: list[Finding] = []
    lint: list[Finding] = []
    """Findings that only `doit check` shows."""
    animation: Animation | None = None
    embedded: dict[str, bytes] = {}
    """Image files that the source holds itself, by texture name."""
    load_steps: list[LoadStep] = []
    pools: dict[str, int] | None = None
    """The most copies of each model alive at once. None where all of a mode's placements are."""
    data: dict[str, Any] = {}
    """The game's own keys for level.json."""

    def summary(self) -> Summary:
        used = {(primitive.material, node.fits_atlas(primitive)) for node in self.nodes for primitive in node.drawn}
        return Summary(
            [(self.materials[index], atlas) for index, atlas in sorted(used)],
            [node.placement(node.model) for node in self.nodes if node.model],
            {node.label: not node.hidden and (node.role == "prop" or bool(node.drawn)) for node in self.nodes},
            len(self.animation.clips) if self.animation else 0,
            list(self.embedded),
            self.placed_in,
        )


def dumps(value: Struct) -> bytes:
    """Not pickle: these bytes may come back from a cache that other people write to."""
    return msgspec.msgpack.encode(value, enc_hook=lambda array: (array.dtype.str, array.shape, array.tobytes()))


def decode_array(_: type, value: Any) -> Array:
    dtype, shape, data = value
    return np.frombuffer(data, dtype).reshape(shape)


loads = msgspec.msgpack.Decoder(Asset, dec_hook=decode_array).decode
