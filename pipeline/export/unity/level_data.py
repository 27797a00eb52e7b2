"""level.json as a text asset. It keeps the scene's axes, and loses what points into the build directory."""

from pipeline.export.manifest import Contents, Json, LevelFacts, manifest
from pipeline.io.text import readable_json
from pipeline.scene.level import LevelScene


def level_data(level: LevelScene, facts: LevelFacts, probes: dict[str, Json]) -> bytes:
    held: dict[str, dict[str, int]] = {kind: {} for step in level.stage.load_steps for kind in step.holds}
    data = manifest(level, facts, Contents(held, {}, probes, []))
    del data["load"]
    for part in (*data["placements"], *data["probes"], data["sky"] or {}):
        for key in ("uri", "folder", "faces"):
            part.pop(key, None)
    return readable_json(data)
