"""level.json has everything about a level that is not geometry. schemas/level.schema.json is its contract.

`described.py` gives the data from the scene. This module adds the data from the game and the build, and imports no
numpy.
"""

from typing import Any

import msgspec
from msgspec import Struct

from pipeline import layout
from pipeline.names import uri
from pipeline.scene.catalogue import Level, LoadPlan

Json = dict[str, Any]


class Contents(Struct):
    """The contents are the files that were built for a level. The inner dictionaries map each file to its size."""

    held: dict[str, dict[str, int]]
    """This has the files of each kind that a `LoadStep` can hold."""
    models: dict[str, dict[str, int]]
    """This has each model's own files and its textures."""
    sky: list[str]
    music: str | None


class LevelFacts(Struct):
    """These facts about a level come from the game and the settings, and are not in its scene."""

    game: str
    level: Level
    scale: float
    eye_height: float
    titles: dict[str, str]
    """The titles are the display names of the level's models."""
    probes: dict[str, Json]
    """This has the position and the size of each probe that is built with the level."""


def without_files(described: Json, facts: LevelFacts) -> Json:
    """Returns the data without links to files, for a package that is used away from the build directory."""
    level = facts.level
    titles = ({"title": facts.titles.get(it["model"])} if "model" in it else {} for it in described["placements"])
    return {
        "format": layout.FORMAT,
        "game": facts.game,
        "id": level.id,
        "name": level.name,
        "stage": level.stage,
        "metres_per_unit": facts.scale,
        "eye_height": round(facts.eye_height, 6),
        "music": level.music,
        "sky": {"name": level.sky.name} if level.sky else None,
        "audio": level.audio,
        **level.data,
        **{key: value for key, value in described.items() if key not in ("load", "effects")},
        "placements": [placement | title for placement, title in zip(described["placements"], titles, strict=True)],
        "probes": [probe | {"name": name} for name, probe in facts.probes.items()],
    }


def manifest(described: Json, facts: LevelFacts, contents: Contents) -> Json:
    def linked(path: str | None) -> str | None:
        return uri(path, layout.level(facts.level.id, "level.json")) if path else None

    data: Json = without_files(described, facts) | {"music_uri": linked(contents.music)}
    models = {name: linked(layout.asset("model", name, ".gltf")) for name in contents.models}
    effects = {name: linked(layout.asset("effect", name, ".gltf")) for name in described["effects"]}
    for placement in data["placements"]:
        placement |= {"uri": models.get(placement["model"])} if "model" in placement else {}
        for own in (placement, *placement.get("by_mode", {}).values()):
            own |= {"effect_uri": effects.get((own["effect"] or "").lower())} if "effect" in own else {}
    for sound in data["sounds"]:
        sound["uri"] = linked(layout.sound(sound["sound"]))
    for player in data["players"]:
        player["uri"] = models[player["model"]]
    data["sound_uris"] = {path.rpartition("/")[2]: linked(path) for path in contents.held["sounds"]}
    for probe in data["probes"]:
        probe["folder"] = linked(layout.probe(facts.level.id, probe["name"]))
    if data["sky"]:
        data["sky"]["faces"] = list(map(linked, contents.sky))
    load = _load_plan(msgspec.convert(described["load"], LoadPlan), contents)
    for step in load["steps"]:
        step["files"] = list(map(linked, step["files"]))
    return data | {"load": load}


def _load_plan(plan: LoadPlan, contents: Contents) -> Json:
    pools = {name: copies for name, copies in sorted((plan.pools or {}).items()) if name in contents.models}
    loaded: set[str] = set()
    steps: list[Json] = []
    for step in plan.steps:
        models = [name for name in step.models if name in pools]
        groups = [*(contents.held[kind] for kind in step.holds), *(contents.models[name] for name in models)]
        files = {file: size for group in groups for file, size in group.items() if file not in loaded}
        loaded.update(files)
        steps.append({"name": step.name, "models": models, "files": list(files), "bytes": sum(files.values())})
    return {"pools": pools, "steps": steps, "bytes": sum(step["bytes"] for step in steps)}
