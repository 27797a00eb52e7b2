"""The stage, models and sky of one level: what all of its steps start from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline.engine.steps import Job, Step, Waiting
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import VariantChooser
from pipeline.findings import Finding, did_you_mean
from pipeline.games.base import AssetFiles
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.scene.summary import Placement, Summary
from pipeline.tasks import assets, level_settings
from pipeline.tasks.assets import StoredAsset
from pipeline.tasks.surfaces import SurfacePlan
from pipeline.tasks.textures import find_sky, sky_step
from pipeline.tasks.workspace import Workspace

if TYPE_CHECKING:
    from pipeline.scene.level import LevelScene


class StoredLevel(Struct):
    """A level's assets as a step's argument."""

    stage: StoredAsset
    models: dict[str, StoredAsset]

    def load(self, job: Job, options: LevelOptions) -> LevelScene:
        from pipeline.scene.level import LevelScene

        return LevelScene(self.stage.load(job), {name: model.load(job) for name, model in self.models.items()}, options)

    @property
    def images(self) -> list[str]:
        return sorted({path for asset in (self.stage, *self.models.values()) for path in asset.images})


class LevelPlan:
    def __init__(self, ws: Workspace, level: Level) -> None:
        self._ws, self.level = ws, level
        self.settings = level_settings.resolve(ws, level)
        self.options = self.settings.options
        self.stage = ws.game.stages[level.stage]
        self.summary = assets.summary(ws, self.stage)
        level_settings.require_objects(ws, level, self.summary)
        self.models: dict[str, AssetFiles] = {}
        """Every model that any mode places, and that exists."""
        self.findings: list[Finding] = []
        for placement in self.summary.placements:
            if files := ws.game.models.get(placement.model):
                self.models[files.name] = files
            else:
                self.findings.append(missing_model(ws, self.summary, placement))
        self.sky: Step | None = None
        if level.sky:
            sides = find_sky(ws, self.stage, level.sky)
            if isinstance(sides, Finding):
                self.findings.append(sides)
            else:
                self.sky = sky_step(ws, level.sky, sides)
        ws.warnings += self.findings

    @property
    def assets(self) -> list[AssetFiles]:
        return [self.stage, *self.models.values()]

    def surface_plan(self, files: AssetFiles, choose: VariantChooser) -> SurfacePlan:
        return assets.surface_plan(self._ws, files, choose, self.settings.blend, self.level.id)

    def shapes(self) -> Waiting[StoredLevel]:
        """The level without its images."""
        yield [assets.read_step(self._ws, files) for files in self.models.values()]
        models = {name: StoredAsset(assets.parsed(files)) for name, files in self.models.items()}
        return StoredLevel(StoredAsset(assets.parsed(self.stage)), models)

    def textured(self, choose: VariantChooser) -> Waiting[StoredLevel]:
        """The level with the images that a writer chooses."""
        ws = self._ws
        yield [self.surface_plan(self.stage, choose).step, *(assets.read_step(ws, files) for files in self.assets)]
        models = {name: assets.summary(ws, files) for name, files in self.models.items()}
        level_settings.require_clips_and_materials(ws, self.level, self.summary, models)
        plans = [self.surface_plan(files, choose) for files in self.assets]
        yield [plan.step for plan in plans]
        stage, *rest = (
            StoredAsset(assets.parsed(f), plan.surfaces) for f, plan in zip(self.assets, plans, strict=True)
        )
        return StoredLevel(stage, dict(zip(self.models, rest, strict=True)))

    def facts(self) -> LevelFacts:
        game, placed = self._ws.game, [placement.model for placement in self.summary.placements]
        titles = {model: game.catalogue.titles[model] for model in placed if model in game.catalogue.titles}
        return LevelFacts(game.name, self.level, game.options.scale, self._ws.eye_height, titles)

    def sky_faces(self) -> Waiting[list[str]]:
        yield [self.sky] if self.sky else []
        return list(self.sky.outputs) if self.sky else []


def plan_level(ws: Workspace, level: Level) -> Waiting[LevelPlan]:
    yield [assets.read_step(ws, ws.game.stages[level.stage])]
    return ws.once(("level", level.id), lambda: LevelPlan(ws, level))


def missing_model(ws: Workspace, stage: Summary, placement: Placement) -> Finding:
    name = placement.model
    remedy = ws.once(("nearest model", name), lambda: did_you_mean(name, ws.game.models, 0.85)) or "Add the model."
    message = f'{placement.name} places the model "{placement.as_written}", which the game does not have.'
    return Finding(
        "warning", "missing-model", stage.placed_in, placement.line, message, "Its node is empty.", remedy, name
    )
