"""level.json: everything about a level that is not geometry. schemas/level.schema.json is its contract."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from pipeline import layout
from pipeline.names import uri
from pipeline.scene.catalogue import Level
from pipeline.scene.nodes import Box, Node

if TYPE_CHECKING:
    from pipeline.scene.level import LevelScene

Json = dict[str, Any]


class Contents(Struct):
    """What was built for a level. Files map to their sizes."""

    held: dict[str, dict[str, int]]
    """The files of each kind that a `LoadStep` can hold."""
    models: dict[str, dict[str, int]]
    """Each model's own files and its textures."""
    probes: dict[str, dict[str, Any]]
    sky: list[str]
    music: str | None


class LevelFacts(Struct):
    """What the game says of a level, beside its scene."""

    game: str
    level: Level
    scale: float
    eye_height: float
    titles: dict[str, str]
    """The display names of its models."""


def manifest(scene: LevelScene, facts: LevelFacts, contents: Contents) -> Json:
    level = facts.level
    path = layout.level(level.id, "level.json")
    stage = scene.stage
    models = {name: uri(layout.asset("model", name, ".gltf"), path) for name in contents.models}

    def described(node: Node) -> Json:
        return {
            "entry": node.entry,
            **stage.naming(node),
            "modes": list(filter(node.is_for, level.modes)),
            "position": node.pose.position,
            "rotation": node.pose.rotation,
            "scale": node.pose.scale,
        }

    def placement(node: Node) -> Json:
        placed = described(node) | {"role": node.role}
        if node.model:
            placed |= {"model": node.model, "uri": models.get(node.model), "title": facts.titles.get(node.model)}
        if state := node.state:
            placed |= {
                "hidden": node.hidden,
                "blocks": node.blocks,
                "active": state.active,
                "pickup": bool(state.pickup),
            }
            placed |= {key: getattr(state, key) for key in ("clip", "loops", "frame", "damage", "breakable")}
            placed |= {"box": _box(scene.local_box(node)), "motion": state.pickup} if state.pickup else {}
        optional = {"container": node.container, "effect": node.effect, "team": node.team, "billboard": node.billboard}
        if node.effect:
            effect = scene.effect_of(node)
            placed["effect_uri"] = (
                uri(layout.asset("effect", effect.name, ".gltf"), path) if effect and effect.nodes else None
            )
        placed |= {key: value for key, value in optional.items() if value is not None}
        return placed | node.data | {"properties": node.properties}

    def volume(node: Node) -> Json:
        assert node.volume
        kind = {"kind": node.volume.kind, "damage": node.volume.damage, "team": node.volume.team}
        return described(node) | kind | {"box": _box(scene.local_box(node)), "bounds": _box(scene.world_box(node))}

    def sounds(node: Node) -> Iterator[Json]:
        for effect, sound, place in scene.sounds_of(node):
            if effect.timeline and sound.name in scene.sounds:
                timing = {
                    "start": sound.start,
                    "end": sound.end,
                    "loops": sound.loops,
                    "period": effect.timeline.duration,
                }
                file = {"effect": effect.name, "sound": sound.name, "uri": uri(scene.sounds[sound.name], path)}
                yield described(node) | {"position": place} | file | timing

    sky = level.sky and {"name": level.sky.name, "faces": [uri(face, path) for face in contents.sky]}
    probes = [
        probe | {"name": name, "folder": uri(layout.probe(level.id, name), path)}
        for name, probe in contents.probes.items()
    ]
    return {
        "format": layout.FORMAT,
        "game": facts.game,
        "id": level.id,
        "name": level.name,
        "stage": level.stage,
        "mode": scene.options.mode,
        "modes": level.modes,
        "metres_per_unit": facts.scale,
        "eye_height": round(facts.eye_height, 6),
        "music": level.music,
        "music_uri": contents.music and uri(contents.music, path),
        "sounds": [sound for node in stage.nodes if node.effect or node.model for sound in sounds(node)],
        "sky": sky,
        "weather": scene.weather,
        **level.data,
        **stage.data,
        "bounds": _box(scene.bounds()),
        "placements": [placement(node) for node in stage.nodes if node.role != "static"],
        "spawns": [described(node) | {"team": node.team} for node in stage.nodes if node.role == "spawn"],
        "volumes": [volume(node) for node in stage.nodes if node.volume],
        "waypoints": stage.waypoints,
        "probes": probes,
        "load": _load_plan(scene, contents, path),
    }


def manifest_without_files(scene: LevelScene, facts: LevelFacts, contents: Contents) -> Json:
    """For a package that is used away from the build directory."""
    data = manifest(scene, facts, replace(contents, held=defaultdict(dict)))
    for part in (data, data["sky"] or {}, *data["placements"], *data["probes"], *data["sounds"]):
        for key in [key for key in part if key.endswith("uri") or key in ("load", "folder", "faces")]:
            del part[key]
    return data


def _load_plan(scene: LevelScene, contents: Contents, path: str) -> Json:
    pools = scene.stage.pools
    if pools is None:
        pools = Counter(node.model for node in scene.nodes if node.model and not scene.is_removed(node))
    pools = {name: copies for name, copies in sorted(pools.items()) if name in contents.models}
    loaded: set[str] = set()
    steps = []
    for step in scene.stage.load_steps:
        models = [name for name in step.models if name in pools]
        groups = [*(contents.held[kind] for kind in step.holds), *(contents.models[name] for name in models)]
        files = {file: size for group in groups for file, size in group.items() if file not in loaded}
        loaded.update(files)
        uris = [uri(file, path) for file in files]
        steps.append({"name": step.name, "models": models, "files": uris, "bytes": sum(files.values())})
    return {"pools": pools, "steps": steps, "bytes": sum(step["bytes"] for step in steps)}


def _box(box: Box | None) -> Json | None:
    return {"min": box[0], "max": box[1]} if box else None
