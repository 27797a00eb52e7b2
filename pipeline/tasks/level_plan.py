"""A level's scene with its settings, start, sky and music: what all of its steps start from."""

from pipeline.engine.steps import Step, Waiting
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import VariantChooser
from pipeline.findings import Finding
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.start import Start
from pipeline.tasks import assets, level_settings, starts
from pipeline.tasks.scene_plan import ScenePlan
from pipeline.tasks.scene_plan import StoredLevel as StoredLevel
from pipeline.tasks.sounds import sound_step
from pipeline.tasks.surfaces import SurfacePlan
from pipeline.tasks.textures import find_sky, sky_step
from pipeline.tasks.workspace import Workspace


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
        source = next(iter(self._step_of_start.sources.values()), None)
        if self.options.frames:
            start = starts.load(ws.reader.read(source)) if source else Start()
            level_settings.require_frames(
                ws, self.level, self.summary, self._summaries(self.models), start, self.options
            )
        return source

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
