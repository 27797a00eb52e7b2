"""level: a group of scene (level.gltf), collision (collision.gltf) and manifest (level.json)."""

from typing import Any

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.manifest import Contents, LevelFacts, manifest
from pipeline.games.base import AssetFiles
from pipeline.io.text import readable_json
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.tasks import assets, probes
from pipeline.tasks.asset_gltf import gltf_step, shared_buffer
from pipeline.tasks.level_plan import LevelPlan, StoredLevel, plan_level
from pipeline.tasks.workspace import Workspace


def write_scene(
    job: Job, level: StoredLevel, settings: LevelOptions, buffers: dict[str, tuple[str, int]], path: str
) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_level

    document, scene = Document(path), level.load(job, settings)
    write_level(document, scene, buffers)
    job.outputs |= document.as_gltf(scene.stage.name)


def write_collision(job: Job, level: StoredLevel, settings: LevelOptions, scale: float, path: str) -> None:
    from pipeline.export.gltf import collision
    from pipeline.export.gltf.document import Document

    document, scene = Document(path), level.load(job, settings)
    collision.write(document, scene, scale)
    job.outputs |= document.as_gltf(f"{scene.stage.name} collision")


def write_manifest(job: Job, level: StoredLevel, settings: LevelOptions, facts: LevelFacts, contents: Contents) -> None:
    content = manifest(level.load(job, settings), facts, contents)
    job.write(layout.level(facts.level.id, "level.json"), readable_json(content))


def scene_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(ws, level)
        stored = yield from planned.textured(for_gltf)
        yield [gltf_step(ws, files) for files in planned.assets]
        buffers = {files.key: buffer for files in planned.assets if (buffer := shared_buffer(ws, files))}
        return Work(
            write_scene,
            level=stored,
            settings=planned.options,
            buffers=buffers,
            path=layout.level(level.id, "level.gltf"),
        )

    return ws.step(f"scene:{level.id}", plan)


def collision_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(ws, level)
        stored = yield from planned.shapes()
        path = layout.level(level.id, "collision.gltf")
        return Work(
            write_collision, level=stored, settings=planned.options.of_shapes(), scale=ws.game.options.scale, path=path
        )

    return ws.step(f"collision:{level.id}", plan)


def manifest_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(ws, level)
        surroundings = [*probes.named_probes(ws, planned).values(), *filter(None, [planned.sky, planned.music])]
        yield [scene_step(ws, level), collision_step(ws, level), *surroundings]
        return Work(
            write_manifest,
            level=(yield from planned.shapes()),
            settings=planned.options.of_shapes(),
            facts=planned.facts(),
            contents=contents(ws, level, planned),
        )

    return ws.step(f"manifest:{level.id}", plan)


def _of_effects(ws: Workspace, planned: LevelPlan) -> list[AssetFiles]:
    """The effects, and the models in them."""
    placed = (
        placement.model for files in planned.effects.values() for placement in assets.summary(ws, files).placements
    )
    return [*planned.effects.values(), *(planned.models[name] for name in placed if name in planned.models)]


def _gltf_sizes(ws: Workspace, planned: LevelPlan, files: AssetFiles) -> dict[str, int]:
    """An asset's glTF and its images. The level's settings may have asked for other bakes than that glTF uses."""
    own = gltf_step(ws, files).sizes
    return own | assets.surface_plan(ws, files, for_gltf).sizes | planned.surface_plan(files, for_gltf).sizes


def contents(ws: Workspace, level: Level, planned: LevelPlan) -> Contents:
    """Once all of them have been waited for."""
    baked, sky = probes.named_probes(ws, planned), planned.sky.sizes if planned.sky else {}
    faces = {
        face: probe.sizes[face] for name, probe in baked.items() for face in layout.faces(layout.probe(level.id, name))
    }
    held = {
        "level": scene_step(ws, level).sizes | dict(filter(None, [shared_buffer(ws, planned.stage)])),
        "textures": planned.surface_plan(planned.stage, for_gltf).sizes,
        "collision": collision_step(ws, level).sizes,
        "surroundings": sky | faces,
        "effects": dict(pair for files in _of_effects(ws, planned) for pair in _gltf_sizes(ws, planned, files).items()),
        "sounds": dict(
            pair for sound in filter(None, [*planned.sounds.values(), planned.music]) for pair in sound.sizes.items()
        ),
    }
    models = {name: _gltf_sizes(ws, planned, files) for name, files in planned.models.items()}
    music = next(iter(planned.music.outputs)) if planned.music else None
    return Contents(
        held, models, {name: probe.value(dict[str, Any]) for name, probe in baked.items()}, list(sky), music
    )


def step(ws: Workspace, request: Request) -> Step:
    level = ws.levels[request.subject]
    return ws.step(request.name, lambda: [make(ws, level) for make in (scene_step, collision_step, manifest_step)])
