"""This module writes animation clips as .anim files."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from pipeline.export.unity import importers, text
from pipeline.export.unity.curves import Curve, all_written
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.text import Reference
from pipeline.scene.animation import Track
from pipeline.scene.takes import Take

_ONCE, _LOOP = 1, 2
"""These are wrap modes. A legacy clip that held its end would never stop playing, so Play would not restart it."""


class Channel(Struct):
    path: str
    """The path starts at the object that plays the clip."""
    attribute: str
    """The attribute is a track's property, or else a numeric field of the component whose class is `class_id`."""
    curve: Curve
    class_id: int | None = None


def channels_of(tracks: Iterable[Track], paths: Mapping[int, str]) -> list[Channel]:
    return [Channel(paths[track.entry], track.property, Curve.of_track(track)) for track in tracks]


def add_clip(folder: Folder, name: str, channels: Callable[[], list[Channel]], loops: bool) -> Reference:
    """Adds a clip for an Animation component."""
    return (folder / "Clips").add(name, importers.CLIP, lambda stem: _write(stem, channels(), loops, is_legacy=True))


def add_take(folder: Folder, name: str, take: Take, paths: Mapping[int, str]) -> Reference:
    """Adds a clip for an Animator."""

    def write(stem: str) -> bytes:
        channels = [Channel(paths[it.entry], it.property, Curve.of_close_keys(it)) for it in take.tracks()]
        return _write(stem, channels, take.loops, is_legacy=False)

    return folder.add_later(name, importers.CLIP, write)


def _listed(channels: list[Channel]) -> str:
    return text.items(map(_written, channels, all_written([channel.curve for channel in channels], "      ")))


def _written(channel: Channel, keys: str) -> str:
    curve, path = f"curve:{keys}", f"path: {text.string(channel.path)}"
    if channel.class_id is None:
        return f"{curve}\n    {path}"
    fields = curve, f"attribute: {channel.attribute}", path, f"classID: {channel.class_id}", f"script: {text.NOTHING}"
    return "\n    ".join(fields)


def _write(name: str, channels: list[Channel], loops: bool, is_legacy: bool) -> bytes:
    def curves(attribute: str) -> str:
        return _listed([channel for channel in channels if channel.attribute == attribute])

    return f"""\
{importers.CLIP.start("AnimationClip")}
{text.OBJECT_FIELDS}
  m_Name: {text.string(name)}
  serializedVersion: 6
  m_Legacy: {is_legacy:d}
  m_Compressed: 0
  m_UseHighQualityCurve: 1
  m_RotationCurves:{curves("rotation")}
  m_CompressedRotationCurves: []
  m_EulerCurves: []
  m_PositionCurves:{curves("translation")}
  m_ScaleCurves:{curves("scale")}
  m_FloatCurves:{_listed([channel for channel in channels if channel.class_id])}
  m_PPtrCurves: []
  m_SampleRate: 60
  m_WrapMode: {(_LOOP if loops else _ONCE) * is_legacy}
  m_Bounds:
    m_Center: {{x: 0, y: 0, z: 0}}
    m_Extent: {{x: 0, y: 0, z: 0}}
  m_ClipBindingConstant:
    genericBindings: []
    pptrCurveMapping: []
  m_AnimationClipSettings:
    serializedVersion: 2
    m_AdditiveReferencePoseClip: {{fileID: 0}}
    m_AdditiveReferencePoseTime: 0
    m_StartTime: 0
    m_StopTime: {text.NUMBER % round(max(float(channel.curve.times[-1]) for channel in channels), 6)}
    m_OrientationOffsetY: 0
    m_Level: 0
    m_CycleOffset: 0
    m_HasAdditiveReferencePose: 0
    m_LoopTime: {loops:d}
    m_LoopBlend: 0
    m_LoopBlendOrientation: 0
    m_LoopBlendPositionY: 0
    m_LoopBlendPositionXZ: 0
    m_KeepOriginalOrientation: 0
    m_KeepOriginalPositionY: 1
    m_KeepOriginalPositionXZ: 0
    m_HeightFromFeet: 0
    m_Mirror: 0
  m_EditorCurves: []
  m_EulerEditorCurves: []
  m_HasGenericRootTransform: 0
  m_HasMotionFloatCurves: 0
  m_Events: []
""".encode()
