"""Stages, models and levels as glTF documents."""

from collections.abc import Mapping
from functools import cache, partial
from operator import attrgetter

from pipeline import limits
from pipeline.export.gltf import animation
from pipeline.export.gltf.buffers import SharedBuffer
from pipeline.export.gltf.document import Document, Json, inert
from pipeline.export.gltf.materials import Materials
from pipeline.export.gltf.meshes import Meshes
from pipeline.names import UniqueNames
from pipeline.scene import transforms
from pipeline.scene.animation import Motion, Playing, Track
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.options import Mirror

_OPTIONAL = ("model", "container", "effect", "team", "volume", "billboard", "wave")
_optional_values = attrgetter(*_OPTIONAL)
Targets = dict[int, int]
"""The document's node for each entry of an asset."""


def write_asset(document: Document, asset: Asset) -> None:
    """A stage or model in a file of its own. Its buffer begins with its geometry, which levels share."""
    writer = _Writer(document, asset, shadow_strength=1.0, buffers={})
    if len(asset.geometry.positions):
        _ = writer.meshes(asset).views
    if asset.kind == "stage":
        nodes = asset.with_ancestors([node for node in asset.nodes if node.role == "static" and node.drawn])
        targets = {node.entry: writer.add_entry(node, {"role": node.role}, asset) for node in nodes}
        writer.link(nodes, targets)
    else:
        _write_model(writer, asset)
    animation.add_texture_animations(document, writer.materials)


def _write_model(writer: "_Writer", model: Asset) -> None:
    nodes, targets = model.nodes or [Node(model.name, 0, "marker", Pose(), label=model.name)], {}
    for node in nodes:
        extras: Json = {}
        if node.primitives:
            extras = {"blocks": node.blocks, "bounds": transforms.local_box(node.primitives)}
        if (node.blocks or node.volume) and len(node.drawn) < len(node.primitives):
            extras["collider_mesh"] = writer.meshes(model).whole(node)
        targets[node.entry] = writer.add_entry(node, extras, model)
    writer.link(nodes, targets)
    if model.animation:
        writer.add_clips(
            model, {clip.name + "-loop" * clip.loops: clip.whole() for clip in model.animation.clips}, targets
        )


def write_level(document: Document, level: LevelScene, buffers: Mapping[str, SharedBuffer]) -> None:
    """`buffers` has, by `Asset.key`, the assets whose geometry is to be shared rather than copied."""
    writer = _Writer(document, level.stage, level.options.shadow_strength, buffers)
    nodes = [node for node in level.nodes if node.role != "static" or node.drawn]
    targets, moving = {}, []
    for node in nodes:
        extras: Json = {"role": node.role} | ({"hidden": True} if node.hidden else {})
        if node.state and node.state.pickup:
            extras["pickup"] = node.state.pickup
        mirror = level.mirror_of(node)
        targets[node.entry] = writer.add_entry(node, extras, level.stage, mirror)
        if model := level.drawn_model_of(node):
            parts = writer.add_parts(targets[node.entry], model, mirror)
            if playing := level.playing(node):
                moving.append((model, {f"{node.label}-{playing.clip.name}{'-loop' * playing.loops}": playing}, parts))
    writer.link(nodes, targets)
    animation.add_texture_animations(document, writer.materials)
    for model, clips, parts in moving:
        writer.add_clips(model, clips, parts)


class _Writer:
    def __init__(
        self, document: Document, top: Asset, shadow_strength: float, buffers: Mapping[str, SharedBuffer]
    ) -> None:
        self._document, self._buffers = document, buffers
        self.materials = Materials(document, shadow_strength)
        self._meshes: dict[str, Meshes] = {}
        self._keys, self._file = 0, top.placed_in
        self._tracks: dict[object, list[tuple[Track, animation.Keys]]] = {}
        # Entries are named first, so that their names do not change with the mode or with the models in them.
        self._names = UniqueNames(node.label for node in top.nodes)

    def meshes(self, asset: Asset) -> Meshes:
        key = asset.key
        if key not in self._meshes:
            self._meshes[key] = Meshes(self._document, self.materials, asset, self._buffers.get(key))
        return self._meshes[key]

    def add_entry(self, node: Node, extras: Json, asset: Asset, mirror: Mirror | None = None) -> int:
        name = node.label if inert(node.label) == node.label else self._names.claim(inert(node.label))
        return self._add(name, node, {"entry": node.entry, "name": node.name} | extras, asset, mirror)

    def add_parts(self, parent: int, model: Asset, mirror: Mirror | None) -> Targets:
        """Put a model's drawn parts under a node."""
        parts, targets = model.with_ancestors([part for part in model.nodes if part.drawn]), {}
        for part in parts:
            extras = {"part": part.entry, "name": part.name}
            targets[part.entry] = self._add(self._names.claim(inert(part.name)), part, extras, model, mirror)
        self.link(parts, targets, parent)
        return targets

    def link(self, nodes: list[Node], targets: Targets, top: int | None = None) -> None:
        """Put each node under its parent, and those that have none under `top`, or else in the scene."""
        for node in nodes:
            self._document.attach(targets[node.entry], top if node.parent is None else targets[node.parent])

    def add_clips(self, model: Asset, clips: dict[str, Playing], targets: Targets) -> None:
        assert model.animation
        motion = cache(partial(Motion, model.animation, [node for node in model.nodes if node.entry in targets]))
        for name, playing in clips.items():
            clip, key = playing.clip, (model.key, playing.clip.name, playing.frame, playing.loops)
            if key not in self._tracks:  # The copies of a model share their keys.
                store = animation.KeyStore(self._document)
                self._tracks[key] = [
                    (track, store.add(track.times, track.values)) for track in motion().tracks(playing)
                ]
                self._keys += sum(len(track.times) for track, _ in self._tracks[key])
                limits.require(self._keys, 2 * limits.ELEMENTS, "keys in its animations", self._file)
            extras = {"first_frame": clip.first_frame, "last_frame": clip.last_frame, "fps": model.animation.fps}
            extras |= {"frame": playing.frame} if playing.frame != clip.first_frame else {}
            animation.add_clip(self._document, name, self._tracks[key], targets, extras)

    def _add(self, name: str, node: Node, extras: Json, asset: Asset, mirror: Mirror | None) -> int:
        for key, value in zip(_OPTIONAL, _optional_values(node), strict=True):
            if value is not None:
                extras[key] = value
        if node.follows_camera:
            extras["follows_camera"] = True
        if node.properties:
            extras["properties"] = node.properties
        index, json = self._document.add_node(name, node.pose, extras)
        if node.drawn:
            json["mesh"], *more = self.meshes(asset).drawn(node, mirror)
            for mesh in more:
                child = {"name": self._names.claim(inert(node.name)), "mesh": mesh}
                self._document.attach(self._document.add("nodes", child), index)
        return index
