"""Legacy animation clips."""

from collections.abc import Callable, Iterable, Mapping

import msgspec
import numpy as np

from pipeline.export.unity import importers, space, text
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.text import Reference
from pipeline.scene.animation import Track
from pipeline.scene.arrays import Array

_LOOP, _HOLD_THE_END = 2, 8
_SIGNS = {"translation": space.VECTOR_SIGNS, "rotation": space.QUATERNION_SIGNS}
_VALUES = {1: text.NUMBER, 3: text.VECTOR, 4: text.QUATERNION}


def add_clip(
    folder: Folder, name: str, tracks: Callable[[], list[Track]], paths: Mapping[int, str], loops: bool
) -> Reference:
    """`paths` leads to each entry's object from the one that plays the clip."""
    return (folder / "Clips").add(name, importers.CLIP, lambda stem: _write(stem, tracks(), paths, loops))


def curve(times: Array, values: Array, indent: str) -> str:
    """Straight lines between the (keys, width) values. Unity's keys are cubic, so each gets its neighbours' slopes."""
    level = np.zeros((1, values.shape[1]))
    slopes = np.diff(values, axis=0) / np.diff(times)[:, None]
    before, after = np.concatenate([level, slopes]), np.concatenate([slopes, level])
    needed: Array = np.logical_or(before.any(axis=1), after.any(axis=1))  # Not the keys in the middle of a pause.
    needed[[0, -1]] = True
    # Rounding hides the last bits, in which one system's sine differs from another's.
    rows = np.concatenate([times[:, None], values, before, after], axis=1)[needed].round(7) + 0.0
    numbers = msgspec.json.encode(rows.ravel().tolist())[1:-1].decode().split(",")  # Thrice as fast as % formats them.
    value, weight = (_VALUES[values.shape[1]].replace(text.NUMBER, number) for number in ("%s", "0"))
    key = f"""
- serializedVersion: 3
  time: %s
  value: {value}
  inSlope: {value}
  outSlope: {value}
  tangentMode: 0
  weightedMode: 0
  inWeight: {weight}
  outWeight: {weight}"""
    start, end = "\nserializedVersion: 2\nm_Curve:", "\nm_PreInfinity: 2\nm_PostInfinity: 2\nm_RotationOrder: 4"
    start, key, end = (part.replace("\n", f"\n{indent}") for part in (start, key, end))
    return start + key * len(rows) % tuple(numbers) + end


def _curves(tracks: Iterable[Track], name: str, paths: Mapping[int, str]) -> str:
    return text.items(
        f"curve:{curve(track.times, track.values.astype(float) * _SIGNS[name], '      ')}\n"
        f"    path: {text.string(paths[track.entry])}"
        for track in tracks
        if track.property == name
    )


def _write(name: str, tracks: list[Track], paths: Mapping[int, str], loops: bool) -> bytes:
    return f"""\
{text.HEADER}--- !u!74 &{importers.CLIP.file_id}
AnimationClip:
{text.OBJECT_FIELDS}
  m_Name: {text.string(name)}
  serializedVersion: 6
  m_Legacy: 1
  m_Compressed: 0
  m_UseHighQualityCurve: 1
  m_RotationCurves:{_curves(tracks, "rotation", paths)}
  m_CompressedRotationCurves: []
  m_EulerCurves: []
  m_PositionCurves:{_curves(tracks, "translation", paths)}
  m_ScaleCurves: []
  m_FloatCurves: []
  m_PPtrCurves: []
  m_SampleRate: 60
  m_WrapMode: {_LOOP if loops else _HOLD_THE_END}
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
    m_StopTime: {text.NUMBER % round(max((float(track.times[-1]) for track in tracks), default=1), 7)}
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
