"""The stage, models and sky of one level: what all of its steps start from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline.engine.steps import Job, Step, Waiting
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import VariantChooser
from pipeline.findings import Finding, did_you_mean, misread
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.scene.start import Start
from pipeline.scene.summary import Placement, Summary, require_level_size
from pipeline.tasks import assets, level_settings, starts
from pipeline.tasks.assets import StoredAsset
from pipeline.tasks.surfaces import SurfacePlan, require_few_frames
from pipeline.tasks.textures import find_sky, sky_step
from pipeline.tasks.workspace import Workspace

if TYPE_CHECKING:
    from pipeline.scene.level import LevelScene


class StoredLevel(Struct):
    """A level's assets as a step's argument."""

    stage: StoredAsset
    models: dict[str, StoredAsset]
    start: Source | None

    def load(self, job: Job, options: LevelOptions) -> LevelScene:
        from pipeline.scene.level import LevelScene

        models = {name: model.load(job) for name, model in self.models.items()}
        return LevelScene(
            self.stage.load(job), models, options, starts.load(job.read(self.start)) if self.start else None
        )


class LevelPlan:
    def __init__(self, ws: Workspace, level: Level, choices: dict[str, str]) -> None:
        self._ws, self.level = ws, level
        self.settings = level_settings.resolve(ws, level, choices)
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
        self._step_of_start: Step | None = None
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
        start = yield from self._start()
        stage, *models = (StoredAsset(assets.parsed(self._ws, files)) for files in self.assets)
        return StoredLevel(stage, dict(zip(self.models, models, strict=True)), start)

    def textured(self, choose: VariantChooser) -> Waiting[StoredLevel]:
        """The level with the images that a writer chooses."""
        start = yield from self._start(self.surface_plan(self.stage, choose).step)
        plans, frames = [], 0
        for files in self.assets:
            plans.append(self.surface_plan(files, choose))
            require_few_frames(frames := frames + plans[-1].listed_frames, self.summary)
        yield [plan.step for plan in plans]
        stage, *models = (
            StoredAsset(assets.parsed(self._ws, files), plan.surfaces)
            for files, plan in zip(self.assets, plans, strict=True)
        )
        return StoredLevel(stage, dict(zip(self.models, models, strict=True)), start)

    def images(self, choose: VariantChooser) -> dict[str, Source]:
        """The files that `textured` has waited for, by path."""
        return {
            path: image for files in self.assets for path, image in self.surface_plan(files, choose).sources.items()
        }

    def _start(self, *meanwhile: Step) -> Waiting[Source | None]:
        """Wait for the models, and for how the level starts with them."""
        ws = self._ws
        yield [*meanwhile, *(assets.read_step(ws, files) for files in self.models.values())]
        if not self._step_of_start:
            models = self._model_summaries()
            require_level_size(self.summary, models)
            level_settings.require_clips_and_materials(ws, self.level, self.summary, models)
            self._step_of_start = starts.step(ws, self.stage, models, self.options.mode)
        yield [self._step_of_start]
        source = next(iter(self._step_of_start.sources.values()), None)
        if self.options.frames:
            start = starts.load(ws.reader.read(source)) if source else Start()
            level_settings.require_frames(ws, self.level, self.summary, self._model_summaries(), start, self.options)
        return source

    def _model_summaries(self) -> dict[str, Summary]:
        return {name: assets.summary(self._ws, files) for name, files in self.models.items()}

    def facts(self) -> LevelFacts:
        game, placed = self._ws.game, [placement.model for placement in self.summary.placements]
        titles = {model: game.catalogue.titles[model] for model in placed if model in game.catalogue.titles}
        return LevelFacts(game.name, self.level, game.options.scale, self._ws.eye_height, titles)

    def sky_faces(self) -> Waiting[list[Source]]:
        yield [self.sky] if self.sky else []
        return list(self.sky.sources.values()) if self.sky else []


def plan_level(ws: Workspace, level: Level, choices: dict[str, str] | None = None) -> Waiting[LevelPlan]:
    """Without `choices`, it has those of the level's own files."""
    typed = ws.level_choices.get(level.id, {}) if choices is None else choices
    yield [assets.read_step(ws, ws.game.stages[level.stage])]
    return ws.once(("level", level.id, *sorted(typed.items())), lambda: LevelPlan(ws, level, typed))


def missing_model(ws: Workspace, stage: Summary, placement: Placement) -> Finding:
    name = placement.model
    nearest = ws.once(("nearest model", name), lambda: did_you_mean(name, ws.game.models, 0.85))
    remedy = misread(placement.as_written) or nearest or "Add the model's files beside those of the other models."
    message = f'{placement.name} places the model "{placement.as_written}", which the game does not have.'
    return Finding(
        "warning", "missing-model", stage.placed_in, placement.line, message, "Its node is empty.", remedy, name
    )
