"""The numbers on the report's cards."""

from collections import Counter

import msgspec

from pipeline.export.report.cards import Figures
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene

_COUNTED_LISTS = ("sectors", "checkpoints")
"""Of a game's own keys in level.json."""


class _Gltf(msgspec.Struct):
    images: list[msgspec.Raw] = []


def of_level(level: LevelScene, triangles: int, gltf: bytes) -> Figures:
    """Those that are not 0."""
    roles = Counter(node.role for node in level.nodes if node.role != "static" or node.drawn)
    figures = {"triangles": triangles, "objects": roles["static"], "props": roles["prop"], "loot": roles["loot"]}
    figures |= {"spawns": roles["spawn"], "images": len(msgspec.json.decode(gltf, type=_Gltf).images)}
    figures |= {key: len(level.stage.data.get(key, ())) for key in _COUNTED_LISTS}
    return {name: value for name, value in figures.items() if value}


def of_asset(asset: Asset, triangles: int) -> Figures:
    clips = len(asset.animation.clips if asset.animation else ()) + len(asset.shared_clips)
    return {"triangles": triangles, "clips": clips, "emitters": sum(bool(node.emitter) for node in asset.nodes)}
