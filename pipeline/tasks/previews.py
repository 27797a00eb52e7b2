"""preview: the report's picture and figures of a level or an asset. miniature: a texture's small copy."""

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.report import miniatures
from pipeline.export.report.cards import Blank, Preview
from pipeline.io.sources import Source
from pipeline.scene.options import LevelOptions
from pipeline.tasks import levels
from pipeline.tasks.level_plan import LevelPlan
from pipeline.tasks.scene_plan import ScenePlan, StoredLevel
from pipeline.tasks.workspace import Workspace


def shrink(job: Job, image: Source, path: str) -> None:
    import msgspec

    from pipeline.render import previews

    miniature = miniatures.Miniature(*previews.of_texture(job.read(image), image.label))
    job.write(path, msgspec.msgpack.encode(miniature))


def preview_level(
    job: Job,
    level: StoredLevel,
    settings: LevelOptions,
    gltf: Source,
    textures: dict[str, Source],
    sky: list[Source],
    eye_height: float,
    path: str,
) -> Preview:
    from pipeline.export.report import figures
    from pipeline.render import previews

    scene = level.load(job, settings)
    picture, triangles = previews.of_level(scene, eye_height, _mipmaps(job, textures), sky, job.read)
    job.write(path, picture)
    return Preview(figures.of_level(scene, triangles, job.read(gltf)))


def preview_asset(job: Job, asset: StoredLevel, textures: dict[str, Source], path: str) -> Preview:
    from pipeline.export.report import figures
    from pipeline.render import previews

    scene = asset.load(job, LevelOptions())
    picture, triangles = previews.of_asset(scene, _mipmaps(job, textures))
    if picture:
        job.write(path, picture)
    counts = figures.of_asset(scene.stage, triangles)
    blank: Blank = "transparent" if triangles else "only particles" if counts["emitters"] else "not drawn"
    return Preview(counts, None if picture else blank)


def _mipmaps(job: Job, textures: dict[str, Source]) -> dict[str, list[tuple[int, int, bytes]]]:
    return {path: miniatures.loads(job.read(source)).mipmaps for path, source in textures.items()}


def miniature_step(ws: Workspace, image: Source) -> Step:
    return ws.step(f"miniature:{image.path}", lambda: Work(shrink, image=image, path=layout.state(image.path)))


def only_output(step: Step) -> Source | None:
    return next(iter(step.sources.values()), None) if step.record else None


def _miniatures(ws: Workspace, planned: ScenePlan) -> Waiting[dict[str, Source]]:
    """Of the first frame of each of its textures, by that frame's path."""
    plans = (planned.surface_plan(files, for_gltf) for files in planned.assets)
    paths = (surface.first_frame for plan in plans for surface in plan.surfaces.values())
    images = planned.images(for_gltf)
    steps = {path: miniature_step(ws, images[path]) for path in paths if path}
    yield list(steps.values())
    return {path: step.sources[layout.state(path)] for path, step in steps.items()}


def step(ws: Workspace, planned: ScenePlan) -> Step:
    """Once its glTF has been waited for."""
    files = planned.stage

    def of_level(planned: LevelPlan) -> Plan:
        level_id = planned.level.id
        return Work(
            preview_level,
            level=(yield from planned.textured(for_gltf)),
            settings=planned.options,
            gltf=levels.scene_step(ws, planned.level).sources[layout.level(level_id, "level.gltf")],
            textures=(yield from _miniatures(ws, planned)),
            sky=(yield from planned.sky_faces()),
            eye_height=ws.eye_height,
            path=layout.state(layout.level(level_id, "preview.jpg")),
        )

    def of_asset() -> Plan:
        return Work(
            preview_asset,
            asset=(yield from planned.textured(for_gltf)),
            textures=(yield from _miniatures(ws, planned)),
            path=layout.state(layout.asset(files.kind, files.name, ".jpg")),
        )

    if isinstance(planned, LevelPlan):
        return ws.step(f"preview:{planned.level.id}", lambda: of_level(planned))
    return ws.step(f"preview:{files.key}", of_asset)
