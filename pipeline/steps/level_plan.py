"""A level's scene with its settings, start, sky and music: what all of its steps start from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.steps import Job, Step, Waiting, wait
from pipeline.export.manifest import LevelFacts
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.scene.start import Start
from pipeline.settings.choices import LEVEL_CHOICES, Choices
from pipeline.settings.schema import Probe
from pipeline.steps import level_settings, starts
from pipeline.steps.graph import Graph
from pipeline.steps.scene_plan import ScenePlan, StoredLevel, plan_scene, summaries
from pipeline.steps.sounds import sound_step
from pipeline.steps.textures import plan_sky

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


class LevelPlan(Struct, frozen=True):
    level: Level
    scene: ScenePlan
    options: LevelOptions
    probes: dict[str, Probe]
    """The probes that are built with the level."""
    sky: Step | None
    music: Step | None

    def in_every_mode(self, stored: StoredLevel) -> Waiting[StoredModes]:
        scene, by_mode = self.scene, {}
        for mode in self.level.modes:
            by_mode[mode] = yield from starts.start_file(scene.graph, scene.root, scene.models, mode)
        return StoredModes(stored, self.options, by_mode)

    def facts(self) -> LevelFacts:
        game, placed = self.scene.graph.game, [placement.model for placement in self.scene.root.summary.placements]
        titles = {model: game.catalogue.titles[model] for model in placed if model in game.catalogue.titles}
        return LevelFacts(game.name, self.level, game.options.scale, game.eye_metres, titles)

    def music_file(self) -> Waiting[dict[str, Source]]:
        """Returns the level's music by its path, or nothing."""
        return (yield from wait(self.music)).sources if self.music else {}

    def sky_faces(self) -> Waiting[list[Source]]:
        return list((yield from wait(self.sky)).sources.values()) if self.sky else []


def plan_level(graph: Graph, level: Level, choices: Choices | None = None) -> Waiting[LevelPlan]:
    """Without `choices`, the level has those of its own files."""
    choices = graph.level_choices.get(level.id, {}) if choices is None else choices
    typed = {name: choices[name] for name in LEVEL_CHOICES if name in choices}
    name = "/".join([f"settings:{level.id}", *(f"{name} {value}" for name, value in typed.items())])
    return graph.shared(name, lambda: _plan(graph, level, typed)).wait()


def _plan(graph: Graph, level: Level, choices: Choices) -> Waiting[LevelPlan]:
    inputs, files = graph.inputs, graph.game.stages[level.stage]
    sky = (yield from plan_sky(graph, files, level.sky)) if level.sky else None
    scene = yield from plan_scene(graph, files)
    settings, stage, models = (
        level_settings.resolve(inputs, level, choices),
        scene.root.summary,
        summaries(scene.models),
    )
    level_settings.require_objects(inputs, level, stage)
    level_settings.require_clips_and_materials(inputs, level, stage, models)
    source = yield from starts.start_file(graph, scene.root, scene.models, settings.options.mode)
    if settings.options.frames:
        start = starts.load(inputs.build.worker.reader.read(source)) if source else Start()
        level_settings.require_frames(inputs, level, stage, models, start, settings.options)
    music = graph.game.music_file(level)
    scene = replace(scene, start=source, blends=settings.blend, level_id=level.id)
    return LevelPlan(level, scene, settings.options, settings.probes, sky, sound_step(graph, music) if music else None)
