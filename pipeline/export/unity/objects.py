"""The GameObjects of a stage's meshes, of models and of effects."""

from collections.abc import Iterator

from msgspec import Struct

from pipeline.export.unity import components, sounds
from pipeline.export.unity.animations import Animations
from pipeline.export.unity.components import Component
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.prefabs import GameObject
from pipeline.scene import transforms
from pipeline.scene.animation import Playing
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node, Volume
from pipeline.scene.options import Mirror

Parts = dict[int, GameObject]
"""By entry."""


class Use(Struct, frozen=True):
    """How one copy of a model differs from the model."""

    shown: bool = True
    blocks: bool = True
    damage: int = 0
    mirror: Mirror | None = None


class Objects:
    def __init__(self, library: Library, folder: Folder, scene: LevelScene) -> None:
        """What the scene's settings change goes in `folder`."""
        self._library, self._scene = library, scene
        self._materials = Materials(library, folder, scene.options)
        self._animations = Animations(library, scene)
        self._components: dict[tuple[str, int, Use], list[Component]] = {}

    def add_mesh(self, game_object: GameObject, asset: Asset, node: Node, use: Use) -> None:
        """The collider is on the same object as the picture, so that the two are dragged out together."""
        if (key := (asset.key, node.entry, use)) not in self._components:
            self._components[key] = list(self._mesh_components(asset, node, use))
        game_object.components += self._components[key]

    def _mesh_components(self, asset: Asset, node: Node, use: Use) -> Iterator[Component]:
        meshes = self._library.meshes_of(asset)
        if node.drawn:
            yield components.mesh_filter(meshes.drawn(node))
            yield components.mesh_renderer(self._materials.of(asset, node, use.mirror), use.shown)
        if use.blocks and node.blocks and (collider := meshes.collider(node)):
            yield components.mesh_collider(collider)

    def add_model(self, root: GameObject, model: Asset, use: Use, playing: Playing | None) -> None:
        """Posed as it is given, with its triggers, effects and clips."""
        parts = self._add_nodes(root, model, use)
        for node, volume in model.volumes(use.damage):
            if box := transforms.local_box(node.primitives):
                parts[node.entry].add(name_of(volume)).components.append(components.trigger(box))
        for node in model.nodes:
            if use.shown and (effect := self._scene.effect_of(node)):
                self.add_effect(parts[node.entry].add(effect.name), effect)
        if model.animation and model.animation.clips and parts:
            root.components.append(self._animations.of_model(model.name, _paths(root, parts), playing))

    def add_effect(self, root: GameObject, effect: Asset) -> None:
        """Its shapes, models and sounds, looping. An emitter is an empty object."""
        scene, parts = self._scene, self._add_nodes(root, effect, Use(blocks=False))
        for node in effect.nodes:
            if model := scene.drawn_model_of(node):
                self._add_nodes(parts[node.entry].add(model.name), model, Use(blocks=False))
            if effect.timeline and node.sound and (path := scene.sounds.get(node.sound.name)):
                source = sounds.placed(self._library, path, node.sound, effect.timeline.duration)
                parts[node.entry].components.append(source)
        root.components += self._animations.of_effect(effect, _paths(root, parts))

    def _add_nodes(self, root: GameObject, asset: Asset, use: Use) -> Parts:
        children: dict[int | None, list[Node]] = {}
        for node in asset.nodes:
            children.setdefault(node.parent, []).append(node)
        parts: Parts = {}
        waiting = children.get(None, [])
        for node in waiting:
            parts[node.entry] = (root if node.parent is None else parts[node.parent]).add(node.label, node.pose)
            self.add_mesh(parts[node.entry], asset, node, use)
            waiting += children.get(node.entry, [])
        return parts


def _paths(root: GameObject, parts: Parts) -> dict[int, str]:
    return {entry: part.path_from(root) for entry, part in parts.items()}


def name_of(volume: Volume) -> str:
    """Tags and layers belong to the user's project, so a trigger says what it is in its name."""
    return " ".join(str(word) for word in (volume.kind, volume.damage, volume.team) if word is not None)
