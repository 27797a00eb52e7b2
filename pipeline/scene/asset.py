"""A stage, model, effect or fighter, as every game's readers make it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pipeline.findings import Finding
from pipeline.scene import transforms
from pipeline.scene.animation import Animation, Clip, Timeline
from pipeline.scene.arrays import Array, decode_array
from pipeline.scene.catalogue import Kind, Waypoint
from pipeline.scene.geometry import Geometry
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Primitive, Volume
from pipeline.scene.summary import Placement, Size, Summary, total_size
from pipeline.scene.textures import Surface, SurfaceKey

Holding = Literal["level", "textures", "collision", "surroundings", "effects", "sounds"]


class LoadStep(Struct):
    name: str
    holds: list[Holding] = []
    models: list[str] = []


class Asset(Struct, dict=True):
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
    timeline: Timeline | None = None
    joints: list[int] = []
    """The entries that the attribute "joints" counts in. The asset's own pose is the one that the skin was bound in."""
    shared_clips: list[Clip] = []
    """Clips whose frames are in the animation that all fighters share."""
    embedded: dict[str, bytes] = {}
    """Image files that the source holds itself, by texture name."""
    waypoints: list[Waypoint] = []
    load_steps: list[LoadStep] = []
    pools: dict[str, int] | None = None
    """The most copies of each model alive at once. None where all of a mode's placements are."""
    data: dict[str, Any] = {}
    """The game's own keys for level.json."""
    surfaces: dict[SurfaceKey, Surface] = {}
    """Filled in for each writer, with the images that it asked for."""

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.name}"

    def surface_of(self, node: Node, primitive: Primitive) -> Surface:
        return self.surfaces[node.surface_key(primitive)]

    @cached_property
    def by_entry(self) -> dict[int, Node]:
        return {node.entry: node for node in self.nodes}

    def naming(self, node: Node) -> dict[str, str]:
        """Its name and, where that is not enough to tell it from the others, the label that settings know it by."""
        label = f"{node.label}#1" if f"{node.label}#2" in self._labels else node.label or node.name
        return {"name": node.name} | ({"label": label} if label != node.name else {})

    @cached_property
    def _labels(self) -> set[str]:
        return {node.label for node in self.nodes}

    def with_ancestors(self, nodes: Sequence[Node]) -> list[Node]:
        """Those nodes and all above them, in the asset's order."""
        entries: set[int] = set()
        for node in nodes:
            entries.update(link.entry for link in self._lineage(node))
        return [node for node in self.nodes if node.entry in entries]

    def matrices(self, nodes: Sequence[Node]) -> Array:
        """(n, 4, 4): from each node's space to the asset's."""
        result = transforms.matrices([node.pose for node in nodes])
        for matrix, node in zip(result, nodes, strict=True):
            if node.parent is not None:
                for ancestor in self._lineage(node)[1:]:
                    matrix[:] = transforms.matrix(ancestor.pose) @ matrix
        return result

    def posed(self, nodes: Sequence[Node]) -> tuple[Array, Array]:
        """The vertices of those nodes in the asset's space, and their triangles, drawn or not."""
        vertices, triangles = self.geometry.gather([primitive for node in nodes for primitive in node.primitives])
        counts = [sum(primitive.vertex_count for primitive in node.primitives) for node in nodes]
        points = self.geometry.positions.take(vertices, axis=0)
        return transforms.apply_to_runs(self.matrices(nodes).astype(np.float32), points, counts), triangles

    def at_frame(self, frame: int) -> "Asset":
        """With its nodes posed as at that frame of its animation."""
        poses = self.animation.poses_at(frame, self.by_entry) if self.animation else {}
        nodes = [replace(node, pose=poses[node.entry]) if node.entry in poses else node for node in self.nodes]
        return replace(self, nodes=nodes) if poses else self

    def at_time(self, seconds: float) -> "Asset":
        """With its nodes posed as at that moment of its timeline."""
        poses = {node.entry: node.pose for node in self.nodes}
        for track in self.timeline.tracks if self.timeline else ():
            field = "position" if track.property == "translation" else track.property
            poses[track.entry] = replace(
                poses[track.entry], **{field: tuple(track.at(np.array([seconds]))[0].tolist())}
            )
        return replace(self, nodes=[replace(node, pose=poses[node.entry]) for node in self.nodes])

    def solid(self) -> tuple[Array, Array]:
        """The vertices and triangles of its own meshes that block."""
        return self.posed([node for node in self.nodes if node.blocks and node.primitives])

    def volumes(self, damage: int) -> list[tuple[Node, Volume]]:
        """Of a copy that does that much damage. It hurts with the parts that are marked for that, or else with all."""
        meshes = [node for node in self.nodes if node.primitives]
        marked = [(node, node.volume) for node in meshes if node.volume]
        if not damage:
            return marked
        if any(volume.kind == "damage" for _, volume in marked):
            return [(node, replace(own, damage=damage) if own.kind == "damage" else own) for node, own in marked]
        return marked + [(node, Volume("damage", damage)) for node in meshes if not node.volume]

    def _lineage(self, node: Node) -> list[Node]:
        lineage = [node]
        while (parent := lineage[-1].parent) is not None:
            lineage.append(self.by_entry[parent])
        return lineage

    def summary(self) -> Summary:
        size = total_size(map(_size, self.nodes), self.placed_in)
        scrolls = {(primitive.material, node.scroll) for node in self.nodes if node.scroll for primitive in node.drawn}
        used = {node.surface_key(primitive) for node in self.nodes for primitive in node.drawn}
        used |= {(node.emitter.material, False) for node in self.nodes if node.emitter}
        return Summary(
            [(key, self.materials[key[0]]) for key in sorted(used)],
            dict(Counter(sorted(material for material, _ in scrolls))),
            size,
            [
                Placement(node.entry, node.label, node.model, node.model_as_written, node.line)
                for node in self.nodes
                if node.model
            ],
            {
                node.label: not node.hidden and (bool(node.model or node.effect) or bool(node.drawn))
                for node in self.nodes
            },
            [(clip.first_frame, clip.last_frame) for clip in self.animation.clips] if self.animation else [],
            list(self.embedded),
            self.placed_in,
            self.lint,
            [Placement(n.entry, n.label, n.effect.lower(), n.effect, n.line) for n in self.nodes if n.effect],
            sorted({node.sound.name for node in self.nodes if node.sound}),
        )


def _size(node: Node) -> Size:
    vertices = triangles = 0
    for primitive in node.primitives:
        vertices, triangles = vertices + primitive.vertex_count, triangles + primitive.triangle_count
    return Size(max(len(node.primitives), 1), vertices, triangles)


loads = msgspec.msgpack.Decoder(Asset, dec_hook=decode_array).decode
