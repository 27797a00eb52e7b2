"""This module counts the numbers on the report's cards."""

from collections import Counter

import msgspec

from pipeline.export.report.cards import Figures
from pipeline.scene.asset import Asset
from pipeline.scene.tree import Scene

_COUNTED_LISTS = ("sectors", "checkpoints")
"""A game may add these lists to level.json. The report shows their lengths."""


class _Gltf(msgspec.Struct):
    images: list[msgspec.Raw] = []


def of_level(level: Scene, triangles: int, gltf: bytes) -> Figures:
    """Returns a level's figures, without those that are 0."""
    roles = Counter(it.node.role for it in level.root.instances if not it.is_undrawn)
    figures = {"triangles": triangles, "objects": roles["static"], "props": roles["prop"], "loot": roles["loot"]}
    figures |= {"spawns": roles["spawn"], "images": len(msgspec.json.decode(gltf, type=_Gltf).images)}
    figures |= {key: len(level.root.asset.as_stage.data.get(key, ())) for key in _COUNTED_LISTS}
    return {name: value for name, value in figures.items() if value}


def of_asset(asset: Asset, triangles: int) -> Figures:
    emitters = sum(bool(node.in_effect.emitter) for node in asset.nodes)
    return {"triangles": triangles, "clips": len(asset.clips), "emitters": emitters}
