"""The Animation components of models and effects, and the clips that their copies share."""

from functools import cache, partial

from pipeline import limits
from pipeline.export.unity import clips, components, timelines
from pipeline.export.unity.clips import Channel
from pipeline.export.unity.components import Component
from pipeline.export.unity.library import Library
from pipeline.export.unity.text import Reference
from pipeline.scene.animation import Motion, Playing
from pipeline.scene.tree import Copy

Paths = dict[int, str]
"""To each entry's object, from the one that has the component."""


class Animations:
    def __init__(self, library: Library, file: str) -> None:
        self._library, self._file, self._keys = library, file, 0
        self._of_effects: dict[str, list[Component]] = {}

    def of_model(self, copy: Copy, paths: Paths) -> Component:
        """With all of its clips. One that starts in its middle is a clip of its own."""
        model, playing = copy.asset, copy.playing
        assert model.animation
        motion = cache(partial(Motion, model.animation, model.nodes))

        def add(one: Playing) -> Reference:
            def channels() -> list[Channel]:
                return self._counted(clips.channels_of(motion().tracks(one), paths))

            return clips.add_clip(self._library.folder_of(model), _clip_name(one), channels, one.loops)

        self._count(len(model.animation.clips))  # Each copy lists them all.
        wholes = [add(clip.whole()) for clip in model.animation.clips]
        return components.animation(add(playing) if playing else wholes[0], wholes, plays=playing is not None)

    def of_effect(self, copy: Copy, paths: Paths) -> list[Component]:
        """Empty where nothing changes."""
        if (effect := copy.asset).name not in self._of_effects:
            self._of_effects[effect.name] = []
            if channels := self._counted(timelines.channels(copy, paths)):
                clip = clips.add_clip(self._library.folder_of(effect), "loop", lambda: channels, loops=True)
                self._of_effects[effect.name].append(components.animation(clip))
        return self._of_effects[effect.name]

    def _counted(self, channels: list[Channel]) -> list[Channel]:
        self._count(sum(len(channel.curve.times) for channel in channels))
        return channels

    def _count(self, keys: int) -> None:
        self._keys += keys
        limits.require(self._keys, limits.UNITY_KEYS, "keys in its Unity clips", self._file)


def _clip_name(playing: Playing) -> str:
    name = playing.clip.name
    if playing.frame != playing.clip.first_frame:
        name += f" from {playing.frame}"
    if playing.loops != playing.clip.loops:
        name += " loop" if playing.loops else " once"
    return name
