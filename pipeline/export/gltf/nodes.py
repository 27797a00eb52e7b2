"""This module writes the glTF nodes of a scene, and of the models and effects that the scene places."""

from collections.abc import Mapping
from functools import cache, partial

import msgspec

from pipeline import limits
from pipeline.export.extras import anywhere, numbered, of_speaker
from pipeline.export.gltf import animation
from pipeline.export.gltf.document import Document, Json, inert
from pipeline.export.gltf.materials import Materials
from pipeline.export.gltf.meshes import Meshes
from pipeline.export.gltf.shared_files import SharedFile
from pipeline.names import UniqueNames
from pipeline.phrases import phrase
from pipeline.scene.animation import Motion, Playing, Track
from pipeline.scene.asset import Asset
from pipeline.scene.physics import NO_PHYSICS
from pipeline.scene.tree import Copy, Instance, Scene

Targets = dict[int, int]
"""Targets give the document's node for each entry of an asset."""


def _is_needed(part: Instance) -> bool:
    return bool(part.mesh or part.effect or part.triggers or part.is_waiting) or part.node.physics != NO_PHYSICS


class NodeWriter:
    def __init__(self, document: Document, scene: Scene, buffers: Mapping[str, SharedFile]) -> None:
        self._document, self._scene, self._buffers = document, scene, buffers
        self._materials = Materials(document)
        self._moving: list[tuple[Copy, dict[str, Playing], Targets]] = []
        self._effects: dict[Copy, list[Targets]] = {}
        self._meshes: dict[str, Meshes] = {}
        self._keys = 0
        self._tracks: dict[object, list[tuple[Track, animation.Keys]]] = {}
        self._seen_parts = cache(lambda model: model.keeping(list(filter(_is_needed, model.instances))))
        # Entries are named first, so that their names do not change with the mode or with the models in them.
        self._names = UniqueNames(node.label for node in (*scene.root.asset.nodes, *scene.root.nodes))
        document.scene_extras |= {"sun": scene.sun} if scene.sun else {}

    def meshes(self, asset: Asset) -> Meshes:
        key = asset.key
        if key not in self._meshes:
            self._meshes[key] = Meshes(self._document, self._materials, asset, self._buffers.get(key))
        return self._meshes[key]

    def add_entry(self, instance: Instance, extras: Json) -> int:
        node = instance.node
        name = node.label if inert(node.label) == node.label else self._names.claim(inert(node.label))
        return self._add(
            name, instance, numbered("entry", node) | self._scene.naming(node) | extras, self._scene.root.asset
        )

    def add_placed(self, parent: int, instance: Instance) -> None:
        """Puts the model and the effect that an instance places under its node."""
        if instance.model and (model := self._seen_parts(instance.model)).instances:
            targets = self._add_copy(parent, model, "part")
            if playing := model.playing:
                name = f"{instance.node.label}-{playing.clip.name}{'-loop' * playing.loops}"
                self._moving.append((model, {name: playing}, targets))
        if instance.effect:
            targets = self._add_copy(parent, instance.effect, "effect_part")
            self._effects.setdefault(instance.effect, []).append(targets)

    def _add_copy(self, parent: int, copy: Copy, key: str) -> Targets:
        targets = {}
        for instance in copy.instances:
            node = instance.node
            extras = numbered(key, node) | {"name": node.name}
            targets[node.entry] = self._add(self._names.claim(inert(node.name)), instance, extras, copy.asset)
            if instance.model or instance.effect:
                self.add_placed(targets[node.entry], instance)
        self.link(copy, targets, parent)
        return targets

    def add_timeline(self, effect: Asset, name: str, copies: list[Targets]) -> None:
        assert effect.timeline
        # An importer warns of an animated material that no mesh has. An emitter's colours are in its extras.
        drawn = {primitive["material"] for mesh in self._document.lists["meshes"] for primitive in mesh["primitives"]}
        colouring, own = self._materials.colouring, [n for n in self.meshes(effect).material_indices if n in drawn]
        animation.add_timeline(
            self._document, name, effect.timeline, copies, {n: colouring[n] for n in own if n in colouring}
        )

    def finish(self) -> None:
        """Adds the animations of everything that moves by itself: textures, models and effects."""
        animation.add_texture_animations(self._document, self._materials)
        for model, clips, targets in self._moving:
            self.add_clips(model, clips, targets)
        for effect, copies in self._effects.items():
            self.add_timeline(effect.asset, f"effect-{effect.asset.name}-loop", copies)

    def link(self, copy: Copy, targets: Targets, top: int | None = None) -> None:
        """Puts each node under its parent. A node with no parent goes under `top`, or else in the scene."""
        for node in copy.nodes:
            self._document.attach(targets[node.entry], top if node.parent is None else targets[node.parent])

    def add_clips(self, model: Copy, clips: dict[str, Playing], targets: Targets) -> None:
        frames = model.asset.animation
        assert frames
        motion = cache(partial(Motion, frames, model.nodes))
        for name, playing in clips.items():
            clip, key = playing.clip, (model.asset.key, *targets, playing.clip.name, playing.frame, playing.loops)
            if key not in self._tracks:  # The copies of a model share their keys.
                store = animation.KeyStore(self._document)
                self._tracks[key] = [
                    (track, store.add(track.times, track.values)) for track in motion().tracks(playing)
                ]
                self._keys += sum(len(track.times) for track, _ in self._tracks[key])
                limits.require(
                    self._keys, 2 * limits.ELEMENTS, phrase("keys in its animations"), self._scene.root.asset.placed_in
                )
            extras = {"first_frame": clip.first_frame, "last_frame": clip.last_frame, "fps": frames.fps}
            extras |= {"frame": playing.frame} if playing.frame != clip.first_frame else {}
            animation.add_clip(self._document, name, self._tracks[key], targets, extras)

    def _add(self, name: str, instance: Instance, extras: Json, asset: Asset) -> int:
        node = instance.node
        index, json = self._document.add_node(name, node.pose, extras | self._described(instance, asset))
        if instance.mesh:
            json["mesh"], *more = self.meshes(instance.mesh.asset).drawn(node.name, instance.mesh)
            for mesh in more:
                child = {"name": self._names.claim(inert(node.name)), "mesh": mesh}
                self._document.attach(self._document.add("nodes", child), index)
        return index

    def _described(self, instance: Instance, asset: Asset) -> Json:
        extras, part = anywhere(instance), instance.node.in_effect
        if part.emitter:
            material = self.meshes(asset).material((part.emitter.material, False))
            extras["emitter"] = msgspec.structs.replace(part.emitter, material=material)
        if part.sound:
            extras["sound"] = msgspec.structs.asdict(part.sound)
        if speaker := instance.speaker:
            extras["sound"] |= of_speaker(speaker) | self._document.file_reference(speaker.file)
        return extras
