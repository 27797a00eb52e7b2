"""level.json: everything about a level that is not geometry. schemas/level.schema.json is its contract."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from pipeline import layout
from pipeline.names import uri
from pipeline.scene.catalogue import Level, Waypoint
from pipeline.scene.nodes import Box, Node

if TYPE_CHECKING:
    from pipeline.scene.level import Arrangement

Json = dict[str, Any]


class Contents(Struct):
    """What was built for a level. Files map to their sizes."""

    held: dict[str, dict[str, int]]
    """The files of each kind that a `LoadStep` can hold."""
    models: dict[str, dict[str, int]]
    """Each model's own files and its textures."""
    probes: dict[str, dict[str, Any]]
    sky: list[str]


def manifest(
    game: str,
    scale: float,
    eye_height: float,
    level: Level,
    arranged: Arrangement,
    titles: dict[str, str],
    waypoints: list[Waypoint],
    contents: Contents,
) -> Json:
    path = layout.level(level.id, "level.json")
    stage = arranged.stage
    models = {name: uri(layout.asset("model", name, ".gltf"), path) for name in contents.models}

    def described(node: Node) -> Json:
        return {
            "entry": node.entry,
            "name": node.name,
            "modes": level.modes if node.modes is None else [mode for mode in level.modes if mode in node.modes],
            "position": node.pose.position,
            "rotation": node.pose.rotation,
            "scale": node.pose.scale,
        }

    def placement(node: Node) -> Json:
        placed = described(node) | {"role": node.role}
        if node.model:
            placed |= {"model": node.model, "uri": models.get(node.model), "title": titles.get(node.model)}
            placed |= {"hidden": arranged.is_hidden(node), "blocks": node.blocks}
        optional = {"container": node.container, "effect": node.effect, "team": node.team, "billboard": node.billboard}
        placed |= {key: value for key, value in optional.items() if value is not None}
        return placed | node.data | {"properties": node.properties}

    def volume(node: Node) -> Json:
        assert node.volume
        kind = {"kind": node.volume.kind, "damage": node.volume.damage, "team": node.volume.team}
        return (
            described(node) | kind | {"box": _box(arranged.local_box(node)), "bounds": _box(arranged.world_box(node))}
        )

    sky = level.sky and {"name": level.sky.name, "faces": [uri(face, path) for face in contents.sky]}
    probes = [
        probe | {"name": name, "folder": uri(layout.probe(level.id, name), path)}
        for name, probe in contents.probes.items()
    ]
    return {
        "format": layout.FORMAT,
        "game": game,
        "id": level.id,
        "name": level.name,
        "stage": level.stage,
        "mode": arranged.look.mode,
        "modes": level.modes,
        "metres_per_unit": scale,
        "eye_height": round(eye_height, 6),
        "music": level.music,
        "sky": sky,
        **level.data,
        **stage.data,
        "bounds": _box(arranged.bounds()),
        "placements": [placement(node) for node in stage.nodes if node.role != "static"],
        "spawns": [described(node) | {"team": node.team} for node in stage.nodes if node.role == "spawn"],
        "volumes": [volume(node) for node in stage.nodes if node.volume],
        "waypoints": waypoints,
        "probes": probes,
        "load": _load_plan(arranged, contents, path),
    }


def _load_plan(arranged: Arrangement, contents: Contents, path: str) -> Json:
    pools = arranged.stage.pools
    if pools is None:
        pools = Counter(node.model for node in arranged.nodes if node.model)
    pools = {name: copies for name, copies in sorted(pools.items()) if name in contents.models}
    loaded: set[str] = set()
    steps = []
    for step in arranged.stage.load_steps:
        models = [name for name in step.models if name in pools]
        groups = [*(contents.held[kind] for kind in step.holds), *(contents.models[name] for name in models)]
        files = {file: size for group in groups for file, size in group.items() if file not in loaded}
        loaded.update(files)
        uris = [uri(file, path) for file in files]
        steps.append({"name": step.name, "models": models, "files": uris, "bytes": sum(files.values())})
    return {"pools": pools, "steps": steps, "bytes": sum(step["bytes"] for step in steps)}


def _box(box: Box | None) -> Json | None:
    return {"min": box[0], "max": box[1]} if box else None
