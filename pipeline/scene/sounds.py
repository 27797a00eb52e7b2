"""This module decides when a sound is heard, and how loud it is."""

from msgspec import Struct

from pipeline.scene.effects import Range, Sound

MUSIC_VOLUME = 0.5
_FULL_VOLUME_IN_EYE_HEIGHTS = 4
_PAUSE = 0.1
"""A sound is off for this many seconds before it starts again. That is longer than a frame, so engines notice it."""


class Speaker(Struct, frozen=True):
    """A speaker plays one sound of an effect. In an effect that plays only once, the sound keeps its own times."""

    sound: Sound
    file: str
    window: Range | None
    """In each turn of a repeating effect, the sound starts and is stopped at these seconds.

    None means that the sound starts once, with the effect, and is never stopped.
    """
    full_volume_within: float
    """Beyond this many metres, the volume falls in inverse proportion to the distance."""


def speaker(sound: Sound, file: str, period: float, eye_height: float) -> Speaker:
    """Returns a sound's speaker. No window outlasts its turn, since Unity would open it as the level begins too."""
    is_endless = period < 2 * _PAUSE or (sound.loops and sound.end - sound.start > period - _PAUSE)
    end = round(min(sound.end if sound.loops else period, period, sound.start + period - _PAUSE), 6)
    near = round(_FULL_VOLUME_IN_EYE_HEIGHTS * eye_height, 6)
    return Speaker(sound, file, None if is_endless else (sound.start, end), near)
