"""The task `godot` writes a level with all of its modes, a model, an effect or a fighter as a Godot scene."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.godot.place import Place, place_of
from pipeline.export.textures.variants import in_sequence
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.steps import probes
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import plan_level
from pipeline.steps.playable import PlayableAsset, SharedAnimations, plan_playable
from pipeline.steps.scene_plan import StoredScene

if TYPE_CHECKING:
    from pipeline.export.godot.parts import Parts
    from pipeline.scene.tree import Scene


class Common(Struct):
    """Every scene needs these arguments, whatever is in the scene."""

    place: Place
    scale: float
    sounds: dict[str, Source]

    def parts(self, job: Job, scene: Scene) -> Parts:
        from pipeline.export.godot.output import Output
        from pipeline.export.godot.parts import Parts
        from pipeline.export.godot.sounds import refusal

        refusals = {path: refusal(path, job.read(source)) for path, source in self.sounds.items()}
        job.findings += filter(None, refusals.values())
        output = Output(self.place, {path for path, refused in refusals.items() if not refused}, job.outputs)
        return Parts(output, self.scale, scene.sun)


def write_level(
    job: Job, common: Common, level: StoredScene, listed: Level, panorama: str | None, music: str | None
) -> None:
    from pipeline.export.godot.levels import add_level
    from pipeline.scene.passes.billboards import with_one_pivot

    scene = with_one_pivot(level.merged(level.compose(job)), listed.id)
    add_level(common.parts(job, scene), scene, listed, panorama, music)


def write_asset(job: Job, common: Common, asset: PlayableAsset) -> None:
    from pipeline.export.godot.assets import AssetScenes
    from pipeline.export.godot.fighters import fighter_tree

    scene, takes = asset.load(job, SharedAnimations(job))
    parts = common.parts(job, scene)
    is_fighter = scene.root.asset.skin is not None
    parts.output.add_main_scene(
        fighter_tree(parts, scene.root, takes) if is_fighter else AssetScenes(parts).tree(scene.root)
    )


def write_panorama(job: Job, faces: list[Source], path: str) -> None:
    import numpy as np

    from pipeline.export.textures import cubemap
    from pipeline.io import images

    pixels = [np.asarray(images.decode(job.read(face), face.label).convert("RGB")) for face in faces]
    job.write(path, images.png(cubemap.panorama(np.stack(pixels))))


def _common(graph: Graph, request: Request, images: dict[str, Source], sounds: dict[str, Source]) -> Common:
    place = place_of(graph.inputs.build.folder, f"godot/{layout.name_of_subject(request.subject)}", images)
    return Common(place, graph.game.options.scale, sounds)


def _of_level(graph: Graph, request: Request) -> Plan:
    level = graph.inputs.levels.present[request.subject]
    planned = yield from (yield from plan_level(graph, level, request.choices)).playable()
    textured = yield from planned.for_an_engine(in_sequence, request.choices)
    # The level's own files refer to the same probes, so those keep its choices.
    yield from probes.mirror_faces(graph, (yield from plan_level(graph, level)))
    sky, music = (yield from planned.sky_faces()), (yield from planned.music_file())
    common = _common(graph, request, textured.images, (yield from planned.scene.sound_files()) | music)
    panorama = f"{common.place.stem}/sky.png" if sky else None
    if panorama:
        yield [graph.step(f"panorama:{level.id}", lambda: Work(write_panorama, faces=sky, path=panorama))]
    return Work(
        write_level, common=common, level=textured.scene, listed=level, panorama=panorama, music=next(iter(music), None)
    )


def _of_asset(graph: Graph, request: Request, files: AssetFiles) -> Plan:
    asset, used = yield from plan_playable(
        graph, graph.game.with_choices(files, request.choices, []), in_sequence
    ).wait()
    sounds = {path: used[path] for path in asset.scene.sounds.values()}
    return Work(write_asset, common=_common(graph, request, {}, sounds), asset=asset)


def step(graph: Graph, request: Request) -> Step:
    def plan() -> Plan:
        assets = graph.inputs.assets_at(request.subject)
        return (yield from _of_asset(graph, request, assets[0]) if assets else _of_level(graph, request))

    return graph.step(request.name, plan)
