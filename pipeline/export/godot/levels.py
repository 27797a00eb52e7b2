"""This module writes a level's scene.

The placements are in a separate scene for each set of modes and for each sector, so that a script can make them again.
"""

import numpy as np

from pipeline import layout
from pipeline.export.godot import surroundings
from pipeline.export.godot.assets import AssetScenes
from pipeline.export.godot.materials import Materials
from pipeline.export.godot.nodes import Node
from pipeline.export.godot.output import Output
from pipeline.export.godot.parts import Parts, add_areas, set_extras
from pipeline.export.godot.placements import Placements, extras_of, identity_in
from pipeline.scene.catalogue import Level, Waypoint
from pipeline.scene.tree import Group, Modes, Scene


def add_level(parts: Parts, scene: Scene, level: Level, panorama: str | None, music: str | None) -> None:
    output, stage, scenes = parts.output, scene.root, AssetScenes(parts)
    root, materials = (
        Node("Level", "Node3D", script=output.script("course" if stage.asset.as_stage.sectors else "level")),
        Materials(output, scene.sun),
    )
    surroundings.add(root, output, scene.sun, panorama, music)
    if scene.snow:
        root.add("Snow", scenes.placed(scene.snow).file, scene.snow_pose)
    meshes, placements = root.add("Stage", "Node3D"), Placements(scene, parts, scenes)
    groups: dict[Modes, Node] = {}
    sectors = [Node(f"Sector {number + 1}", "Node3D") for number in range(stage.asset.as_stage.sectors)]

    def group_of(group: Group) -> Node:
        if isinstance(group, int):
            return sectors[group - 1]
        name = "Objects" if group is None else f"Objects in {', '.join(group)}"
        return groups.setdefault(group, Node(name, "Node3D"))

    parts.prepare_shapes(stage.instances)
    for instance in (instance for instance in stage.instances if not instance.is_removed):
        pose, extras = stage.pose_of(instance), extras_of(scene, instance)
        if instance.node.role != "static":
            placements.add(group_of(instance.group), instance, pose)
            continue
        if instance.mesh or instance.collider:
            set_extras(added := parts.add(meshes, instance, pose, materials), extras)
            if body := parts.add_body(added, instance.collider, moves=False):
                set_extras(body, identity_in(extras))
        for trigger in (trigger for trigger in instance.triggers if trigger.box):
            add_areas(group_of(trigger.modes), [trigger], extras, instance.node.label, pose)
    files = {modes: output.add_part(group, "objects") for modes, group in groups.items() if modes != ()}
    by_mode = {mode: [modes for modes in files if modes is None or mode in modes] for mode in scene.modes or [""]}
    for modes in by_mode[scene.mode or ""]:
        root.add(groups[modes].name, files[modes]).is_editable = True
    root.properties["modes"] = {mode: [files[modes] for modes in own] for mode, own in by_mode.items()}
    root.properties |= {"mode": scene.mode or "", "timed_materials": materials.timed}
    root.properties |= _waypoints(stage.asset.as_stage.waypoints)
    if sectors:
        root.properties["sectors"] = parts_of_sectors = [output.add_part(sector, sector.name) for sector in sectors]
        for sector_node, file in zip(sectors, parts_of_sectors, strict=True):
            root.add(sector_node.name, file).is_editable = True
        root.properties |= _for_playing(scene, level, scenes, output)
    output.add_main_scene(root)


def _for_playing(scene: Scene, level: Level, scenes: AssetScenes, output: Output) -> dict[str, object]:
    balls = {it.asset.player.kind: scenes.placed(it).file for it in scene.players if it.asset.player}
    streams = {key: [output.sound(layout.sound(name)) for name in names] for key, names in level.audio.items()}
    return {
        "balls": balls,
        "start_ball": next(iter(balls), ""),
        "audio": {occasion: playable for occasion, own in streams.items() if (playable := list(filter(None, own)))},
    }


def _waypoints(points: list[Waypoint]) -> dict[str, object]:
    links = [(number, link.target, link.kind == "jump") for number, point in enumerate(points) for link in point.links]
    positions = np.reshape([point.position for point in points], (-1, 3))
    return {"waypoint_positions": positions, "waypoint_links": np.array(links, int).ravel()}
