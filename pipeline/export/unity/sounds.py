"""This module adds audio clips, and the AudioSources that play them."""

import posixpath
from functools import cache

import numpy as np

from pipeline.export.unity import importers
from pipeline.export.unity.components import Component
from pipeline.export.unity.curves import Curve
from pipeline.export.unity.library import Library
from pipeline.export.unity.text import Reference
from pipeline.scene.effects import Sound

AUDIO_SOURCE = 82
_SUFFIXES = (".wav", ".mp3", ".ogg")
_NEAR, _FAR = 4, 300
"""The distances are in eye heights. As in the viewer, a placed sound is at its full volume within `_NEAR`."""
_MUSIC_VOLUME = 0.5
_PAUSE = 0.1
"""The pause is in seconds. It is longer than a frame, so that Unity notices it."""


def music(library: Library, path: str) -> Component:
    return _audio_source(add_clip(library, path, streams=True), loops=True, spatial=0, eye_height=library.eye_height)


def placed(library: Library, path: str, sound: Sound, period: float) -> Component:
    switch = switching(sound, period)
    clip, enabled = add_clip(library, path, streams=False), switch is None or bool(switch.values[0, 0])
    return _audio_source(clip, sound.loops, 1, library.eye_height, enabled)


def switching(sound: Sound, period: float, repeats: bool = True) -> Curve | None:
    """Returns when a source is enabled in its effect's period, or None for always. Enabling it restarts the sound."""
    if not repeats:
        return Curve.of_switch({0.0: False, sound.start: True} | ({sound.end: False} if sound.loops else {}))
    if period < 2 * _PAUSE or (sound.loops and sound.end - sound.start > period - _PAUSE):
        return None
    # The sound ends with the period. If it were still enabled as the next period begins, it would also play as the
    # level begins.
    end = min(sound.end if sound.loops else period, period, sound.start + period - _PAUSE)
    return Curve.of_switch({0.0: False, end: False, sound.start: True})


def add_clip(library: Library, path: str, streams: bool) -> Reference:
    """Adds a sound's clip. Unity picks the importer by the suffix, so an unknown one, such as .dll, gets .wav added."""
    name = posixpath.basename(path)
    stem, suffix = posixpath.splitext(name) if name.endswith(_SUFFIXES) else (name, ".wav")
    folder = library.game / ("Music" if streams else "Sounds")
    return folder.add(stem, importers.audio(suffix, streams), lambda _: library.read(path))


@cache
def _curve(*values: float) -> str:
    return Curve(np.arange(len(values), dtype=float), np.array(values, float)[:, None]).written("    ")


def _audio_source(clip: Reference, loops: bool, spatial: int, eye_height: float, enabled: bool = True) -> Component:
    fields = f"""\
  m_Enabled: {enabled:d}
  serializedVersion: 4
  OutputAudioMixerGroup: {{fileID: 0}}
  m_audioClip: {clip}
  m_PlayOnAwake: 1
  m_Volume: {1 if spatial else _MUSIC_VOLUME}
  m_Pitch: 1
  Loop: {loops:d}
  Mute: 0
  Spatialize: 0
  SpatializePostEffects: 0
  Priority: 128
  DopplerLevel: 0
  MinDistance: {_NEAR * eye_height:.6g}
  MaxDistance: {_FAR * eye_height:.6g}
  Pan2D: 0
  rolloffMode: 0
  BypassEffects: 0
  BypassListenerEffects: 0
  BypassReverbZones: 0
  rolloffCustomCurve:{_curve(1, 0)}
  panLevelCustomCurve:{_curve(spatial)}
  spreadCustomCurve:{_curve(0)}
  reverbZoneMixCustomCurve:{_curve(1)}
"""
    return Component(AUDIO_SOURCE, "AudioSource", fields)
