"""preview: a picture and the figures of a level or model. report: the page that shows them all."""

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work, findings_of, reachable
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.report.cards import Figures, LevelCard, ModelCard
from pipeline.export.textures.variants import first_frame
from pipeline.findings import Finding, not_accepted, said_once
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.tasks import assets, levels
from pipeline.tasks.assets import StoredAsset
from pipeline.tasks.level_plan import LevelPlan, StoredLevel, plan_level
from pipeline.tasks.workspace import Workspace


def preview_level(
    job: Job,
    level: StoredLevel,
    settings: LevelOptions,
    textures: list[Source],
    sky: list[Source],
    eye_height: float,
    path: str,
) -> Figures:
    from pipeline.render import previews

    picture, figures = previews.of_level(level.load(job, settings), eye_height, textures, sky, job.read)
    job.write(path, picture)
    return figures


def preview_model(job: Job, asset: StoredAsset, textures: list[Source], path: str) -> Figures:
    from pipeline.render import previews

    picture, figures = previews.of_model(asset.load(job), textures, job.read)
    job.write(path, picture)
    return figures


def write_report(job: Job, game: str, levels: list[LevelCard], models: list[ModelCard]) -> None:
    from pipeline.export.report.page import page

    job.write(layout.REPORT, page(game, levels, models, job.read).encode())


def _level_preview(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        planned = yield from plan_level(ws, level)
        stored = yield from planned.textured(first_frame)
        return Work(
            preview_level,
            level=stored,
            settings=planned.options,
            textures=list(planned.images(first_frame).values()),
            sky=(yield from planned.sky_faces()),
            eye_height=ws.eye_height,
            path=layout.state(layout.level(level.id, "preview.jpg")),
        )

    return ws.step(f"preview:{level.id}", plan)


def _model_preview(ws: Workspace, files: AssetFiles) -> Step:
    def plan() -> Plan:
        yield [assets.gltf_step(ws, files)]
        asset = yield from assets.stored(ws, files, first_frame)
        path = layout.state(layout.asset(files.kind, files.name, ".jpg"))
        return Work(
            preview_model,
            asset=asset,
            textures=list(assets.surface_plan(ws, files, first_frame).sources.values()),
            path=path,
        )

    return ws.step(f"preview:{files.key}", plan)


def _warnings(ws: Workspace, goal: Step, planned: list[Finding]) -> list[Finding]:
    return said_once(not_accepted(planned + findings_of(reachable([goal])), ws.settings.accept))


def _level_card(ws: Workspace, level: Level, planned: LevelPlan) -> LevelCard:
    preview, files = _level_preview(ws, level), levels.contents(ws, level, planned)
    found = planned.findings + [f for used in planned.assets for f in assets.surface_plan(ws, used, for_gltf).findings]
    return LevelCard(
        level=level,
        mode=planned.options.mode,
        picture=next(iter(preview.sources.values())),
        figures=preview.value(Figures),
        sizes={
            "geometry": sum(files.held["level"].values()),
            "textures": sum((files.held["textures"] | files.held["surroundings"]).values()),
            "models": sum({path: size for model in files.models.values() for path, size in model.items()}.values()),
            "collision": sum(files.held["collision"].values()),
        },
        warnings=_warnings(ws, levels.manifest_step(ws, level), found),
    )


def _model_card(ws: Workspace, files: AssetFiles) -> ModelCard:
    preview, gltf, used = (
        _model_preview(ws, files),
        assets.gltf_step(ws, files),
        assets.surface_plan(ws, files, for_gltf),
    )
    return ModelCard(
        name=files.name,
        title=ws.game.catalogue.titles.get(files.name, ""),
        picture=next(iter(preview.sources.values())),
        figures=preview.value(Figures),
        size=sum((gltf.sizes | used.sizes).values()),
        warnings=_warnings(ws, gltf, used.findings),
    )


def step(ws: Workspace, request: Request) -> Step:
    present = ws.default_levels

    def plan() -> Plan:
        models = list(ws.game.models.values())
        of_levels = [make(ws, level) for level in present for make in (levels.manifest_step, _level_preview)]
        yield of_levels + [_model_preview(ws, files) for files in models]
        cards = []
        for level in present:
            cards.append(_level_card(ws, level, (yield from plan_level(ws, level))))
        return Work(write_report, game=ws.game.name, levels=cards, models=[_model_card(ws, files) for files in models])

    return ws.step("report", plan)
