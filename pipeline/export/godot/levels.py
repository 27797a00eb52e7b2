"""A level's scene. The stage is in the main file, and level.gd starts a mode by making the two others again.

```
Stage    every mesh of the stage, with its body
Common   the placements and volumes that are the same in every mode
Mode     those of the mode that is on
```
"""

import numpy as np

from pipeline.export.godot import surroundings
from pipeline.export.godot.assets import AssetScenes
from pipeline.export.godot.materials import Materials
from pipeline.export.godot.nodes import Node
from pipeline.export.godot.parts import Parts, add_area, set_extras
from pipeline.export.godot.placements import Placements, extras_of
from pipeline.scene.catalogue import Waypoint
from pipeline.scene.tree import Modes, Scene


def add_level(parts: Parts, scene: Scene, panorama: str | None, music: str | None) -> None:
    output, stage, scenes = parts.output, scene.root, AssetScenes(parts)
    root, materials = Node("Level", "Node3D", script=output.script("level")), Materials(output, scene.sun)
    surroundings.add(root, output, scene.sun, panorama, music)
    if scene.snow:
        root.add("Snow", scenes.placed(scene.snow).file)
    houses, common, placements = root.add("Stage", "Node3D"), Node("Common", "Node3D"), Placements(scene, parts, scenes)
    groups = {mode: Node("Mode", "Node3D") for mode in scene.modes or [""]}

    def groups_of(modes: Modes) -> list[Node]:
        return [common] if modes is None else [groups[mode] for mode in modes]

    parts.prepare_shapes(stage.instances)
    for instance in (instance for instance in stage.instances if not instance.is_removed):
        pose, extras = stage.pose_of(instance), extras_of(scene, instance)
        if instance.node.role != "static":
            for group in groups_of(instance.modes):
                placements.add(group, instance, pose)
            continue
        if instance.mesh or instance.collider:
            house = parts.add(houses, instance, pose, materials)
            for node in filter(None, (house, parts.add_body(house, instance.collider, moves=False))):
                set_extras(node, extras)
        for trigger, box in ((trigger, trigger.box) for trigger in instance.triggers if trigger.box):
            for group in groups_of(trigger.modes):
                area = add_area(group, instance.node.label, box, pose, extras | {"volume": trigger.volume})
                area.groups = ["volumes"]
    modes = {mode: output.add_scene(group, f"mode {mode}".strip()) for mode, group in groups.items()}
    shared, first = output.add_scene(common, "common"), scene.mode or ""
    root.add("Common", shared).is_editable = root.add("Mode", modes[first]).is_editable = True
    root.properties |= {"timed_materials": materials.timed, "common": shared, "modes": modes, "mode": first}
    root.properties |= _waypoints(stage.asset.as_stage.waypoints)
    output.add_scene(root)


def _waypoints(points: list[Waypoint]) -> dict[str, object]:
    links = [(number, link.target, link.kind == "jump") for number, point in enumerate(points) for link in point.links]
    positions = np.reshape([point.position for point in points], (-1, 3))
    return {"waypoint_positions": positions, "waypoint_links": np.array(links, int).ravel()}
