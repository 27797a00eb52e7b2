"""An NMO as a neutral stage or model."""

from typing import Any

from msgspec.structs import replace

from pipeline.games.ballance import groups
from pipeline.games.ballance.formats import objects
from pipeline.games.ballance.formats.objects import Contents, Entity
from pipeline.games.ballance.meshes import Meshes, placed
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.io.sources import Read
from pipeline.scene.asset import Asset, StageData
from pipeline.scene.catalogue import LoadPlan, LoadStep
from pipeline.scene.nodes import Node, Origin, Places, Rules, Volume, give_labels

BARS = ("level file", "sectors", "models", "checkpoints", "start", "end", "copies", "play")


def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
    contents = objects.read(read(files.main), files.main.label, options.encoding)
    meshes = Meshes(contents, options.scale)
    if files.kind == "stage":
        nodes = _level_nodes(contents, meshes, options.scale)
    else:
        nodes = _model_nodes(contents, meshes, files.name, options.scale)
    give_labels(nodes)
    geometry, materials, embedded = meshes.finish()
    asset = Asset(files.kind, files.name, nodes, materials, geometry, files.main.label, embedded=embedded)
    if files.kind == "stage":
        _plan(asset, contents, files.arguments["max_sectors"])
    return asset


def _model_nodes(contents: Contents, meshes: Meshes, name: str, scale: float) -> list[Node]:
    """Every part is stored hidden, so that flag means nothing here. A part without materials is a collider."""
    nodes = []
    for entity in _under_root(contents, name):
        if mesh := contents.meshes.get(entity.mesh):
            pose, shear = placed(entity, scale)
            collider = not any(slot in contents.materials for slot in mesh.materials)
            nodes.append(Node(entity.name, entity.index, "static", pose, rules=Rules(hidden=collider, blocks=True)))
            meshes.give(nodes[-1], entity, shear)
    return nodes


def _under_root(contents: Contents, model: str) -> list[Entity]:
    """The frame MODEL_MF and its descendants. A file may hold more: PE_Balloon has a UFO."""
    children: dict[int, list[Entity]] = {}
    for entity in contents.entities.values():
        children.setdefault(entity.parent, []).append(entity)
    found = [entity for entity in contents.entities.values() if entity.name.lower() == f"{model}_mf"]
    for entity in found:
        found += children.pop(entity.index, [])
    return sorted(
        {entity.index: entity for entity in found or contents.entities.values()}.values(), key=lambda e: e.index
    )


def _level_nodes(contents: Contents, meshes: Meshes, scale: float) -> list[Node]:
    def members(*names: str) -> set[int]:
        return {member for name in names for member in contents.groups.get(name, ())}

    models = {entity.index: kind for kind, entity in groups.placeholders(contents)}
    models |= {member: model for group, model in groups.LANDMARKS.items() for member in members(group)}
    reset_points, death_boxes = members(groups.RESET_POINTS), members(groups.DEATH_BOXES)
    solid, rails = members(*groups.PHYSICS), members(groups.RAILS)
    memberships: dict[int, list[str]] = {}
    for group, indices in contents.groups.items():
        for index in set(indices):
            memberships.setdefault(index, []).append(group)

    nodes = []
    for index, entity in contents.entities.items():
        pose, shear = placed(entity, scale)
        node = Node(entity.name, index, "marker", pose)
        if index in memberships:
            node.origin = Origin(properties={"groups": ",".join(memberships[index])})
        if index in models:
            node.role, node.places = "prop", Places(models[index], models[index].lower())
        elif index in reset_points:
            node.role = "spawn"
        elif entity.mesh in contents.meshes:
            volume = Volume("kill") if index in death_boxes else None
            node.role, node.rules = "static", Rules(entity.hidden or bool(volume), index in solid, volume=volume)
            meshes.give(node, entity, shear, sphere_mapped=index in rails)
        nodes.append(node)
    return nodes


def _plan(stage: Asset, contents: Contents, max_sectors: int) -> None:
    """The sectors, and the steps in which the game's loader brings them in."""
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

    nodes = {node.entry: node for node in stage.nodes}
    in_sector: dict[int | None, list[int]] = {}
    for node in stage.nodes:
        if node.role != "static":
            data = {"sector": sectors.get(node.entry), "type": node.places.model_as_written or None}
            node.origin = replace(node.origin, data=data)
            in_sector.setdefault(sectors.get(node.entry), []).append(node.entry)

    def point(entity: Entity) -> dict[str, Any]:
        pose = nodes[entity.index].pose
        place = {"sector": sectors.get(entity.index), "position": pose.position, "rotation": pose.rotation}
        return {"entry": entity.index, "name": entity.name, **place}

    lists = {
        "sectors": [{"number": number, "placements": in_sector.get(number, [])} for number in range(1, count + 1)],
        "checkpoints": [point(entity) for entity in checkpoints],
        "reset_points": [point(entity) for entity in reset_points],
    }
    steps = {name: LoadStep(name) for name in BARS}
    steps["level file"].holds = ["level", "textures"]
    steps["models"].models = [kind.lower() for kind in groups.PLACEHOLDERS]
    for name, group in (("checkpoints", groups.CHECKPOINTS), ("start", groups.START), ("end", groups.END)):
        steps[name].models = [groups.LANDMARKS[group].lower()]
    steps["play"].holds = ["collision", "surroundings"]
    stage.as_stage = StageData([], LoadPlan(list(steps.values()), pools), lists)
