"""unity: a level as one .unitypackage."""

from typing import Any

from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.manifest import Contents, LevelFacts
from pipeline.export.textures.variants import in_sequence
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.options import LevelOptions
from pipeline.tasks import probes
from pipeline.tasks.level_plan import StoredModes, plan_level
from pipeline.tasks.scene_plan import StoredLevel, plan_asset
from pipeline.tasks.workspace import Workspace


def write_unity(
    job: Job,
    level: StoredModes,
    plain: StoredLevel,
    facts: LevelFacts,
    contents: Contents,
    files: dict[str, Source],
) -> None:
    from pipeline.export.unity.writer import write_package

    scenes = *level.load(job), plain.load(job, LevelOptions())
    package = write_package(*scenes, facts, contents, lambda path: job.read(files[path]))
    job.write(f"unity/{file_name(facts.level.id)}.unitypackage", package)


def step(ws: Workspace, request: Request) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(ws, ws.levels[request.subject], request.choices)
        level = yield from planned.in_every_mode(in_sequence)
        without_settings = yield from plan_asset(ws, planned.stage)
        plain = yield from without_settings.textured(in_sequence)
        baked = probes.named_probes(ws, planned)
        yield list(baked.values())
        music = yield from planned.music_file()
        sky = {face.path: face for face in (yield from planned.sky_faces())}
        files = planned.images(in_sequence) | without_settings.images(in_sequence) | sky | music
        files |= (yield from planned.sound_files()) | (yield from probes.mirror_faces(ws, planned))
        places = {name: probe.value(dict[str, Any]) for name, probe in baked.items()}
        return Work(
            write_unity,
            level=level,
            plain=plain,
            facts=planned.facts(),
            contents=Contents({}, {}, places, list(sky), next(iter(music), None)),
            files=files,
        )

    return ws.step(request.name, plan)
