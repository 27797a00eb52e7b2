"""unity: a level as one .unitypackage."""

from msgspec.structs import replace

from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import in_sequence
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.options import SceneOptions
from pipeline.steps import probes
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import plan_level
from pipeline.steps.scene_plan import StoredScene


def write_unity(
    job: Job,
    level: StoredScene,
    plain: StoredScene,
    facts: LevelFacts,
    sky: list[str],
    music: str | None,
    files: dict[str, Source],
) -> None:
    from pipeline.export.described import described
    from pipeline.export.unity.writer import write_package
    from pipeline.scene.compose import each_alone

    scene = level.compose(job)
    scenes = (
        level.merged(scene),
        described(scene),
        level.options,
        each_alone(plain.assets(job), plain.options),
        plain.options,
    )
    package = write_package(*scenes, facts, sky, music, lambda path: job.read(files[path]))
    job.write(f"unity/{file_name(facts.level.id)}.unitypackage", package)


def step(graph: Graph, request: Request) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(graph, graph.inputs.levels.present[request.subject], request.choices)
        textured = yield from planned.for_an_engine(in_sequence, request.choices)
        plain = yield from replace(planned.scene, blends={}, options=SceneOptions(sun=graph.game.sun(None))).textured(
            in_sequence
        )
        baked = yield from probes.named_probes(graph, planned)
        music = yield from planned.music_file()
        sky = {face.path: face for face in (yield from planned.sky_faces())}
        files = textured.images | plain.images | sky | music
        files |= (yield from planned.scene.sound_files()) | (yield from probes.mirror_faces(graph, planned))
        return Work(
            write_unity,
            level=textured.scene,
            plain=plain.scene,
            facts=planned.facts(baked),
            sky=list(sky),
            music=next(iter(music), None),
            files=files,
        )

    return graph.step(request.name, plan)
