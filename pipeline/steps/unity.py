"""The task `unity` writes a level, an asset, or all the assets of one kind as one .unitypackage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from pipeline import layout, limits
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Shared, Step, Waiting, Work, wait
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import in_sequence
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.phrases import phrase
from pipeline.scene.materials import Sun
from pipeline.scene.options import SceneOptions
from pipeline.scene.roster import Roster
from pipeline.steps import catalogue, probes
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import plan_level
from pipeline.steps.playable import PlayableAsset, SharedAnimations, plan_playable
from pipeline.steps.scene_plan import StoredScene

if TYPE_CHECKING:
    from pipeline.export.unity.writer import Package


class Common(Struct):
    """Every package needs these arguments, whatever is in the package."""

    path: str
    game: str
    scale: float
    sun: Sun | None
    catalogue: Source | None
    files: dict[str, Source]
    """These are the images and sounds, by path."""

    def package(self, job: Job) -> Package:
        from pipeline.export.unity.library import Library
        from pipeline.export.unity.writer import Package

        package = Package(Library(self.game, self.scale, lambda path: job.read(self.files[path])), self.sun)
        if self.catalogue:
            package.add_catalogue(job.read(self.catalogue))
        return package


def write_level(
    job: Job,
    common: Common,
    level: StoredScene,
    plain: StoredScene,
    facts: LevelFacts,
    sky: list[str],
    music: str | None,
) -> None:
    from pipeline.export.described import described
    from pipeline.scene.compose import each_alone
    from pipeline.scene.passes.billboards import with_one_pivot

    package, scene = common.package(job), level.compose(job)
    for alone in each_alone(plain.assets(job), plain.options):
        package.add_asset(alone)
    written = with_one_pivot(level.merged(scene), facts.level.id)
    package.add_level(written, described(scene), level.options, facts, sky, music)
    job.write(common.path, package.packed())


def write_assets(job: Job, common: Common, assets: list[PlayableAsset]) -> None:
    package, shared, keys = common.package(job), SharedAnimations(job), dict[object, int]()
    for asset in assets:
        scene, takes = asset.load(job, shared)
        keys |= {it.shared_as or (asset.name, it.name): len(it.times) * len(it.animation.entries) for it in takes}
        limits.require(sum(keys.values()), limits.FIGHTER_KEYS, phrase("keys in the fighters' clips"), common.path)
        package.add_asset(scene, takes)
    job.write(common.path, package.packed())


def _common(graph: Graph, request: Request, files: dict[str, Source]) -> Waiting[Common]:
    game, path = graph.game, f"unity/{layout.name_of_subject(request.subject)}.unitypackage"
    listed = (yield from wait(catalogue.step(graph))).only_source if game.roster != Roster() else None
    return Common(path, game.name, game.options.scale, game.sun(None), listed, files)


def _of_level(graph: Graph, request: Request) -> Plan:
    planned = yield from plan_level(graph, graph.inputs.levels.present[request.subject], request.choices)
    planned = yield from planned.playable()
    textured = yield from planned.for_an_engine(in_sequence, request.choices)
    options = SceneOptions(sun=graph.game.sun(None), eye_height=graph.game.eye_metres)
    usual = replace(planned.scene, blends={}, options=options)
    plain, baked = (yield from usual.textured(in_sequence)), (yield from probes.named_probes(graph, planned))
    music, sky = (yield from planned.music_file()), {face.path: face for face in (yield from planned.sky_faces())}
    files = textured.images | plain.images | sky | music
    files |= (yield from planned.scene.sound_files()) | (yield from probes.mirror_faces(graph, planned))
    return Work(
        write_level,
        common=(yield from _common(graph, request, files)),
        level=textured.scene,
        plain=plain.scene,
        facts=planned.facts(baked),
        sky=list(sky),
        music=next(iter(music), None),
    )


def _of_assets(graph: Graph, request: Request, sources: list[AssetFiles]) -> Plan:
    chosen = (graph.game.with_choices(files, request.choices, []) for files in sources)
    assets = yield from Shared.wait_for_all([plan_playable(graph, files, in_sequence) for files in chosen])
    files = {path: source for _, own in assets for path, source in own.items()}
    common = yield from _common(graph, request, files)
    return Work(write_assets, common=common, assets=[asset for asset, _ in assets])


def step(graph: Graph, request: Request) -> Step:
    def plan() -> Plan:
        sources = graph.inputs.assets_at(request.subject)
        return (yield from _of_assets(graph, request, sources) if sources else _of_level(graph, request))

    return graph.step(request.name, plan)
