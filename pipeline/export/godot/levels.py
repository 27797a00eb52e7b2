"""A level's scene. Its placements are in one more scene for each set of modes, which level.gd makes again to start."""

import numpy as np

from pipeline.export.godot import surroundings
from pipeline.export.godot.assets import AssetScenes
from pipeline.export.godot.materials import Materials
from pipeline.export.godot.nodes import Node
from pipeline.export.godot.parts import Parts, add_area, set_extras
from pipeline.export.godot.placements import Placements, extras_of, identity_in
from pipeline.scene.catalogue import Waypoint
from pipeline.scene.tree import Modes, Scene


def add_level(parts: Parts, scene: Scene, panorama: str | None, music: str | None) -> None:
    output, stage, scenes = parts.output, scene.root, AssetScenes(parts)
    root, materials = Node("Level", "Node3D", script=output.script("level")), Materials(output, scene.sun)
    surroundings.add(root, output, scene.sun, panorama, music)
    if scene.snow:
        root.add("Snow", scenes.placed(scene.snow).file)
    houses, placements = root.add("Stage", "Node3D"), Placements(scene, parts, scenes)
    groups: dict[Modes, Node] = {}

    def group_of(modes: Modes) -> Node:
        return groups.setdefault(
            modes, Node("Objects" if modes is None else f"Objects in {', '.join(modes)}", "Node3D")
        )

    parts.prepare_shapes(stage.instances)
    for instance in (instance for instance in stage.instances if not instance.is_removed):
        pose, extras = stage.pose_of(instance), extras_of(scene, instance)
        if instance.node.role != "static":
            placements.add(group_of(instance.modes), instance, pose)
            continue
        if instance.mesh or instance.collider:
            set_extras(house := parts.add(houses, instance, pose, materials), extras)
            if body := parts.add_body(house, instance.collider, moves=False):
                set_extras(body, identity_in(extras))
        for trigger, box in ((trigger, trigger.box) for trigger in instance.triggers if trigger.box):
            area = add_area(
                group_of(trigger.modes), instance.node.label, box, pose, extras | {"volume": trigger.volume}
            )
            area.groups = ["volumes"]
    files = {modes: output.add_part(group, "objects") for modes, group in groups.items() if modes != ()}
    by_mode = {mode: [modes for modes in files if modes is None or mode in modes] for mode in scene.modes or [""]}
    for modes in by_mode[scene.mode or ""]:
        root.add(groups[modes].name, files[modes]).is_editable = True
    root.properties["modes"] = {mode: [files[modes] for modes in own] for mode, own in by_mode.items()}
    root.properties |= {"mode": scene.mode or "", "timed_materials": materials.timed}
    root.properties |= _waypoints(stage.asset.as_stage.waypoints)
    output.add_main_scene(root)


def _waypoints(points: list[Waypoint]) -> dict[str, object]:
    links = [(number, link.target, link.kind == "jump") for number, point in enumerate(points) for link in point.links]
    positions = np.reshape([point.position for point in points], (-1, 3))
    return {"waypoint_positions": positions, "waypoint_links": np.array(links, int).ravel()}
