"""A level is two steps. `scene` writes its two glTFs, and `manifest` adds the sizes of all its files to level.json."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Done, Job, Plan, Step, Waiting, Work, group, wait, wait_for_all
from pipeline.export.gltf.shared_files import SharedFile
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.manifest import Contents, LevelFacts, manifest
from pipeline.io.sources import Source
from pipeline.io.text import readable_json
from pipeline.scene.catalogue import Level
from pipeline.steps import probes
from pipeline.steps.asset_gltf import buffer_in, gltf_step
from pipeline.steps.assets import ParsedAsset
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import LevelPlan, plan_level
from pipeline.steps.scene_plan import StoredScene


def write_scene(job: Job, level: StoredScene, buffers: dict[str, SharedFile], scale: float, level_id: str) -> None:
    from pipeline.export.described import described
    from pipeline.export.gltf import collision
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_level
    from pipeline.scene.passes.start import at_start

    drawn, solid = (Document(layout.level(level_id, name)) for name in ("level.gltf", "collision.gltf"))
    started = at_start(scene := level.compose(job))
    write_level(drawn, started, buffers)
    collision.write(solid, started, scale)
    job.outputs |= drawn.as_gltf(name := scene.root.asset.name) | solid.as_gltf(f"{name} collision")
    job.write(_described_path(level_id), msgspec.json.encode(described(scene)))


def _described_path(level_id: str) -> str:
    return layout.state(layout.level(level_id, "described"))


def write_manifest(job: Job, described: Source, facts: LevelFacts, contents: Contents) -> None:
    content = manifest(msgspec.json.decode(job.read(described)), facts, contents)
    job.write(layout.level(facts.level.id, "level.json"), readable_json(content))


def scene_step(graph: Graph, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(graph, level)
        textured = yield from planned.scene.textured(for_gltf)
        own_files = yield from _own_files(graph, planned)
        return Work(
            write_scene,
            level=textured.scene,
            buffers={key: buffer for key, done in own_files.items() if (buffer := buffer_in(done))},
            scale=graph.game.options.scale,
            level_id=level.id,
        )

    return graph.step(f"scene:{level.id}", plan)


def manifest_step(graph: Graph, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(graph, level)
        baked, written = (yield from probes.named_probes(graph, planned)), (yield from wait(scene_step(graph, level)))
        return Work(
            write_manifest,
            described=written.sources[_described_path(level.id)],
            facts=planned.facts(baked),
            contents=(yield from _contents(graph, planned, written, baked)),
        )

    return graph.step(f"manifest:{level.id}", plan)


def _own_files(graph: Graph, planned: LevelPlan) -> Waiting[dict[str, Done]]:
    """Returns the result of the glTF step of each of the level's assets, by the asset's key."""
    steps = {asset.files.key: gltf_step(graph, asset.files) for asset in planned.scene.assets}
    return dict(zip(steps, (yield from wait_for_all(list(steps.values()))), strict=True))


def _contents(graph: Graph, planned: LevelPlan, written: Done, baked: dict[str, Done]) -> Waiting[Contents]:
    def sizes(steps: Iterable[Step | None]) -> Waiting[dict[str, int]]:
        return dict(
            pair for done in (yield from wait_for_all(list(filter(None, steps)))) for pair in done.sizes.items()
        )

    def with_images(asset: ParsedAsset) -> dict[str, int]:
        """Returns the sizes of an asset's glTF and images, with any other bakes that the level's settings ask for."""
        return own_files[key := asset.files.key].sizes | plain[key].sizes | surfaces[key].sizes

    level, scene = planned.level, planned.scene
    surfaces = (yield from scene.textured(for_gltf)).surfaces
    plain = (yield from replace(scene, blends={}).textured(for_gltf)).surfaces if scene.blends else surfaces
    own_files, sky = (yield from _own_files(graph, planned)), (yield from sizes([planned.sky]))
    faces = {
        face: done.sizes[face] for name, done in baked.items() for face in layout.faces(layout.probe(level.id, name))
    }
    buffer = buffer_in(own_files[scene.root.files.key])
    placed = (placement.asset for effect in scene.effects.values() for placement in effect.summary.placements)
    of_effects = [*scene.effects.values(), *(scene.models[name] for name in placed if name in scene.models)]
    players = [scene.models[name] for name in level.players]
    groups = {
        "level": _named("level.", written) | ({buffer.path: buffer.size} if buffer else {}),
        "textures": surfaces[scene.root.files.key].sizes,
        "collision": _named("collision.", written),
        "surroundings": sky | faces,
        "effects": dict(pair for asset in of_effects for pair in with_images(asset).items()),
        "players": dict(pair for asset in players for pair in with_images(asset).items()),
        "sounds": (yield from sizes([*scene.sounds.values(), planned.music])),
    }
    models = {name: with_images(asset) for name, asset in scene.models.items()}
    return Contents(groups, models, list(sky), next(iter((yield from planned.music_file())), None))


def _named(start: str, done: Done) -> dict[str, int]:
    return {path: size for path, size in done.sizes.items() if path.rpartition("/")[2].startswith(start)}


def step(graph: Graph, request: Request) -> Step:
    level = graph.inputs.levels.present[request.subject]
    # The stage's own glTF is named here so that its textures are made while the models are still being read.
    stage = gltf_step(graph, graph.game.stages[level.stage])
    return group(request.name, [stage, scene_step(graph, level), manifest_step(graph, level)])
