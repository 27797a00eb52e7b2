"""These steps make the report's picture and figures of a level or an asset, and each texture's miniature."""

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work, wait, wait_for_all
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.report import miniatures
from pipeline.export.report.cards import Blank, Preview
from pipeline.io.sources import Source
from pipeline.scene.summary import Summary
from pipeline.steps import levels
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import LevelPlan
from pipeline.steps.scene_plan import ScenePlan, StoredScene, Textured


def shrink(job: Job, image: Source, path: str) -> None:
    import msgspec

    from pipeline.render import previews

    miniature = miniatures.Miniature(*previews.of_texture(job.read(image), image.label))
    job.write(path, msgspec.msgpack.encode(miniature))


def preview_level(
    job: Job, level: StoredScene, gltf: Source, textures: dict[str, Source], sky: list[Source], path: str
) -> Preview:
    from pipeline.export.report import figures
    from pipeline.render import previews

    scene = level.at_start(job)
    picture, triangles = previews.of_level(scene, _mipmaps(job, textures), sky, job.read)
    job.write(path, picture)
    return Preview(figures.of_level(scene, triangles, job.read(gltf)))


def preview_asset(job: Job, asset: StoredScene, textures: dict[str, Source], path: str) -> Preview:
    from pipeline.export.report import figures
    from pipeline.render import previews
    from pipeline.scene.passes.moment import fullest

    scene = fullest(asset.at_start(job))
    picture, triangles = previews.of_asset(scene, _mipmaps(job, textures))
    if picture:
        job.write(path, picture)
    counts = figures.of_asset(scene.root.asset, triangles)
    blank: Blank = "transparent" if triangles else "only particles" if counts["emitters"] else "not drawn"
    effects = {clip.data["effect"] for clip in scene.root.asset.clips if "effect" in clip.data}
    return Preview(counts, None if picture else blank, sorted(effects))


def _mipmaps(job: Job, textures: dict[str, Source]) -> dict[str, list[tuple[int, int, bytes]]]:
    return {path: miniatures.loads(job.read(source)).mipmaps for path, source in textures.items()}


def miniature_step(graph: Graph, image: Source) -> Step:
    return graph.step(f"miniature:{image.path}", lambda: Work(shrink, image=image, path=layout.state(image.path)))


def _miniatures(graph: Graph, textured: Textured) -> Waiting[dict[str, Source]]:
    """Returns the miniature of each texture's first frame, by that frame's path."""
    frames = (surface.first_frame for own in textured.surfaces.values() for surface in own.by_key.values())
    paths, images = list(dict.fromkeys(filter(None, frames))), textured.images
    results = yield from wait_for_all([miniature_step(graph, images[path]) for path in paths])
    return {path: done.sources[layout.state(path)] for path, done in zip(paths, results, strict=True)}


def blank_of_effect(effect: Summary) -> Blank | None:
    """Returns why an effect has nothing to draw, or None if it may have. Most effects are only sounds."""
    if effect.surfaces or effect.placements:
        return None
    return "only sounds" if effect.sounds else "not drawn" if effect.objects else "no elements"


def level_step(graph: Graph, planned: LevelPlan) -> Step:
    def plan() -> Plan:
        textured = yield from planned.scene.textured(for_gltf)
        gltf = yield from wait(levels.scene_step(graph, planned.level))
        return Work(
            preview_level,
            level=textured.scene,
            gltf=gltf.sources[layout.level(planned.level.id, "level.gltf")],
            textures=(yield from _miniatures(graph, textured)),
            sky=(yield from planned.sky_faces()),
            path=layout.state(layout.level(planned.level.id, "preview.jpg")),
        )

    return graph.step(f"preview:{planned.level.id}", plan)


def asset_step(graph: Graph, planned: ScenePlan) -> Step:
    def plan() -> Plan:
        textured, path = (yield from planned.textured(for_gltf)), layout.asset(files.kind, files.name, ".jpg")
        textures = yield from _miniatures(graph, textured)
        return Work(preview_asset, asset=textured.scene, textures=textures, path=layout.state(path))

    files = planned.root.files
    return graph.step(f"preview:{files.key}", plan)
