"""level: a group of scene (level.gltf), collision (collision.gltf) and manifest (level.json)."""

from typing import Any

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.manifest import Contents, LevelFacts, manifest
from pipeline.io.text import readable_json
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.tasks import assets, probes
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
        yield [assets.gltf_step(ws, files) for files in planned.assets]
        buffers = {f.key: shared for f in planned.assets if (shared := assets.shared_buffer(ws, f))}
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


def _probes(ws: Workspace, planned: LevelPlan) -> dict[str, Step]:
    return {name: probes.probe_step(ws, planned, name) for name in planned.settings.probes}


def manifest_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(ws, level)
        surroundings = [*_probes(ws, planned).values(), *filter(None, [planned.sky])]
        yield [scene_step(ws, level), collision_step(ws, level), *surroundings]
        return Work(
            write_manifest,
            level=(yield from planned.shapes()),
            settings=planned.options.of_shapes(),
            facts=planned.facts(),
            contents=contents(ws, level, planned),
        )

    return ws.step(f"manifest:{level.id}", plan)


def contents(ws: Workspace, level: Level, planned: LevelPlan) -> Contents:
    """Once all of them have been waited for."""
    baked, sky = _probes(ws, planned), planned.sky.sizes if planned.sky else {}
    faces = {
        face: probe.sizes[face] for name, probe in baked.items() for face in layout.faces(layout.probe(level.id, name))
    }
    held = {
        "level": scene_step(ws, level).sizes | dict(filter(None, [assets.shared_buffer(ws, planned.stage)])),
        "textures": planned.surface_plan(planned.stage, for_gltf).sizes,
        "collision": collision_step(ws, level).sizes,
        "surroundings": sky | faces,
    }
    # The level's settings may have asked for other bakes than the model's own file uses.
    models = {
        name: assets.gltf_sizes(ws, files) | planned.surface_plan(files, for_gltf).sizes
        for name, files in planned.models.items()
    }
    return Contents(held, models, {name: probe.value(dict[str, Any]) for name, probe in baked.items()}, list(sky))


def step(ws: Workspace, request: Request) -> Step:
    level = ws.levels[request.subject]
    return ws.step(request.name, lambda: [make(ws, level) for make in (scene_step, collision_step, manifest_step)])
