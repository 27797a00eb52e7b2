"""This module writes the Animation components of models and effects, and the clips that their copies share."""

from functools import cache, partial

from msgspec.structs import replace

from pipeline import limits
from pipeline.export.unity import clips, components, timelines
from pipeline.export.unity.clips import Channel
from pipeline.export.unity.components import MESH_RENDERER, Component
from pipeline.export.unity.curves import Curve
from pipeline.export.unity.library import Library
from pipeline.export.unity.text import Reference
from pipeline.phrases import phrase
from pipeline.scene.animation import Motion, Playing
from pipeline.scene.particles import Particles
from pipeline.scene.tree import Copy

Paths = dict[int, str]
"""Each path leads from the object that has the component to the object of one entry."""


class Animations:
    def __init__(self, library: Library, file: str) -> None:
        self._library, self._file, self._keys = library, file, 0
        self._of_effects: dict[str, dict[bool, Reference]] = {}

    def of_model(self, copy: Copy, paths: Paths) -> Component:
        """Returns a component with all of a model's clips.

        A clip that starts in its middle is added as an extra clip.
        """
        model, playing, merged = copy.asset, copy.playing, copy.merged_asset
        assert model.animation
        motion = cache(partial(Motion, model.animation, model.nodes))

        def add(one: Playing) -> Reference:
            def channels() -> list[Channel]:
                shown = copy.shown_in(one.clip).items()
                switches = [Channel(paths[n], "m_Enabled", Curve.of_switch({0: on}), MESH_RENDERER) for n, on in shown]
                return self._counted(clips.channels_of(motion().tracks(one), paths) + switches)

            return clips.add_clip(self._library.folder_of(merged or model), one.name, channels, one.loops)

        self._count(len(model.animation.clips))  # Each copy lists all the clips.
        wholes = [add(clip.whole()) for clip in model.animation.clips]
        return components.animation(add(playing) if playing else wholes[0], wholes, plays=playing is not None)

    def of_effect(self, copy: Copy, paths: Paths, systems: dict[str, Particles], repeats: bool) -> list[Component]:
        """Returns an effect's Animation, or no component if nothing changes. `systems` are its particles, by path."""
        if (name := copy.asset.name) not in self._of_effects:
            self._of_effects[name] = self._add_loop_and_once(copy, paths, systems) if copy.period else {}
        both = self._of_effects[name]
        return [components.animation(both[repeats], list(both.values()))] if repeats in both else []

    def _add_loop_and_once(self, copy: Copy, paths: Paths, systems: dict[str, Particles]) -> dict[bool, Reference]:
        common = [*timelines.of_shapes(copy, paths)]
        common += (channel for path, system in systems.items() for channel in timelines.of_particles(system, path))
        added = {}
        for name, repeats in (("loop", True), ("once", False)):
            channels = self._counted([*common, *timelines.of_sounds(copy, paths, repeats)])
            if lasting := [replace(channel, curve=channel.curve.lasting(copy.period)) for channel in channels]:
                added[repeats] = clips.add_clip(self._library.folder_of(copy.asset), name, lasting.copy, repeats)
        return added

    def _counted(self, channels: list[Channel]) -> list[Channel]:
        self._count(sum(len(channel.curve.times) for channel in channels))
        return channels

    def _count(self, keys: int) -> None:
        self._keys += keys
        limits.require(self._keys, limits.UNITY_KEYS, phrase("keys in its Unity clips"), self._file)
