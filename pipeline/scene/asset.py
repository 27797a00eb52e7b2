"""A stage or a model, as every game's readers make it."""

from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from pipeline.findings import Finding
from pipeline.scene.arrays import decode_array
from pipeline.scene.catalogue import Kind
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node
from pipeline.scene.summary import Placement, Summary

Holding = Literal["level", "textures", "collision", "surroundings"]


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
            [
                Placement(
                    node.label, node.model, node.model_as_written, node.role, node.modes, node.line, bool(node.volume)
                )
                for node in self.nodes
                if node.model
            ],
            {node.label: not node.hidden and (node.role == "prop" or bool(node.drawn)) for node in self.nodes},
            len(self.animation.clips) if self.animation else 0,
            list(self.embedded),
            self.placed_in,
        )


loads = msgspec.msgpack.Decoder(Asset, dec_hook=decode_array).decode
