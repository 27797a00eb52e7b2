"""The GameObjects of a stage's meshes, of models and of effects."""

from collections.abc import Iterator
from functools import cache

from pipeline.export.unity import components, sounds
from pipeline.export.unity.animations import Animations
from pipeline.export.unity.components import Component
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.prefabs import GameObject
from pipeline.scene.nodes import Volume
from pipeline.scene.tree import Copy, Instance

Parts = dict[int, GameObject]
"""The object of each entry."""


class Objects:
    def __init__(self, library: Library, materials: Materials, file: str) -> None:
        """`file` is the source that a message about a limit names."""
        self._library, self._materials, self._animations = library, materials, Animations(library, file)
        self.components_of = cache(lambda instance: list(self._components(instance)))

    def _components(self, instance: Instance) -> Iterator[Component]:
        """The collider is on the same object as the picture, so that the two are dragged out together."""
        if mesh := instance.mesh:
            yield components.mesh_filter(self._library.meshes_of(mesh.asset).drawn(instance.node.label, mesh))
            yield components.mesh_renderer(self._materials.of(instance.node.label, mesh), mesh.shown)
        if instance.collider and (shape := self._library.colliders.get(instance.collider)):
            yield components.mesh_collider(shape)

    def add_model(self, root: GameObject, model: Copy) -> None:
        """Adds a model's parts with their triggers, effects and clips."""
        parts = self._add_parts(root, model)
        for instance in model.instances:
            for trigger in instance.triggers:
                if trigger.volume and trigger.box:
                    parts[instance.node.entry].add(name_of(trigger.volume)).components += [
                        components.trigger(trigger.box)
                    ]
        for instance in model.instances:
            if effect := instance.effect:
                self.add_effect(parts[instance.node.entry].add(effect.asset.name), effect)
        if model.asset.clips and parts:
            root.components.append(self._animations.of_model(model, _paths(root, parts)))

    def add_effect(self, root: GameObject, effect: Copy) -> None:
        """Adds an effect's shapes, models and sounds, looping. An emitter is an empty object."""
        parts, timeline = self._add_parts(root, effect), effect.asset.timeline
        for instance in effect.instances:
            part, sound = parts[instance.node.entry], instance.node.in_effect.sound
            if model := instance.model:
                self._add_parts(part.add(model.asset.name), model)
            if timeline and sound and instance.sound_file:
                part.components.append(sounds.placed(self._library, instance.sound_file, sound, timeline.duration))
        root.components += self._animations.of_effect(effect, _paths(root, parts))

    def _add_parts(self, root: GameObject, copy: Copy) -> Parts:
        parts: Parts = {}
        for instance in copy.parents_first():
            node = instance.node
            parent = root if node.parent is None else parts[node.parent]
            parts[node.entry] = parent.add(node.label, node.pose, *self.components_of(instance))
        return parts


def _paths(root: GameObject, parts: Parts) -> dict[int, str]:
    return {entry: part.path_from(root) for entry, part in parts.items()}


def name_of(volume: Volume) -> str:
    """Tags and layers belong to the user's project, so a trigger says what it is in its name."""
    return " ".join(str(word) for word in (volume.kind, volume.damage, volume.team) if word is not None)
