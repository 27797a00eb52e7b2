"""A level's file becomes a stage, with the changes that the game's loader makes."""

import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from pipeline.games.ballance import facts, groups
from pipeline.games.ballance.bodies import Units
from pipeline.games.ballance.formats.objects import Contents, Entity
from pipeline.games.ballance.meshes import Meshes, placed
from pipeline.games.ballance.tables import Physical
from pipeline.scene import transforms
from pipeline.scene.asset import Asset, StageData
from pipeline.scene.catalogue import LoadPlan, LoadStep
from pipeline.scene.nodes import Look, Node, Origin, Places, Pose, Rules, Volume
from pipeline.scene.physics import Physics, Sensor, Solid

BARS = ("level file", "sectors", "models", "checkpoints", "start", "end", "copies", "play")
_TO_THE_TRACK = np.array([0, -math.sqrt(0.5), 0, math.sqrt(0.5)])
"""The game's camera looks along a reset point's -X, and a spawn faces +Z."""


def level_nodes(
    contents: Contents, meshes: Meshes, units: Units, tables: dict[str, Physical], sky_scroll: tuple[float, float]
) -> list[Node]:
    """`tables` has the values of each group of floors."""

    def members(*names: str) -> set[int]:
        return {member for name in names for member in contents.groups.get(name, ())}

    models = {entity.index: kind for kind, entity in groups.placeholders(contents)}
    models |= {member: model for group, model in groups.LANDMARKS.items() for member in members(group)}
    reset_points, death_boxes = members(groups.RESET_POINTS), members(groups.DEATH_BOXES)
    floors, rails = _floors(contents, units, tables), members(groups.RAILS)
    memberships: dict[int, list[str]] = {}
    for group, indices in contents.groups.items():
        for index in set(indices):
            memberships.setdefault(index, []).append(group)

    nodes = []
    for index, entity in contents.entities.items():
        pose, shear = placed(entity, units.scale)
        node = Node(entity.name, index, "marker", pose)
        if index in memberships:
            node.origin = Origin(properties={"groups": ",".join(memberships[index])})
        if index in models:
            node.role, node.places = "prop", Places(models[index], models[index].lower())
        elif index in reset_points:
            turned = transforms.composed(np.array(pose.rotation), _TO_THE_TRACK)
            node.role, node.pose = "spawn", Pose(pose.position, transforms.quaternion(turned), pose.scale[::-1])
        elif entity.name == facts.SKY_LAYER and entity.mesh in contents.meshes:
            node.role, node.look = "static", Look(scroll=sky_scroll if any(sky_scroll) else None)
            meshes.give(node, entity, shear, "sky layer")
        elif entity.mesh in contents.meshes:
            volume, floor = Volume("kill") if index in death_boxes else None, floors.get(index)
            node.role, node.physics = "static", Physics(floor=floor)
            node.rules = Rules(entity.hidden or bool(volume), bool(floor and floor.stops_player), volume=volume)
            meshes.give(node, entity, shear, "rail" if index in rails else None)
        nodes.append(node)
    # The spawns are sorted among themselves, so that the first spawn is the start.
    order = {entity.index: place for place, entity in enumerate(groups.in_order(contents, groups.RESET_POINTS))}
    spawns = iter(sorted((node for node in nodes if node.role == "spawn"), key=lambda node: order[node.entry]))
    return [next(spawns) if node.role == "spawn" else node for node in nodes]


def _floors(contents: Contents, units: Units, tables: dict[str, Physical]) -> dict[int, Solid]:
    """Returns the solid of each floor, by entry. A member of several groups gets its values from the first group."""
    hit, roll = (
        {member: number for group, number in sounds.items() for member in contents.groups.get(group, ())}
        for sounds in (groups.HIT_SOUNDS, groups.ROLL_SOUNDS)
    )
    return {
        member: units.solid(source, hit.get(member, 0), roll.get(member, 0))
        for group, source in reversed(tables.items())
        for member in contents.groups.get(group, ())
    }


def add_sectors(stage: Asset, contents: Contents, units: Units, max_sectors: int) -> None:
    """Adds the sectors to a stage, with the steps in which the game's loader loads the level."""
    sector_groups = groups.sector_groups(contents, max_sectors)
    sectors, count = groups.sectors_of(contents, sector_groups), len(sector_groups)
    pools = groups.pools(contents, sectors)
    checkpoints, reset_points = (
        groups.in_order(contents, group) for group in (groups.CHECKPOINTS, groups.RESET_POINTS)
    )
    # Checkpoint k opens sector k + 1.
    sectors |= {entity.index: number + 1 for entity in checkpoints if (number := groups.number_of(entity))}
    sectors |= {entity.index: number for entity in reset_points if (number := groups.number_of(entity))}
    sectors |= {entity.index: 1 for entity in contents.members(groups.START)}
    sectors |= {entity.index: count for entity in contents.members(groups.END) if count}

    for node in (node for node in stage.nodes if node.rules.volume):
        node.physics = replace(node.physics, sensor=Sensor("fall", box=transforms.local_box(node.primitives)))
    switched = {entity.index for _, entity in groups.placeholders(contents)}
    in_sector: dict[int | None, list[int]] = {}
    for node in stage.nodes:
        if node.role != "static":
            data = {"sector": sectors.get(node.entry), "type": node.places.model_as_written or None}
            node.origin = replace(node.origin, data=data)
            node.rules = replace(node.rules, sector=sectors.get(node.entry), is_switched=node.entry in switched)
            in_sector.setdefault(sectors.get(node.entry), []).append(node.entry)

    def point(entity: Entity) -> dict[str, Any]:
        pose = placed(entity, units.scale)[0]
        place = {"sector": sectors.get(entity.index), "position": pose.position, "rotation": pose.rotation}
        return {"entry": entity.index, "name": entity.name, **place}

    lists = {
        "gravity": units.gravity,
        "sectors": [{"number": number, "placements": in_sector.get(number, [])} for number in range(1, count + 1)],
        "checkpoints": [point(entity) for entity in checkpoints],
        "starts": [point(entity) for entity in contents.members(groups.START)],
        "ends": [point(entity) for entity in contents.members(groups.END)],
        "reset_points": [point(entity) for entity in reset_points],
    }
    steps = {name: LoadStep(name) for name in BARS}
    steps["level file"].holds = ["level", "textures"]
    steps["models"].models = [kind.lower() for kind in groups.PLACEHOLDERS]
    for name, group in (("checkpoints", groups.CHECKPOINTS), ("start", groups.START), ("end", groups.END)):
        steps[name].models = [groups.LANDMARKS[group].lower()]
    steps["play"].holds = ["collision", "surroundings", "effects", "players", "sounds"]
    stage.as_stage = StageData([], LoadPlan(list(steps.values()), pools), lists, count)
