"""Bodies, joints and sensors become Godot's own nodes. mechanism.gd does what those nodes cannot do."""

import math

import numpy as np
from msgspec.structs import replace

from pipeline.export.godot.nodes import Node
from pipeline.export.godot.values import NodePath, Resource
from pipeline.scene import transforms
from pipeline.scene.nodes import Box, Pose
from pipeline.scene.physics import Body, Joint, Physics, Sensor, Solid

_USUAL_GRAVITY = 9.8
_USUAL_LAYER, _STOPPER_LAYER = 1, 2
_CUSTOM = _REPLACE = 1
_THINNEST, _ANY_HEIGHT = 0.01, 2000.0
"""These sizes are in metres. Physics engines need a box to have some depth."""
_X_TO_Z = np.array([0, -math.sqrt(0.5), 0, math.sqrt(0.5)])


def add_node(parent: Node, label: str, pose: Pose, physics: Physics, is_waiting: bool) -> Node | None:
    """Adds the node of a body, a sensor or a joint. Returns None if the node needs no special class."""
    if body := physics.body:
        return make_body(parent.add(label, "StaticBody3D", pose), body, is_waiting)
    if sensor := physics.sensor:
        return _with_shape(parent.add(label, "Area3D", pose, collision_layer=0), sensor)
    if (joint := physics.joint) and not joint.spring:
        return _add_joint(parent, label, pose, joint)
    return None


def make_body(node: Node, body: Body, is_waiting: bool = False) -> Node:
    # Godot takes the smaller friction and the sum of the bounces. On a usual floor, these values give the products.
    make_solid(node, replace(body, friction=body.friction_on_floor), body.bounce_on_floor, body.player is not None)
    if not body.fixed:
        node.kind = "RigidBody3D"
        node.groups += [] if body.player else ["mechanism_parts"]
        node.properties |= {
            "collision_layer": _USUAL_LAYER,
            "collision_mask": _USUAL_LAYER if body.player else _USUAL_LAYER | _STOPPER_LAYER,
            "mass": float(body.mass),
            "gravity_scale": body.gravity / _USUAL_GRAVITY,
            "center_of_mass_mode": _CUSTOM,
            "center_of_mass": body.mass_centre,
            "freeze": is_waiting,
            "linear_damp_mode": _REPLACE,
            "linear_damp": float(body.linear_damping),
            "angular_damp_mode": _REPLACE,
            "angular_damp": float(body.angular_damping),
        }
    node.properties |= {} if body.collides else {"collision_layer": 0, "collision_mask": 0}
    shapes = [Resource("ConvexPolygonShape3D", {"points": np.array(hull), "margin": _THINNEST}) for hull in body.hulls]
    for shape in [Resource("SphereShape3D", {"radius": float(body.radius)})] if body.radius else shapes:
        node.add("Shape", "CollisionShape3D", shape=shape)
    return node


def make_solid(node: Node, solid: Solid, bounce: float = 0, is_rough: bool = False) -> None:
    """Sets a body's friction, bounce and layer. A body that does not stop the player stops only mechanisms' parts."""
    values = {"friction": round(float(solid.friction), 6), "rough": is_rough, "bounce": round(float(bounce), 6)}
    node.properties["physics_material_override"] = Resource("PhysicsMaterial", dict(values))
    node.properties |= {} if solid.stops_player else {"collision_layer": _STOPPER_LAYER, "collision_mask": 0}
    node.groups += [f"collision group {solid.group}"] if solid.group else []


def _add_joint(parent: Node, label: str, pose: Pose, joint: Joint) -> Node:
    low, high = map(float, joint.limits or (1, -1))  # A lower limit above the upper one means no limit.
    if joint.kind == "slider":
        pose = Pose(pose.position, transforms.quaternion(transforms.composed(np.array(pose.rotation), _X_TO_Z)))
        limits = {"linear_limit/lower_distance": low, "linear_limit/upper_distance": high}
        return parent.add(label, "SliderJoint3D", pose, **limits)
    if joint.kind == "hinge":  # Godot counts the angle clockwise.
        angles = {"angular_limit/enable": True, "angular_limit/lower": -high, "angular_limit/upper": -low}
        return parent.add(label, "HingeJoint3D", pose, **(angles if joint.limits else {}))
    return parent.add(label, "PinJoint3D", pose)


def connect(node: Node, joint: Joint, nodes: dict[int, Node]) -> None:
    """Connects a joint to its bodies, which are its siblings. A joint without a first body is fixed to the world."""
    for key, entry in (("node_a", joint.other), ("node_b", joint.body)):
        node.properties |= {} if entry is None or joint.spring else {key: NodePath(f"../{nodes[entry].name}")}


def _with_shape(area: Node, sensor: Sensor) -> Node:
    radius = float(sensor.touch_radius or _THINNEST)
    if sensor.box:
        add_box(area, sensor.box)
    elif sensor.any_height:
        area.add(
            "Shape", "CollisionShape3D", shape=Resource("CylinderShape3D", {"height": _ANY_HEIGHT, "radius": radius})
        )
    else:
        area.add("Shape", "CollisionShape3D", shape=Resource("SphereShape3D", {"radius": radius}))
    return area


def add_box(area: Node, box: Box, scale: tuple[float, float, float] = (1, 1, 1)) -> None:
    low, high = np.multiply(box, scale)
    shape = Resource("BoxShape3D", {"size": transforms.vector(np.abs(high - low).clip(_THINNEST))})
    area.add("Shape", "CollisionShape3D", Pose(transforms.vector((low + high) / 2)), shape=shape)
