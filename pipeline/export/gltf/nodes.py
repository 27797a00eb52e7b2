"""glTF nodes: a scene's own, and the models and effects that they place."""

from collections.abc import Mapping
from functools import cache, partial
from operator import attrgetter

import msgspec

from pipeline import limits
from pipeline.export.gltf import animation
from pipeline.export.gltf.document import Document, Json, inert
from pipeline.export.gltf.materials import Materials
from pipeline.export.gltf.meshes import Meshes
from pipeline.export.gltf.shared_files import SharedFile
from pipeline.names import UniqueNames
from pipeline.scene.animation import Motion, Playing, Track
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node
from pipeline.scene.options import Mirror

_OPTIONAL = ("model", "container", "effect", "team", "volume", "billboard", "wave", "element")
_optional_values = attrgetter(*_OPTIONAL)
Targets = dict[int, int]
"""The document's node for each entry of an asset."""


class NodeWriter:
    def __init__(self, document: Document, scene: LevelScene, buffers: Mapping[str, SharedFile]) -> None:
        self._document, self._scene, self._buffers = document, scene, buffers
        self._materials = Materials(document, scene.options.shadow_strength)
        self._moving: list[tuple[Asset, dict[str, Playing], Targets]] = []
        self._effects: dict[str, list[Targets]] = {}
        self._meshes: dict[str, Meshes] = {}
        self._keys, self._file = 0, scene.stage.placed_in
        self._tracks: dict[object, list[tuple[Track, animation.Keys]]] = {}
        # Entries are named first, so that their names do not change with the mode or with the models in them.
        self._names = UniqueNames(node.label for node in scene.stage.nodes)

    def meshes(self, asset: Asset) -> Meshes:
        key = asset.key
        if key not in self._meshes:
            self._meshes[key] = Meshes(self._document, self._materials, asset, self._buffers.get(key))
        return self._meshes[key]

    def add_entry(self, node: Node, extras: Json, mirror: Mirror | None = None) -> int:
        name = node.label if inert(node.label) == node.label else self._names.claim(inert(node.label))
        stage = self._scene.stage
        return self._add(name, node, {"entry": node.entry, **stage.naming(node), **extras}, stage, mirror)

    def add_placed(self, parent: int, node: Node, mirror: Mirror | None = None, with_effects: bool = True) -> None:
        """Put the model and the effect that a node places under it."""
        scene = self._scene
        if model := scene.drawn_model_of(node):
            parts = [part for part in model.nodes if part.drawn or (with_effects and scene.effect_of(part))]
            targets = self._add_copy(parent, model, model.with_ancestors(parts), "part", mirror, with_effects)
            if playing := scene.playing(node):
                self._moving.append(
                    (model, {f"{node.label}-{playing.clip.name}{'-loop' * playing.loops}": playing}, targets)
                )
        if with_effects and (effect := scene.effect_of(node)):
            targets = self._add_copy(parent, effect, effect.nodes, "effect_part", None, with_effects=False)
            self._effects.setdefault(effect.name, []).append(targets)

    def _add_copy(
        self, parent: int, asset: Asset, nodes: list[Node], key: str, mirror: Mirror | None, with_effects: bool
    ) -> Targets:
        targets = {}
        for node in nodes:
            extras = {key: node.entry, "name": node.name}
            targets[node.entry] = self._add(self._names.claim(inert(node.name)), node, extras, asset, mirror)
            if node.model or node.effect:
                self.add_placed(targets[node.entry], node, None, with_effects)
        self.link(nodes, targets, parent)
        return targets

    def add_timeline(self, effect: Asset, name: str, copies: list[Targets]) -> None:
        assert effect.timeline
        colouring, own = self._materials.colouring, self.meshes(effect).material_indices
        animation.add_timeline(
            self._document, name, effect.timeline, copies, {n: colouring[n] for n in own if n in colouring}
        )

    def finish(self) -> None:
        """Add the animations of all that moves by itself."""
        animation.add_texture_animations(self._document, self._materials)
        for model, clips, targets in self._moving:
            self.add_clips(model, clips, targets)
        for name, copies in self._effects.items():
            self.add_timeline(self._scene.effects[name], f"effect-{name}-loop", copies)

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
        if node.emitter:
            material = self.meshes(asset).material((node.emitter.material, False))
            extras["emitter"] = msgspec.structs.replace(node.emitter, material=material)
        if node.sound:
            path = self._scene.sounds.get(node.sound.name)
            extras["sound"] = msgspec.structs.asdict(node.sound) | (self._document.file_reference(path) if path else {})
        if node.effect and (effect := self._scene.effect_of(node)) and effect.timeline:
            extras["effect_duration"] = effect.timeline.duration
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
