"""preview: a picture and the figures of a level or model. report: the page that shows them all."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Work, findings_of, reachable
from pipeline.export.report.page import Figures, LevelCard, ModelCard, page
from pipeline.findings import Finding, said_once
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source, outputs
from pipeline.scene.catalogue import Level
from pipeline.scene.options import Look
from pipeline.tasks import assets, levels
from pipeline.tasks.assets import Part
from pipeline.tasks.cast import Cast, Parts, cast

if TYPE_CHECKING:
    from pipeline.tasks.workspace import Workspace


def preview_level(
    job: Job, parts: Parts, settings: Look, textures: list[Source], sky: list[Source], eye_height: float, path: str
) -> Figures:
    from pipeline.render import previews

    level, stage, models = parts.load(job, settings)
    picture, figures = previews.of_level(level, stage, models, eye_height, textures, sky, job.read)
    job.write(path, picture)
    return figures


def preview_model(job: Job, asset: Part, textures: list[Source], path: str) -> Figures:
    from pipeline.render import previews

    picture, figures = previews.of_model(asset.dressed(job), textures, job.read)
    job.write(path, picture)
    return figures


def write_report(job: Job, game: str, levels: list[LevelCard], models: list[ModelCard]) -> None:
    job.write(layout.REPORT, page(game, levels, models, job.read).encode())


def _first_frames(*parts: Part) -> list[Source]:
    return outputs(sorted({path for part in parts for used in part.textures.values() if (path := used.untouched[0])}))


def _level_preview(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        members = yield from cast(ws, level)
        parts = yield from members.dress()
        yield [members.sky] if members.sky else []
        return Work(
            preview_level,
            parts=parts,
            settings=members.look,
            textures=_first_frames(parts.stage, *parts.models.values()),
            sky=outputs(list(members.sky.outputs) if members.sky else []),
            eye_height=ws.eye_height,
            path=layout.state(layout.level(level.id, "preview.jpg")),
        )

    return ws.step(f"preview:{level.id}", plan, f"level/{level.id}")


def _model_preview(ws: Workspace, files: AssetFiles) -> Step:
    def plan() -> Plan:
        yield [assets.gltf_step(ws, files)]
        part = Part(assets.parsed(files), assets.textures(ws, files).built)
        path = layout.state(layout.asset(files.kind, files.name, ".jpg"))
        return Work(preview_model, asset=part, textures=_first_frames(part), path=path)

    return ws.step(f"preview:{assets.subject(files)}", plan, assets.subject(files))


def _warnings(step: Step, planned: list[Finding]) -> list[Finding]:
    return said_once(planned + findings_of(reachable([step])))


def _level_card(ws: Workspace, level: Level, members: Cast) -> LevelCard:
    preview, files = _level_preview(ws, level), levels.contents(ws, level, members)
    planned = members.findings + [
        f for used in (members.stage, *members.models.values()) for f in assets.textures(ws, used).findings
    ]
    return LevelCard(
        level=level,
        mode=members.look.mode,
        picture=outputs(list(preview.outputs))[0],
        figures=preview.value(Figures),
        sizes={
            "geometry": sum(files.held["level"].values()),
            "textures": sum((files.held["textures"] | files.held["surroundings"]).values()),
            "models": sum({path: size for model in files.models.values() for path, size in model.items()}.values()),
            "collision": sum(files.held["collision"].values()),
        },
        warnings=_warnings(levels.manifest_step(ws, level), planned),
    )


def _model_card(ws: Workspace, files: AssetFiles) -> ModelCard:
    preview, gltf, used = _model_preview(ws, files), assets.gltf_step(ws, files), assets.textures(ws, files)
    return ModelCard(
        name=files.name,
        title=ws.game.catalogue.titles.get(files.name, ""),
        picture=outputs(list(preview.outputs))[0],
        figures=preview.value(Figures),
        size=sum((gltf.sizes | used.sizes).values()),
        warnings=_warnings(gltf, used.findings),
    )


def report_step(ws: Workspace, present: list[Level]) -> Step:
    def plan() -> Plan:
        models = list(ws.game.models.values())
        of_levels = [step(ws, level) for level in present for step in (levels.level_step, _level_preview)]
        yield of_levels + [_model_preview(ws, files) for files in models]
        cards = []
        for level in present:
            cards.append(_level_card(ws, level, (yield from cast(ws, level))))
        return Work(write_report, game=ws.game.name, levels=cards, models=[_model_card(ws, files) for files in models])

    return ws.step("report", plan)
