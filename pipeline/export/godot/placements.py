"""This module adds the nodes of a level's props, spawns, effects and markers."""

from functools import cache

import numpy as np

from pipeline.export.extras import Json, anywhere, in_a_level, numbered
from pipeline.export.godot.assets import AssetScenes
from pipeline.export.godot.nodes import Node
from pipeline.export.godot.parts import EXTRAS, Parts, add_areas, set_extras
from pipeline.scene import transforms
from pipeline.scene.nodes import Pose
from pipeline.scene.tree import Copy, Instance, Scene

_DISABLED = 4
"""A node with this process mode has no body in the physics, and plays nothing."""
_WITH_EXTRAS = ("StaticBody3D", "AnimatableBody3D", "RigidBody3D", "Area3D", "AudioStreamPlayer3D")


def extras_of(scene: Scene, instance: Instance) -> Json:
    return numbered("entry", instance.node) | scene.naming(instance.node) | in_a_level(instance) | anywhere(instance)


def identity_in(extras: Json) -> Json:
    return {key: extras[key] for key in ("entry", "name", "role", "floor") if key in extras}


class Placements:
    def __init__(self, scene: Scene, parts: Parts, scenes: AssetScenes) -> None:
        self._scene, self._output, self._scenes = scene, parts.output, scenes
        self._up = cache(scene.root.up_in_own_space)
        self._spares = {effect.asset.name: effect for effect in scene.spare_effects}

    def add(self, group: Node, instance: Instance, pose: Pose) -> None:
        """Adds a placement. An inactive prop has all of its nodes, so that setting `active` is enough to show it."""
        label, extras, is_spawn = instance.node.label, extras_of(self._scene, instance), instance.node.role == "spawn"
        placed = group.add(label, "Marker3D" if is_spawn else "Node3D", pose)
        placed.groups = ["spawns"] * is_spawn
        set_extras(placed, extras)
        if instance.ground:
            placed.add("Ground", "Marker3D", Pose(self._scene.root.ground_in_own_space(instance)))
        add_areas(placed, instance.triggers, extras)
        if instance.model:
            model = self._place(placed, "Model", instance.model, extras)
            if instance.state and (pickup := instance.state.pickup):
                model.properties["position"] = transforms.vector(self._up(instance) * pickup.lift)
        if instance.state:
            placed.properties |= {"script": self._output.script("prop"), **self._as_prop(instance)}
            placed.groups += ["breakables"] * bool(instance.breaks)
        if instance.effect:  # A prop's effect is its sibling, since the effect plays even while the prop is inactive.
            holder = group.add(f"{label} effect", "Node3D", pose) if instance.state else placed
            set_extras(holder, extras)
            self._place(holder, "Effect", instance.effect, extras)

    def _place(self, parent: Node, name: str, copy: Copy, extras: Json) -> Node:
        """Adds a copy's scene. The extras of its bodies, areas and sounds say which placement they belong to."""
        scene = self._scenes.placed(copy)
        added, own = parent.add(name, scene.file), identity_in(extras)
        for node in (node for node in scene.root.walk() if node.kind in _WITH_EXTRAS):
            inner = node.properties.get(EXTRAS, {})
            assert isinstance(inner, dict)
            set_extras(added.inside(node.path), inner | own)
        return added

    def _as_prop(self, instance: Instance) -> Json:
        assert instance.state
        values: Json = {} if instance.is_active else {"active": False, "visible": False, "process_mode": _DISABLED}
        if pickup := instance.state.pickup:
            values["motion"] = (pickup.spin, pickup.lift, pickup.bob, pickup.bob_rate)
            values["up"] = transforms.vector(self._up(instance))
        if breaks := instance.breaks:
            facts = {"health": breaks.health, "break_clip": instance.break_clip, "random_loot": breaks.random_loot}
            values |= {key: value for key, value in facts.items() if value}
            values |= {"loot": np.array(breaks.loot, int)} if breaks.loot else {}
            for key, name in (("hit_effect", breaks.hit_effect), ("break_effect", breaks.break_effect)):
                values |= {key: self._scenes.placed(self._spares[name]).file} if name in self._spares else {}
        return values
