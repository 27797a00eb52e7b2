"""A level's scene with its settings, start, sky and music: what all of its steps start from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.steps import Job, Step, Waiting
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import VariantChooser
from pipeline.findings import Finding
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.scene.start import Start
from pipeline.tasks import assets, level_settings, starts
from pipeline.tasks.scene_plan import ScenePlan
from pipeline.tasks.scene_plan import StoredLevel as StoredLevel
from pipeline.tasks.sounds import sound_step
from pipeline.tasks.surfaces import SurfacePlan
from pipeline.tasks.textures import find_sky, sky_step
from pipeline.tasks.workspace import Workspace

if TYPE_CHECKING:
    from pipeline.scene.level import LevelScene


class StoredModes(Struct):
    """A level in each of its modes, as a step's argument."""

    level: StoredLevel
    options: LevelOptions
    starts: dict[str, Source | None]

    def load(self, job: Job) -> tuple[LevelScene, dict[str, LevelScene]]:
        """The scene in the mode that was chosen, and in each mode."""
        scene = self.level.loader(job)
        modes = {mode: scene(replace(self.options, mode=mode), start) for mode, start in self.starts.items()}
        return modes.get(self.options.mode or "") or scene(self.options, self.level.start), modes


class LevelPlan(ScenePlan):
    def __init__(self, ws: Workspace, level: Level, choices: dict[str, str]) -> None:
        super().__init__(ws, ws.game.stages[level.stage])
        self.level = level
        self.settings = level_settings.resolve(ws, level, choices)
        self.options = self.settings.options
        level_settings.require_objects(ws, level, self.summary)
        music = ws.game.music_file(level)
        self.music = sound_step(ws, music) if music else None
        self._step_of_start: Step | None = None
        self.sky: Step | None = None
        if level.sky:
            sides = find_sky(ws, self.stage, level.sky)
            if isinstance(sides, Finding):
                self._warn(sides)
            else:
                self.sky = sky_step(ws, level.sky, sides)

    def surface_plan(self, files: AssetFiles, choose: VariantChooser) -> SurfacePlan:
        return assets.surface_plan(self._ws, files, choose, self.settings.blend, self.level.id)

    def _read(self, *meanwhile: Step) -> Waiting[Source | None]:
        ws = self._ws
        yield from super()._read(*meanwhile)
        if not self._step_of_start:
            models = self._summaries(self.models)
            level_settings.require_clips_and_materials(ws, self.level, self.summary, models)
            self._step_of_start = starts.step(ws, self.stage, models, self.options.mode)
        yield [self._step_of_start]
        source = starts.file_of(self._step_of_start)
        if self.options.frames:
            start = starts.load(ws.reader.read(source)) if source else Start()
            level_settings.require_frames(
                ws, self.level, self.summary, self._summaries(self.models), start, self.options
            )
        return source

    def in_every_mode(self, choose: VariantChooser) -> Waiting[StoredModes]:
        level, models = (yield from self.textured(choose)), self._summaries(self.models)
        steps = {mode: starts.step(self._ws, self.stage, models, mode) for mode in self.level.modes}
        yield list(steps.values())
        return StoredModes(level, self.options, {mode: starts.file_of(step) for mode, step in steps.items()})

    def facts(self) -> LevelFacts:
        game, placed = self._ws.game, [placement.model for placement in self.summary.placements]
        titles = {model: game.catalogue.titles[model] for model in placed if model in game.catalogue.titles}
        return LevelFacts(game.name, self.level, game.options.scale, self._ws.eye_height, titles)

    def music_file(self) -> Waiting[dict[str, Source]]:
        """By its path. It is empty where the level has no music."""
        yield [self.music] if self.music else []
        return self.music.sources if self.music else {}

    def sky_faces(self) -> Waiting[list[Source]]:
        yield [self.sky] if self.sky else []
        return list(self.sky.sources.values()) if self.sky else []


def plan_level(ws: Workspace, level: Level, choices: dict[str, str] | None = None) -> Waiting[LevelPlan]:
    """Without `choices`, it has those of the level's own files."""
    typed = ws.level_choices.get(level.id, {}) if choices is None else choices
    yield [assets.read_step(ws, ws.game.stages[level.stage])]
    return ws.once(("level", level.id, *sorted(typed.items())), lambda: LevelPlan(ws, level, typed))
