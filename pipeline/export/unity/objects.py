"""This module makes the GameObjects of a stage's meshes, of models and of effects."""

from collections.abc import Iterator
from functools import cache

from pipeline.export.unity import components, particles, physics, sounds
from pipeline.export.unity.animations import Animations
from pipeline.export.unity.components import Component
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.meshes import add_drawn
from pipeline.export.unity.prefabs import GameObject
from pipeline.scene.nodes import Pose, Volume
from pipeline.scene.particles import Particles, particles_of
from pipeline.scene.tree import Copy, Instance, Trigger

Parts = dict[int, GameObject]
"""Parts give the GameObject of each entry."""


class Objects:
    def __init__(self, library: Library, materials: Materials, file: str) -> None:
        """`file` is the source that a message about a limit names."""
        self._library, self._materials, self._animations = library, materials, Animations(library, file)
        self.components_of = cache(lambda instance: list(self._components(instance)))
        self._particles_of = cache(lambda effect: list(self._particles(effect)))

    def _components(self, instance: Instance) -> Iterator[Component]:
        """Yields an instance's renderer and collider. They share an object, so that a user drags them out together."""
        if (mesh := instance.mesh) and not mesh.look.is_skinned:
            yield components.mesh_filter(add_drawn(self._library.folder_of(mesh.asset), instance.node.label, mesh))
            yield components.mesh_renderer(self._materials.of(instance.node.label, mesh), mesh.shown)
        if instance.collider and (shape := self._library.colliders.get(instance.collider)):
            floor = instance.collider.floor
            yield components.mesh_collider(shape, physics.material_of(self._library, floor) if floor else None)

    def add_model(self, root: GameObject, model: Copy) -> None:
        """Adds a model's parts with their triggers, effects and clips."""
        parts = self.add_parts(root, model)
        for instance in model.instances:
            part = parts[instance.node.entry]
            for trigger in (trigger for trigger in instance.triggers if trigger.box):
                part.add(name_of(trigger.volume) if trigger.volume else trigger.kind, Pose(), *_trigger(trigger, model))
            if instance.collider and model.colliders_move:
                part.components.append(components.rigidbody())
        physics.add_physics(self._library, model, parts)
        for instance in model.instances:
            if effect := instance.effect:
                (holder := parts[instance.node.entry]).active = not instance.is_waiting
                self.add_effect(holder.add(effect.asset.name), effect)
        if model.asset.clips and parts:
            root.components.append(self._animations.of_model(model, paths_from(root, parts)))

    def add_effect(self, root: GameObject, effect: Copy, repeats: bool = True) -> None:
        """Adds an effect's shapes, models, sounds and particles."""
        parts, systems = self.add_parts(root, effect), {}
        for instance in effect.instances:
            part = parts[instance.node.entry]
            if model := instance.model:
                self.add_parts(part.add(model.asset.name), model)
            if instance.speaker:
                part.components.append(sounds.placed(self._library, instance.speaker))
        for system, own in self._particles_of(effect):
            added = root.add(system.name, Pose(system.position), *own)
            added.active, systems[added.name] = not (system.window and system.window[0] > 0), system
        root.components += self._animations.of_effect(effect, paths_from(root, parts), systems, repeats)

    def _particles(self, effect: Copy) -> Iterator[tuple[Particles, list[Component]]]:
        for system in particles_of(effect):
            material = self._materials.of_particles(effect.asset, system)
            yield system, particles.components_of(self._library.folder_of(effect.asset), system, material)

    def add_parts(self, root: GameObject, copy: Copy) -> Parts:
        parts: Parts = {}
        for instance in copy.parents_first():
            node = instance.node
            parent = root if node.parent is None else parts[node.parent]
            parts[node.entry] = parent.add(node.label, node.pose, *self.components_of(instance))
        return parts


def paths_from(root: GameObject, parts: Parts) -> dict[int, str]:
    return {entry: part.path_from(root) for entry, part in parts.items()}


def _trigger(trigger: Trigger, model: Copy) -> list[Component]:
    """Returns a trigger's components. Unity reports a moving trigger's hit on a resting body only with a Rigidbody."""
    assert trigger.box
    moves = model.asset.is_weapon or bool(model.asset.clips)
    return [components.trigger(trigger.box), *[components.rigidbody()] * moves]


def name_of(volume: Volume) -> str:
    """Returns a trigger's name, which says what the trigger is, since tags and layers belong to the user's project."""
    return " ".join(str(word) for word in (volume.kind, volume.damage, volume.team) if word is not None)
