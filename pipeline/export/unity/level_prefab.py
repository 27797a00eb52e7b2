"""A level's prefab. It repeats its models' objects and shares their assets, with no nested prefabs.

```
Stage        every mesh of the stage, with its collider
Common       the placements and volumes that are the same in every mode
Modes/NAME   those of one mode. Only the built mode is active
Waypoints
```
"""

import numpy as np
from msgspec.structs import replace

from pipeline.export.unity import components
from pipeline.export.unity.billboards import as_billboard
from pipeline.export.unity.library import Library
from pipeline.export.unity.objects import Objects, Use, name_of
from pipeline.export.unity.pickups import Pickups
from pipeline.export.unity.prefabs import GameObject
from pipeline.scene import transforms
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Box, Node, Pose, Volume
from pipeline.scene.start import PropState


class LevelPrefab:
    def __init__(self, library: Library, level: LevelScene, modes: dict[str, LevelScene], level_id: str) -> None:
        """`level` is in the mode that is on at first."""
        self._level, self._modes, self._level_id = level, modes, level_id
        folder = library.folder_of_level(level_id)
        self._objects = Objects(library, folder, level)
        self._pickups = Pickups(folder)

    def build(self) -> GameObject:
        level, root = self._level, GameObject()
        stage, common = root.add("Stage"), root.add("Common")
        groups = self._add_modes(root)
        for node in level.stage.nodes:
            if level.is_removed(node):
                continue
            if node.role == "static" and (node.drawn or node.blocks):
                use = Use(mirror=level.mirror_of(node))
                self._objects.add_mesh(stage.add(node.label, node.pose), level.stage, node, use)
            in_modes = {
                mode: scene.stage.by_entry[node.entry] for mode, scene in self._modes.items() if node.is_for(mode)
            }
            # A script may start the same prop differently in each mode.
            if len(in_modes) == len(groups) and all(own.state == node.state for own in in_modes.values()):
                self._add_to(common, level, node)
            else:
                for mode, own in in_modes.items():
                    self._add_to(groups[mode], self._modes[mode], own)
        if level.stage.waypoints:
            waypoints = root.add("Waypoints")
            for number, waypoint in enumerate(level.stage.waypoints):
                waypoints.add(f"Waypoint {number}", Pose(waypoint.position))
        return root

    def _add_modes(self, root: GameObject) -> dict[str, GameObject]:
        if not self._modes:
            return {}
        parent = root.add("Modes")
        groups = {mode: parent.add(mode) for mode in self._modes}
        for mode, group in groups.items():
            group.active = mode == self._level.options.mode
        return groups

    def _add_to(self, group: GameObject, level: LevelScene, node: Node) -> None:
        if node.role != "static":
            self._add_placement(group, node)
        if trigger := level.trigger_of(node):
            _add_volume(group, node, *trigger)

    def _add_placement(self, group: GameObject, node: Node) -> None:
        placed = group.add(node.label, node.pose)
        if node.state:
            placed.active = node.state.active
            if model := self._level.model_of(node):
                self._add_prop(placed, node, node.state, model)
        if effect := self._level.effect_of(node):
            # Beside a prop and not in it, since it plays even while the prop is switched off.
            self._objects.add_effect(group.add(f"{node.label} (effect)", node.pose) if node.model else placed, effect)

    def _add_prop(self, placed: GameObject, node: Node, state: PropState, model: Asset) -> None:
        """One that is inactive is whole, so that ticking its box is enough."""
        level = self._level
        if state.pickup:
            if box := level.local_box(node):
                placed.components.append(components.trigger(box))
            placed = self._pickups.add_motion(placed, state.pickup)
        use = Use(level.is_drawn_once_active(node), state.blocks, state.damage, level.mirror_of(node))
        if node.billboard:
            model = as_billboard(model, node.billboard, f"{model.name} as {node.label} in level {self._level_id}")
        self._objects.add_model(placed, model, use, level.playing(node))


def _add_volume(group: GameObject, node: Node, volume: Volume, box: Box) -> None:
    """Its scale goes into its box, since Unity refuses a box whose scale is negative."""
    low, high = map(transforms.vector, np.multiply(box, node.pose.scale))
    pose = replace(node.pose, scale=Pose().scale)
    group.add(f"{node.label} ({name_of(volume)})", pose, components.trigger((low, high)))
