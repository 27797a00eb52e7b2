"""An asset is a stage, model, effect or fighter, in the form that every game's readers make."""

from collections import Counter
from typing import Any

import msgspec
from msgspec import Struct

from pipeline.findings import Finding
from pipeline.scene.animation import Animation, Clip, Timeline
from pipeline.scene.arrays import decode_array
from pipeline.scene.catalogue import Kind, LoadPlan, Waypoint
from pipeline.scene.geometry import Geometry
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node
from pipeline.scene.physics import Player
from pipeline.scene.summary import Placement, Size, Summary, total_size
from pipeline.scene.textures import Surface, SurfaceKey


class Skin(Struct):
    joints: list[int]
    """The vertex attribute "joints" indexes this list of entries. The skin was bound in the asset's own pose."""
    borrowed: list[Clip] = []
    """The frames of these clips are in an animation that several assets share."""
    weapon_joint: str = ""
    """This is the name of the joint that holds a weapon, unless a game chooses another."""


class StageData(Struct, frozen=True):
    waypoints: list[Waypoint] = []
    load: LoadPlan = LoadPlan()
    data: dict[str, Any] = {}
    """The data holds the game's own keys for level.json."""
    sectors: int = 0


class Asset(Struct):
    kind: Kind
    name: str
    nodes: list[Node]
    materials: list[Material]
    geometry: Geometry
    placed_in: str
    findings: list[Finding] = []
    lint: list[Finding] = []
    """Only `doit check` shows these findings."""
    animation: Animation | None = None
    timeline: Timeline | None = None
    skin: Skin | None = None
    is_weapon: bool = False
    as_stage: StageData = StageData()
    embedded: dict[str, bytes] = {}
    """These image files are stored inside the source. Each key is a texture's name."""
    surfaces: dict[SurfaceKey, Surface] = {}
    """A plan fills in the surfaces for each writer, with the images that the writer asked for."""

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def clips(self) -> list[Clip]:
        return [*(self.animation.clips if self.animation else ()), *(self.skin.borrowed if self.skin else ())]

    @property
    def player(self) -> Player | None:
        return next((body.player for node in self.nodes[:1] if (body := node.physics.body)), None)

    def summary(self) -> Summary:
        nodes, size = self.nodes, total_size(map(_size, self.nodes), self.placed_in)
        scrolls = {(primitive.material, n.look.scroll) for n in nodes if n.look.scroll for primitive in n.drawn}
        used = {node.look.surface_key(primitive) for node in nodes for primitive in node.drawn}
        used |= {(emitter.material, False) for node in nodes if (emitter := node.in_effect.emitter)}
        return Summary(
            [(key, self.materials[key[0]]) for key in sorted(used)],
            dict(Counter(sorted(material for material, _ in scrolls))),
            size,
            [_placement(node, node.places.model, node.places.model_as_written) for node in nodes if node.places.model],
            {n.label: not n.rules.hidden and bool(n.places.model or n.places.effect or n.drawn) for n in nodes},
            [(clip.first_frame, clip.last_frame) for clip in self.animation.clips] if self.animation else [],
            list(self.embedded),
            self.placed_in,
            self.lint,
            [_placement(node, effect.lower(), effect) for node in nodes if (effect := node.places.effect)],
            sorted(
                {sound.name for node in nodes if (sound := node.in_effect.sound)}
                | set(self.player.sounds if self.player else ())
            ),
        )


def _placement(node: Node, asset: str, as_written: str) -> Placement:
    return Placement(node.entry, node.label, asset, as_written, node.origin.line)


def _size(node: Node) -> Size:
    vertices, triangles = sum(map(len, node.physics.body.hulls)) if node.physics.body else 0, 0
    for primitive in node.primitives:
        vertices, triangles = vertices + primitive.vertex_count, triangles + primitive.triangle_count
    return Size(max(len(node.primitives), 1), vertices, triangles)


loads = msgspec.msgpack.Decoder(Asset, dec_hook=decode_array).decode
