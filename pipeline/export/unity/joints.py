"""A joint is a component on one body, and names the other body."""

import math

import numpy as np

from pipeline.export.unity import space, text
from pipeline.export.unity.components import Component
from pipeline.export.unity.text import Reference
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node
from pipeline.scene.physics import Joint, Spring
from pipeline.scene.tree import Copy

_Fields = dict[str, object]
_LOCKED, _LIMITED, _FREE = range(3)
_LONGEST_SLIDE = 200
"""The length is in metres. A limit is measured from its middle, which must be near for a float to hold it precisely."""
_UNBREAKABLE: _Fields = {"m_BreakForce": "Infinity", "m_BreakTorque": "Infinity", "m_EnableCollision": 0}
_UNBREAKABLE |= {"m_EnablePreprocessing": 1, "m_MassScale": 1, "m_ConnectedMassScale": 1}


def fixed_joint(other: Reference) -> Component:
    return Component(138, "FixedJoint", text.fields({"m_ConnectedBody": other} | _UNBREAKABLE))


def joint_component(model: Copy, node: Node, own: int, other: int, other_body: Reference) -> Component:
    """`own` and `other` are the entries of the two objects that have Rigidbodies."""
    joint, frame = node.physics.joint, model.matrices[node.entry]
    assert joint
    to_own, to_other = (np.linalg.pinv(model.matrices[entry]) for entry in (own, other))
    ends = [frame[:, 3], np.array([*joint.spring.end, 1]) if joint.spring else frame[:, 3]]
    if joint.kind == "slider":
        ends[1] = ends[1] + frame[:, 2] * sum(_slide(joint)) / 2
    own_end, other_end = ends if own == joint.body else ends[::-1]
    start: _Fields = {"m_ConnectedBody": other_body, "m_Anchor": _vector(to_own @ own_end)}
    anchor: _Fields = {"m_AutoConfigureConnectedAnchor": 0, "m_ConnectedAnchor": _vector(to_other @ other_end)}
    if joint.spring:
        fields = {"serializedVersion": 2} | start | anchor | _spring(joint.spring)
        return Component(145, "SpringJoint", text.fields(fields | _UNBREAKABLE), key=node.label)
    start |= {"m_Axis": _vector(to_own @ frame[:, 2])} | anchor
    if joint.kind == "hinge":
        return Component(59, "HingeJoint", text.fields(start | _hinge(joint) | _UNBREAKABLE), key=node.label)
    fields = start | {"serializedVersion": 2, "m_SecondaryAxis": _vector(to_own @ frame[:, 0])} | _configured(joint)
    return Component(153, "ConfigurableJoint", text.fields(fields | _UNBREAKABLE), key=node.label)


def _vector(values: Array) -> tuple[float, ...]:
    return tuple(part + 0.0 for part in space.vector(transforms.vector(values[:3].round(5))))


def _slide(joint: Joint) -> tuple[float, float]:
    low, high = (min(max(end, -_LONGEST_SLIDE), _LONGEST_SLIDE) for end in joint.limits or (0, 0))
    return low, high


def _spring(spring: Spring) -> _Fields:
    lengths = dict.fromkeys(("m_MinDistance", "m_MaxDistance"), spring.length)
    return {"m_Spring": spring.stiffness, "m_Damper": spring.damping + spring.drag, **lengths, "m_Tolerance": 0}


def _hinge(joint: Joint) -> _Fields:
    """Returns a hinge's fields. An angle has the opposite sign in Unity's left-handed space."""
    low, high = map(math.degrees, joint.limits or (0, 0))
    return {
        "m_UseSpring": 0,
        "m_Spring": {"spring": 0, "damper": 0, "targetPosition": 0},
        "m_UseMotor": 0,
        "m_Motor": {"targetVelocity": 0, "force": 0, "freeSpin": 0},
        "m_UseLimits": joint.limits is not None,
        "m_Limits": {"min": 0 - high, "max": 0 - low, "bounciness": 0, "bounceMinVelocity": 0.2, "contactDistance": 0},
    }


def _configured(joint: Joint) -> _Fields:
    def limit(value: float = 0) -> _Fields:
        return {"limit": value, "bounciness": 0, "contactDistance": 0}

    (low, high), slides = _slide(joint), joint.kind == "slider"
    soft, still = {"spring": 0, "damper": 0}, (0, 0, 0)
    drive = {"serializedVersion": 3, "positionSpring": 0, "positionDamper": 0, "maximumForce": 3.402823e38}
    return {
        "m_XMotion": (_LIMITED if joint.limits else _FREE) if slides else _LOCKED,
        **dict.fromkeys(("m_YMotion", "m_ZMotion"), _LOCKED),
        **{f"m_Angular{axis}Motion": _LOCKED if slides else _FREE for axis in "XYZ"},
        "m_LinearLimitSpring": soft,
        "m_LinearLimit": limit((high - low) / 2),
        "m_AngularXLimitSpring": soft,
        **dict.fromkeys(("m_LowAngularXLimit", "m_HighAngularXLimit"), limit()),
        "m_AngularYZLimitSpring": soft,
        **dict.fromkeys(("m_AngularYLimit", "m_AngularZLimit"), limit()),
        **dict.fromkeys(("m_TargetPosition", "m_TargetVelocity"), still),
        **dict.fromkeys(("m_XDrive", "m_YDrive", "m_ZDrive"), drive),
        "m_TargetRotation": (0, 0, 0, 1),
        "m_TargetAngularVelocity": still,
        "m_RotationDriveMode": 0,
        **dict.fromkeys(("m_AngularXDrive", "m_AngularYZDrive", "m_SlerpDrive"), drive),
        "m_ProjectionMode": 0,
        "m_ProjectionDistance": 0.1,
        "m_ProjectionAngle": 180,
        "m_ConfiguredInWorldSpace": 0,
        "m_SwapBodies": 0,
    }
