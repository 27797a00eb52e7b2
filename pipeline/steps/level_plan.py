"""A `LevelPlan` holds a level's scene, settings, start, sky and music. All of the level's steps begin from it."""

from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.steps import Done, Step, Waiting, wait
from pipeline.export.manifest import LevelFacts
from pipeline.export.textures.variants import VariantChooser
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.summary import Placement
from pipeline.settings.choices import LEVEL_CHOICES, Choices
from pipeline.settings.schema import Probe
from pipeline.steps import level_settings, setting_checks, starts
from pipeline.steps.graph import Graph
from pipeline.steps.scene_plan import ScenePlan, Textured, plan_scene, summaries
from pipeline.steps.sounds import sound_step
from pipeline.steps.textures import flake_step, plan_sky


class LevelPlan(Struct, frozen=True):
    level: Level
    scene: ScenePlan
    probes: dict[str, Probe]
    """These are the probes that are built with the level."""
    sky: Step | None
    music: Step | None
    named: starts.NamedEffects

    def playable(self) -> Waiting["LevelPlan"]:
        """Returns the plan with what only a game engine can show: the effects of breaking props, and snow."""
        known = (name for name in self.named.of_breaking if name in self.scene.graph.game.assets("effect"))
        scene = yield from self.scene.with_more(effects=list(map(_unplaced, known)))
        flake = (yield from wait(flake_step(scene.graph))).only_source if self.named.has_snow else None
        return replace(self, scene=replace(scene, flake=flake))

    def for_an_engine(self, choose: VariantChooser, choices: Choices) -> Waiting[Textured]:
        """Returns the level with its images. It is merged if the choices or the settings ask for that."""
        textured = yield from self.scene.textured(choose)
        if level_settings.is_merged(self.scene.graph.inputs, self.level, choices):
            return replace(textured, scene=replace(textured.scene, merged_as=self.level.id))
        return textured

    def facts(self, probes: dict[str, Done]) -> LevelFacts:
        game, placed = self.scene.graph.game, self.scene.models
        titles = {model: title for model, title in game.titles("model").items() if title and model in placed}
        places = {name: done.value(dict[str, Any]) for name, done in probes.items()}
        return LevelFacts(game.name, self.level, game.options.scale, game.eye_metres, titles, places)

    def music_file(self) -> Waiting[dict[str, Source]]:
        """Returns the level's music by its path, or an empty dict if the level has no music."""
        return (yield from wait(self.music)).sources if self.music else {}

    def sky_faces(self) -> Waiting[list[Source]]:
        return list((yield from wait(self.sky)).sources.values()) if self.sky else []


def _unplaced(name: str) -> Placement:
    return Placement(-1, "", name, name, None)


def plan_level(graph: Graph, level: Level, choices: Choices | None = None) -> Waiting[LevelPlan]:
    """Plans a level. Without `choices`, the plan uses the choices with which the level's own files are built."""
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
    setting_checks.require_objects(inputs, level, stage)
    setting_checks.require_clips_and_materials(inputs, level, stage, models)
    source, named = yield from starts.starts_file(graph, level, scene.root, scene.models)
    scene = yield from scene.with_more(
        named.placed, list(map(_unplaced, level.players)), list(chain(*level.audio.values()))
    )
    if settings.options.frames:
        start = starts.load(inputs.build.worker.reader.read(source)) if source else {}
        setting_checks.require_frames(inputs, level, stage, models, start, settings.options)
    music = graph.game.music_file(level)
    scene = replace(scene, options=settings.options, starts=source, blends=settings.blend, level_id=level.id)
    return LevelPlan(level, scene, settings.probes, sky, sound_step(graph, music) if music else None, named)
