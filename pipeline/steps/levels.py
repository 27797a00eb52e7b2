"""level: a group of scene (level.gltf), collision (collision.gltf) and manifest (level.json)."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Done, Job, Plan, Step, Waiting, Work, group, wait_for_all
from pipeline.export.gltf.shared_files import SharedFile
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.manifest import Contents, LevelFacts, manifest
from pipeline.io.text import readable_json
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.steps import probes
from pipeline.steps.asset_gltf import buffer_in, gltf_step
from pipeline.steps.assets import ParsedAsset
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import LevelPlan, plan_level
from pipeline.steps.scene_plan import StoredLevel


def write_scene(
    job: Job, level: StoredLevel, settings: LevelOptions, buffers: dict[str, SharedFile], path: str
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


def scene_step(graph: Graph, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(graph, level)
        textured = yield from planned.scene.textured(for_gltf)
        own_files = yield from _own_files(graph, planned)
        return Work(
            write_scene,
            level=textured.scene,
            settings=planned.options,
            buffers={key: buffer for key, done in own_files.items() if (buffer := buffer_in(done))},
            path=layout.level(level.id, "level.gltf"),
        )

    return graph.step(f"scene:{level.id}", plan)


def collision_step(graph: Graph, level: Level) -> Step:
    def plan() -> Plan:
        planned, path = (yield from plan_level(graph, level)), layout.level(level.id, "collision.gltf")
        scale, settings = graph.game.options.scale, planned.options.of_shapes()
        return Work(write_collision, level=planned.scene.shapes, settings=settings, scale=scale, path=path)

    return graph.step(f"collision:{level.id}", plan)


def manifest_step(graph: Graph, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(graph, level)
        return Work(
            write_manifest,
            level=planned.scene.shapes,
            settings=planned.options.of_shapes(),
            facts=planned.facts(),
            contents=(yield from _contents(graph, planned)),
        )

    return graph.step(f"manifest:{level.id}", plan)


def _own_files(graph: Graph, planned: LevelPlan) -> Waiting[dict[str, Done]]:
    """Returns the glTF of each of the level's assets, by the asset's key."""
    steps = {asset.files.key: gltf_step(graph, asset.files) for asset in planned.scene.assets}
    return dict(zip(steps, (yield from wait_for_all(list(steps.values()))), strict=True))


def _contents(graph: Graph, planned: LevelPlan) -> Waiting[Contents]:
    def sizes(steps: Iterable[Step | None]) -> Waiting[dict[str, int]]:
        return dict(
            pair for done in (yield from wait_for_all(list(filter(None, steps)))) for pair in done.sizes.items()
        )

    def with_images(asset: ParsedAsset) -> dict[str, int]:
        """The level's settings may have asked for other bakes than the asset's own glTF uses."""
        return own_files[key := asset.files.key].sizes | plain[key].sizes | surfaces[key].sizes

    level, scene = planned.level, planned.scene
    baked = yield from probes.named_probes(graph, planned)
    surfaces = (yield from scene.textured(for_gltf)).surfaces
    plain = (yield from replace(scene, blends={}).textured(for_gltf)).surfaces if scene.blends else surfaces
    own_files, sky = (yield from _own_files(graph, planned)), (yield from sizes([planned.sky]))
    faces = {
        face: done.sizes[face] for name, done in baked.items() for face in layout.faces(layout.probe(level.id, name))
    }
    buffer = buffer_in(own_files[scene.root.files.key])
    placed = (placement.model for effect in scene.effects.values() for placement in effect.summary.placements)
    of_effects = [*scene.effects.values(), *(scene.models[name] for name in placed if name in scene.models)]
    held = {
        "level": (yield from sizes([scene_step(graph, level)])) | ({buffer.path: buffer.size} if buffer else {}),
        "textures": surfaces[scene.root.files.key].sizes,
        "collision": (yield from sizes([collision_step(graph, level)])),
        "surroundings": sky | faces,
        "effects": dict(pair for asset in of_effects for pair in with_images(asset).items()),
        "sounds": (yield from sizes([*scene.sounds.values(), planned.music])),
    }
    models = {name: with_images(asset) for name, asset in scene.models.items()}
    places = {name: done.value(dict[str, Any]) for name, done in baked.items()}
    return Contents(held, models, places, list(sky), next(iter((yield from planned.music_file())), None))


def step(graph: Graph, request: Request) -> Step:
    level = graph.inputs.levels.present[request.subject]
    # The stage's own glTF is named here so that its textures are made while the models are still being read.
    stage = gltf_step(graph, graph.game.stages[level.stage])
    return group(request.name, [stage, *(make(graph, level) for make in (scene_step, collision_step, manifest_step))])
