"""This module writes an Animator and its controller.

The controller has a state for each clip. It has no transitions, since a game calls Play.
"""

from xxhash import xxh3_64_intdigest

from pipeline.export.unity import importers, text
from pipeline.export.unity.components import Component
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.text import Reference

_MACHINE_ID = 110700000
_ROWS = 24
"""The Animator window shows the states in columns of this many."""
_HIDDEN = text.OBJECT_FIELDS.replace("m_ObjectHideFlags: 0", "m_ObjectHideFlags: 1")
_STATE = """\
--- !u!1102 &{file_id}
AnimatorState:
  serializedVersion: 6
{hidden}
  m_Name: {name}
  m_Speed: 1
  m_CycleOffset: 0
  m_Transitions: []
  m_StateMachineBehaviours: []
  m_Position: {{x: 50, y: 50, z: 0}}
  m_IKOnFeet: 0
  m_WriteDefaultValues: 1
  m_Mirror: 0
  m_SpeedParameterActive: 0
  m_MirrorParameterActive: 0
  m_CycleOffsetParameterActive: 0
  m_TimeParameterActive: 0
  m_Motion: {clip}
  m_Tag:\x20
  m_SpeedParameter:\x20
  m_MirrorParameter:\x20
  m_CycleOffsetParameter:\x20
  m_TimeParameter:\x20
"""


def animator(controller: Reference) -> Component:
    """Returns an Animator that has no Avatar, so curves find their bones by path."""
    fields = f"""\
  m_Enabled: 1
  m_Avatar: {{fileID: 0}}
  m_Controller: {controller}
  m_CullingMode: 0
  m_UpdateMode: 0
  m_ApplyRootMotion: 0
  m_LinearVelocityBlending: 0
  m_WarningMessage:\x20
  m_HasTransformHierarchy: 1
  m_AllowConstantClipSamplingOptimization: 1
  m_KeepAnimatorControllerStateOnDisable: 0
"""
    return Component(95, "Animator", fields, first_version=3)


def add_controller(folder: Folder, name: str, states: dict[str, Reference]) -> Reference:
    """Adds a controller whose first state plays at the start."""
    return folder.add(name, importers.CONTROLLER, lambda stem: _write(stem, states))


def _write(name: str, states: dict[str, Reference]) -> bytes:
    ids = [xxh3_64_intdigest(state.encode()) >> 1 for state in states]
    children = [
        {
            "serializedVersion": 1,
            "m_State": f"{{fileID: {own}}}",
            "m_Position": (300 + n // _ROWS * 250, n % _ROWS * 60, 0),
        }
        for n, own in enumerate(ids)
    ]
    written = "".join(
        _STATE.format(file_id=file_id, hidden=_HIDDEN, name=text.string(state), clip=clip)
        for file_id, (state, clip) in zip(ids, states.items(), strict=True)
    )
    return f"""\
{importers.CONTROLLER.start("AnimatorController")}
{text.OBJECT_FIELDS}
  m_Name: {text.string(name)}
  serializedVersion: 5
  m_AnimatorParameters: []
  m_AnimatorLayers:
  - serializedVersion: 5
    m_Name: Base Layer
    m_StateMachine: {{fileID: {_MACHINE_ID}}}
    m_Mask: {{fileID: 0}}
    m_Motions: []
    m_Behaviours: []
    m_BlendingMode: 0
    m_SyncedLayerIndex: -1
    m_DefaultWeight: 0
    m_IKPass: 0
    m_SyncedLayerAffectsTiming: 0
    m_Controller: {{fileID: {importers.CONTROLLER.file_id}}}
--- !u!1107 &{_MACHINE_ID}
AnimatorStateMachine:
  serializedVersion: 6
{_HIDDEN}
  m_Name: Base Layer
{text.fields({"m_ChildStates": children})}\
  m_ChildStateMachines: []
  m_AnyStateTransitions: []
  m_EntryTransitions: []
  m_StateMachineTransitions: {{}}
  m_StateMachineBehaviours: []
  m_AnyStatePosition: {{x: 50, y: 20, z: 0}}
  m_EntryPosition: {{x: 50, y: 120, z: 0}}
  m_ExitPosition: {{x: 50, y: 220, z: 0}}
  m_ParentStateMachinePosition: {{x: 800, y: 20, z: 0}}
  m_DefaultState: {{fileID: {ids[0] if ids else 0}}}
{written}""".encode()
