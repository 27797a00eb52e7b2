"""unity: a level as one .unitypackage."""

from typing import Any

from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import in_sequence
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.options import LevelOptions
from pipeline.tasks import assets, probes
from pipeline.tasks.assets import StoredAsset
from pipeline.tasks.level_plan import StoredLevel, plan_level
from pipeline.tasks.workspace import Workspace


def write_unity(
    job: Job,
    level: StoredLevel,
    settings: LevelOptions,
    models: list[StoredAsset],
    facts: LevelFacts,
    sky: list[str],
    probe_places: dict[str, dict[str, Any]],
    files: dict[str, Source],
) -> None:
    from pipeline.export.unity.writer import write_package

    scene, plain = level.load(job, settings), [model.load(job) for model in models]
    package = write_package(scene, plain, facts, sky, probe_places, lambda path: job.read(files[path]))
    job.write(f"unity/{file_name(facts.level.id)}.unitypackage", package)


def step(ws: Workspace, request: Request) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(ws, ws.levels[request.subject], request.choices)
        level = yield from planned.textured(in_sequence)
        files, models = planned.images(in_sequence), []
        # A model's prefab is shared with other levels, so it must not have this level's `blend` settings.
        for model in planned.models.values():
            models.append((yield from assets.stored(ws, model, in_sequence)))
            files |= assets.surface_plan(ws, model, in_sequence).sources
        baked = {name: probes.probe_step(ws, planned, name) for name in planned.settings.probes}
        yield list(baked.values())
        sky = {face.path: face for face in (yield from planned.sky_faces())}
        return Work(
            write_unity,
            level=level,
            settings=planned.options,
            models=models,
            facts=planned.facts(),
            sky=list(sky),
            probe_places={name: probe.value(dict[str, Any]) for name, probe in baked.items()},
            files=files | sky | (yield from probes.mirror_faces(ws, planned)),
        )

    return ws.step(request.name, plan)
