"""This module reads an NMO file as a neutral stage, model or effect."""

from pipeline.games.ballance import effects, facts, stages
from pipeline.games.ballance.bodies import Units
from pipeline.games.ballance.formats import objects
from pipeline.games.ballance.meshes import Meshes
from pipeline.games.ballance.models import Model, fan_animation
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.io.sources import Read
from pipeline.scene.animation import Timeline
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import give_labels


def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
    contents, given = objects.read(read(files.main), files.main.label, options.encoding), files.arguments
    meshes, units = Meshes(contents, options.scale), Units(options.scale, given["world"])
    if files.kind == "stage":
        nodes = stages.level_nodes(contents, meshes, units, given["floors"], given["sky_scroll"])
    elif files.kind == "effect":
        nodes = effects.effect_nodes(files.name, contents, meshes, options.scale)
    else:
        model = Model(files.name, contents, meshes, units)
        nodes = model.as_ball(given["ball"]) if "ball" in given else model.nodes(given["loose"], given["effects"])
    give_labels(nodes)
    geometry, materials, embedded = meshes.finish()
    asset = Asset(files.kind, files.name, nodes, materials, geometry, files.main.label, embedded=embedded)
    if files.kind == "stage":
        stages.add_sectors(asset, contents, units, given["max_sectors"])
    elif files.kind == "effect":
        asset.timeline = Timeline(effects.PERIOD, [])
    elif files.name == facts.FAN:
        asset.animation = fan_animation(nodes)
    return asset
