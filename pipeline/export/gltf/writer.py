"""Stages, models and levels as glTF documents."""

from dataclasses import dataclass
from operator import attrgetter

from pipeline.export.gltf import animation
from pipeline.export.gltf.document import Document, Json, inert
from pipeline.export.gltf.materials import Materials
from pipeline.export.gltf.meshes import Dressed, Meshes
from pipeline.names import UniqueNames
from pipeline.scene import transforms
from pipeline.scene.asset import Asset
from pipeline.scene.level import Arrangement
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.options import Look, Mirror, named

_OPTIONAL = ("model", "container", "effect", "team", "volume", "billboard", "wave")
_optional_values = attrgetter(*_OPTIONAL)


def write_asset(document: Document, dressed: Dressed) -> None:
    """A stage or model in a file of its own. Its buffer begins with its geometry, which levels share."""
    asset = dressed.asset
    writer = _Writer(document, asset, Look())
    meshes = writer.meshes(dressed)
    if len(asset.geometry.positions):
        _ = meshes.views
    if asset.kind == "stage":
        for node in asset.nodes:
            if node.role == "static" and node.drawn:
                writer.draw(writer.add_entry(node, {"role": node.role}), node, meshes, None)
    else:
        _write_model(writer, asset, meshes)
    animation.add_texture_animations(document, writer.materials)


def _write_model(writer: "_Writer", model: Asset, meshes: Meshes) -> None:
    targets = {}
    for node in model.nodes or [Node(model.name, 0, "marker", Pose(), label=model.name)]:
        extras: Json = {}
        if node.primitives:
            extras = {"blocks": node.blocks, "bounds": transforms.local_box(node.primitives)}
        if (node.blocks or node.volume) and len(node.drawn) < len(node.primitives):
            extras["collider_mesh"] = meshes.whole(node)
        added = writer.add_entry(node, extras)
        targets[node.entry] = added.index
        if node.drawn:
            writer.draw(added, node, meshes, None)
    if model.animation:
        clips = animation.Clips(model.animation, model, targets)
        for clip in model.animation.clips:
            clips.add(writer.document, clip.name + "-loop" * clip.loops, clip)


def write_level(document: Document, level: Arrangement, stage: Dressed, models: dict[str, Dressed]) -> None:
    writer = _Writer(document, level.stage, level.look)
    stage_meshes = writer.meshes(stage)
    model_meshes = {name: writer.meshes(model) for name, model in models.items()}
    looping = []
    for node in level.nodes:
        hidden, mirror = level.is_hidden(node), named(level.look.mirrors, node.label)
        if node.role == "static" and (hidden or not node.drawn):
            continue
        added = writer.add_entry(node, {"role": node.role} | ({"hidden": True} if hidden else {}))
        if node.role == "static":
            writer.draw(added, node, stage_meshes, mirror)
        elif not hidden and (model := level.model_of(node)):
            targets = writer.instance(added, model, model_meshes[model.name], mirror)
            if (number := named(level.look.clips, node.label)) is not None:
                looping.append((node, model, number, targets))
    animation.add_texture_animations(document, writer.materials)
    for node, model, number, targets in looping:
        assert model.animation
        clip = model.animation.clips[number]
        animation.Clips(model.animation, model, targets).add(document, f"{node.label}-{clip.name}-loop", clip)


@dataclass
class _Added:
    index: int
    json: Json


class _Writer:
    def __init__(self, document: Document, top: Asset, look: Look) -> None:
        self.document = document
        self.materials = Materials(document, look.shadow_strength)
        self._look = look
        # Entries are named first, so that their names do not change with the mode or with the models in them.
        self._names = UniqueNames(node.label for node in top.nodes)

    def meshes(self, dressed: Dressed) -> Meshes:
        return Meshes(self.document, self.materials, dressed, self._look)

    def add_entry(self, node: Node, extras: Json) -> _Added:
        name = node.label if inert(node.label) == node.label else self._names.claim(inert(node.label))
        added = self._add(name, node, {"entry": node.entry, "name": node.name} | extras)
        self.document.roots.append(added.index)
        return added

    def instance(self, parent: _Added, model: Asset, meshes: Meshes, mirror: Mirror | None) -> dict[int, int]:
        """Put a model's drawn parts under a node. Returns the node made for each of its entries."""
        targets = {}
        for part in model.nodes:
            if part.drawn:
                added = self._add(self._names.claim(inert(part.name)), part, {"part": part.entry, "name": part.name})
                self.draw(added, part, meshes, mirror)
                parent.json.setdefault("children", []).append(added.index)
                targets[part.entry] = added.index
        return targets

    def draw(self, added: _Added, node: Node, meshes: Meshes, mirror: Mirror | None) -> None:
        added.json["mesh"], *more = meshes.drawn(node, mirror)
        for mesh in more:
            child = {"name": self._names.claim(inert(node.name)), "mesh": mesh}
            added.json.setdefault("children", []).append(self.document.add("nodes", child))

    def _add(self, name: str, node: Node, extras: Json) -> _Added:
        for key, value in zip(_OPTIONAL, _optional_values(node), strict=True):
            if value is not None:
                extras[key] = value
        if node.follows_camera:
            extras["follows_camera"] = True
        if node.properties:
            extras["properties"] = node.properties
        return _Added(*self.document.add_node(name, node.pose, extras))
