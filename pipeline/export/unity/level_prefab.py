"""A level's prefab. It repeats its models' objects and shares their assets, with no nested prefabs.

```
Stage        every mesh of the stage, with its collider
Common       the placements and volumes of every mode
Modes/NAME   those of one mode. Only the built mode is active
Waypoints
```
"""

from collections.abc import Sequence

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
from pipeline.scene.nodes import Node, Pose, Volume
from pipeline.scene.start import PropState


class LevelPrefab:
    def __init__(self, library: Library, level: LevelScene, level_id: str) -> None:
        self._level, self._level_id = level, level_id
        folder = library.folder_of_level(level_id)
        self._objects = Objects(library, folder, level)
        self._pickups = Pickups(folder)

    def build(self, modes: Sequence[str]) -> GameObject:
        level, root = self._level, GameObject()
        stage, common = root.add("Stage"), root.add("Common")
        groups = self._add_modes(root, modes)
        for node in level.stage.nodes:
            if level.is_removed(node):
                continue
            if node.role == "static" and (node.drawn or node.blocks):
                use = Use(mirror=level.mirror_of(node))
                self._objects.add_mesh(stage.add(node.label, node.pose), level.stage, node, use)
            offering = [groups[mode] for mode in modes if node.modes is None or mode in node.modes]
            for group in [common] if len(offering) == len(modes) else offering:
                if node.role != "static":
                    self._add_placement(group, node)
                if node.volume:
                    self._add_volume(group, node, node.volume)
        if level.stage.waypoints:
            waypoints = root.add("Waypoints")
            for number, waypoint in enumerate(level.stage.waypoints):
                waypoints.add(f"Waypoint {number}", Pose(waypoint.position))
        return root

    def _add_modes(self, root: GameObject, modes: Sequence[str]) -> dict[str, GameObject]:
        if not modes:
            return {}
        parent = root.add("Modes")
        groups = {mode: parent.add(mode) for mode in modes}
        for mode, group in groups.items():
            group.active = mode == self._level.options.mode
        return groups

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
        use = Use(not node.hidden if state.active else state.visible, state.blocks, state.damage, level.mirror_of(node))
        if node.billboard:
            model = as_billboard(model, node.billboard, f"{model.name} as {node.label} in level {self._level_id}")
        self._objects.add_model(placed, model, use, level.playing(node))

    def _add_volume(self, group: GameObject, node: Node, volume: Volume) -> None:
        """Its scale goes into its box, since Unity refuses a box whose scale is negative."""
        if box := self._level.local_box(node):
            low, high = map(transforms.vector, np.multiply(box, node.pose.scale))
            pose = replace(node.pose, scale=Pose().scale)
            group.add(f"{node.label} ({name_of(volume)})", pose, components.trigger((low, high)))
