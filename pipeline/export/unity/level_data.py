"""level.json as a text asset. It keeps the scene's axes, and loses what points into the build directory."""

from collections import defaultdict

from msgspec.structs import replace

from pipeline.export.manifest import Contents, LevelFacts, manifest
from pipeline.io.text import readable_json
from pipeline.scene.level import LevelScene

_OF_THE_BUILD = ("load", "uri", "music_uri", "effect_uri", "folder", "faces")


def level_data(level: LevelScene, facts: LevelFacts, contents: Contents) -> bytes:
    data = manifest(level, facts, replace(contents, held=defaultdict(dict)))
    for part in (data, data["sky"] or {}, *data["placements"], *data["probes"], *data["sounds"]):
        for key in _OF_THE_BUILD:
            part.pop(key, None)
    return readable_json(data)
