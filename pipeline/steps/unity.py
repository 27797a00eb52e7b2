"""unity: a level as one .unitypackage."""

from typing import Any

from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.manifest import Contents, LevelFacts
from pipeline.export.textures.variants import in_sequence
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.options import LevelOptions
from pipeline.steps import probes
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import StoredModes, plan_level
from pipeline.steps.scene_plan import StoredLevel, plan_scene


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


def step(graph: Graph, request: Request) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(graph, graph.inputs.levels.present[request.subject], request.choices)
        textured = yield from planned.scene.textured(in_sequence)
        plain = yield from (yield from plan_scene(graph, planned.scene.root.files)).textured(in_sequence)
        baked = yield from probes.named_probes(graph, planned)
        music = yield from planned.music_file()
        sky = {face.path: face for face in (yield from planned.sky_faces())}
        files = textured.images | plain.images | sky | music
        files |= (yield from planned.scene.sound_files()) | (yield from probes.mirror_faces(graph, planned))
        places = {name: probe.value(dict[str, Any]) for name, probe in baked.items()}
        return Work(
            write_unity,
            level=(yield from planned.in_every_mode(textured.scene)),
            plain=plain.scene,
            facts=planned.facts(),
            contents=Contents({}, {}, places, list(sky), next(iter(music), None)),
            files=files,
        )

    return graph.step(request.name, plan)
