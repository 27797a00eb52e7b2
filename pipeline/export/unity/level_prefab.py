"""A level's prefab has no nested prefabs. It repeats its models' objects, and shares their assets.

```
Stage        every mesh of the stage, with its collider
Common       the placements and volumes that are the same in every mode
Modes/NAME   those of one mode. Only the built mode is active
Sectors/N    those that are there only while one sector is on
Waypoints
Effects      the effects of hits and breaking, switched off, for a game to copy
Snow
```
"""

import numpy as np
from msgspec.structs import replace

from pipeline.export.unity import components, physics
from pipeline.export.unity.objects import Objects, name_of
from pipeline.export.unity.pickups import Pickups
from pipeline.export.unity.prefabs import GameObject
from pipeline.scene import transforms
from pipeline.scene.nodes import Pose
from pipeline.scene.tree import Group, Instance, Scene, Trigger


class LevelPrefab:
    def __init__(self, scene: Scene, objects: Objects, pickups: Pickups) -> None:
        self._scene, self._objects, self._pickups = scene, objects, pickups
        self._placed: dict[int, list[tuple[GameObject, Instance]]] = {}
        self._spares = {effect.asset.name for effect in scene.spare_effects}
        self.root = root = GameObject()
        self._stage, self._common = root.add("Stage"), root.add("Common")
        modes = root.add("Modes") if scene.modes else root
        self._groups = {mode: modes.add(mode) for mode in scene.modes}
        for mode, group in self._groups.items():
            group.active = mode == scene.mode
        stage = scene.root
        sectors = root.add("Sectors") if (count := stage.asset.as_stage.sectors) else root
        self._sectors = [self._common.group(str(number + 1), sectors) for number in range(count)]
        for instance in (instance for instance in stage.instances if not instance.is_removed):
            self._add(instance, stage.pose_of(instance))
        for placed, instance in (pair for own in self._placed.values() for pair in own):
            self._add_facts(placed, instance)
        if points := stage.asset.as_stage.waypoints:
            waypoints = root.add("Waypoints")
            for number, waypoint in enumerate(points):
                waypoints.add(f"Waypoint {number}", Pose(waypoint.position))
        if scene.spare_effects:
            (spares := root.add("Effects")).active = False
            for effect in scene.spare_effects:
                objects.add_effect(spares.add(effect.asset.name), effect, repeats=False)
        if scene.snow:
            objects.add_effect(root.add("Snow", scene.snow_pose), scene.snow)

    def _groups_of(self, group: Group) -> list[GameObject]:
        if isinstance(group, int):
            return [self._sectors[group - 1]]
        return [self._common] if group is None else [self._groups[mode] for mode in group]

    def _add(self, instance: Instance, pose: Pose) -> None:
        label = instance.node.label
        if instance.node.role != "static":
            for group in self._groups_of(instance.group):
                placed = self._add_placement(group, instance, pose)
                self._placed.setdefault(instance.node.entry, []).append((placed, instance))
            return
        if instance.mesh or instance.node.rules.blocks or instance.collider:
            added = self._stage.add(label, pose, *self._objects.components_of(instance))
            added.is_static = not (instance.mesh and instance.mesh.look.needs_pivot)
            added.layer = physics.layer_of(floor) if (floor := instance.node.physics.floor) else 0
        for trigger in instance.triggers:
            for group in self._groups_of(trigger.modes):
                _add_volume(group, label, pose, trigger)

    def _add_placement(self, group: GameObject, instance: Instance, pose: Pose) -> GameObject:
        """Adds a placement. An inactive prop has all of its objects, so that ticking its box is enough to show it."""
        label, state = instance.node.label, instance.state
        holder = placed = group.add(label, pose)
        placed.active = instance.is_active
        for trigger in instance.triggers:
            if trigger.volume:
                _add_volume(placed, label, Pose(), trigger)
            elif trigger.box:
                placed.components.append(components.trigger(trigger.box))
        if instance.model:
            if state and state.pickup:
                holder = self._pickups.add_motion(placed, state.pickup, self._scene.root.up_in_own_space(instance))
            self._objects.add_model(holder, instance.model)
        if instance.effect:
            # The effect is beside a prop and not in it, since it plays even while the prop is switched off.
            self._objects.add_effect(group.add(f"{label} (effect)", pose) if state else placed, instance.effect)
        return placed

    def _add_facts(self, placed: GameObject, instance: Instance) -> None:
        """Adds the ground and the rules for breaking as named objects. A prefab without a script has no fields."""
        if instance.ground:
            placed.add("Ground", Pose(self._scene.root.ground_in_own_space(instance)))
        if breaks := instance.breaks:
            loot = (own for entry in breaks.loot for own, _ in self._placed.get(entry, ()))
            facts = {
                "Health": [str(breaks.health)],
                "Clip": list(filter(None, [instance.break_clip])),
                "HitEffect": self._spares.intersection([breaks.hit_effect]),
                "BreakEffect": self._spares.intersection([breaks.break_effect]),
                "RandomLoot" if breaks.random_loot else "Loot": [
                    it.path_from(self.root).replace("/", " > ") for it in loot
                ],
            }
            holder = placed.add("Breaks")
            for key in ("Health", "Clip", "HitEffect", "BreakEffect", "Loot", "RandomLoot"):
                fact = holder.add(key)
                for name in facts.get(key, ()):
                    fact.add(name)


def _add_volume(parent: GameObject, label: str, pose: Pose, trigger: Trigger) -> None:
    """Adds a volume's trigger. The scale goes into the box, since Unity refuses a box whose scale is negative."""
    if trigger.volume and trigger.box:
        low, high = map(transforms.vector, np.multiply(trigger.box, pose.scale))
        name = f"{label} ({name_of(trigger.volume)})"
        parent.add(name, replace(pose, scale=Pose().scale), components.trigger((low, high)))
