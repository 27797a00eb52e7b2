"""This module adds audio clips, and the AudioSources that play them."""

import posixpath
from functools import cache

import numpy as np

from pipeline.export.unity import importers
from pipeline.export.unity.components import Component
from pipeline.export.unity.curves import Curve
from pipeline.export.unity.library import Library
from pipeline.export.unity.text import Reference
from pipeline.scene.sounds import MUSIC_VOLUME, Speaker

AUDIO_SOURCE = 82
_SUFFIXES = (".wav", ".mp3", ".ogg")
_QUIETEST = 1 / 75
"""Unity needs a distance at which a sound stops fading. The sound has this share of its volume there."""


def music(library: Library, path: str) -> Component:
    return _audio_source(add_clip(library, path, streams=True), loops=True, spatial=0)


def placed(library: Library, speaker: Speaker) -> Component:
    clip, enabled = add_clip(library, speaker.file, streams=False), not (speaker.window and speaker.window[0] > 0)
    return _audio_source(clip, speaker.sound.loops, 1, speaker.full_volume_within, enabled)


def switching(speaker: Speaker, repeats: bool) -> Curve | None:
    """Returns when a source is enabled in its effect's period, or None for always. Enabling it restarts the sound."""
    sound, window = speaker.sound, speaker.window
    if not repeats:
        return Curve.of_switch({0.0: False, sound.start: True} | ({sound.end: False} if sound.loops else {}))
    return Curve.of_switch({0.0: False, window[1]: False, window[0]: True}) if window else None


def add_clip(library: Library, path: str, streams: bool) -> Reference:
    """Adds a sound's clip. Unity picks the importer by the suffix, so an unknown one, such as .dll, gets .wav added."""
    name = posixpath.basename(path)
    stem, suffix = posixpath.splitext(name) if name.endswith(_SUFFIXES) else (name, ".wav")
    folder = library.game / ("Music" if streams else "Sounds")
    return folder.add(stem, importers.audio(suffix, streams), lambda _: library.read(path))


@cache
def _curve(*values: float) -> str:
    return Curve(np.arange(len(values), dtype=float), np.array(values, float)[:, None]).written("    ")


def _audio_source(clip: Reference, loops: bool, spatial: int, near: float = 1, enabled: bool = True) -> Component:
    fields = f"""\
  m_Enabled: {enabled:d}
  serializedVersion: 4
  OutputAudioMixerGroup: {{fileID: 0}}
  m_audioClip: {clip}
  m_PlayOnAwake: 1
  m_Volume: {1 if spatial else MUSIC_VOLUME}
  m_Pitch: 1
  Loop: {loops:d}
  Mute: 0
  Spatialize: 0
  SpatializePostEffects: 0
  Priority: 128
  DopplerLevel: 0
  MinDistance: {near:.6g}
  MaxDistance: {near / _QUIETEST:.6g}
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
