"""This module adds Rigidbodies, colliders, joints and physics materials.

A prefab cannot choose the project's gravity, so each body has its own gravity as a ConstantForce.
"""

from functools import partial

import numpy as np

from pipeline.export.unity import components, importers, space, text
from pipeline.export.unity.components import RIGIDBODY, Component
from pipeline.export.unity.joints import fixed_joint, joint_component
from pipeline.export.unity.library import Library
from pipeline.export.unity.meshes import hull_file
from pipeline.export.unity.prefabs import GameObject
from pipeline.export.unity.text import Reference
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.physics import Body, Sensor, Solid
from pipeline.scene.tree import Copy

_GROUP_LAYERS = 26, 27, 28
"""These layers are for the floors' group, the player's, and any other. Set each layer not to collide with itself."""
_MULTIPLY = 2
_OFF_CENTRE = 0.1
"""A body needs no weight if its centre of mass is within this many metres of the middle of its hulls."""


def layer_of(solid: Solid) -> int:
    floors, players, others = _GROUP_LAYERS
    is_of_the_player = not solid.stops_player or (isinstance(solid, Body) and solid.player)
    return 0 if not solid.group else players if is_of_the_player else floors if solid.in_floor_group else others


def material_of(library: Library, solid: Solid) -> Reference:
    def write(name: str) -> bytes:
        values = {"m_Name": text.string(name), "dynamicFriction": solid.friction, "staticFriction": solid.friction}
        values |= {"bounciness": min(solid.bounce, 1), "frictionCombine": _MULTIPLY, "bounceCombine": _MULTIPLY}
        start = f"{text.HEADER}--- !u!134 &13400000\nPhysicMaterial:\n{text.OBJECT_FIELDS}\n"
        return (start + text.fields(values)).encode()

    name = f"friction {solid.friction:g}, bounce {solid.bounce:g}"
    return (library.game / "Physics").add(name, importers.PHYSICS_MATERIAL, write)


def add_physics(library: Library, model: Copy, parts: dict[int, GameObject]) -> None:
    for node in model.nodes:
        part, physics = parts[node.entry], node.physics
        if physics.body:
            _add_colliders(library, model, node, physics.body, part)
        if physics.body and physics.moves:
            _add_rigidbody(model, node, physics.body, part)
        if physics.trigger:
            part.components.append(_trigger(physics.trigger))
    moving = {node.entry for node in model.nodes if node.physics.moves}
    for node in model.nodes:
        if (joint := node.physics.joint) and (ends := moving.intersection((joint.body, joint.other))):
            if len(ends) == 1:  # The joint's own object stands for the world, wherever the prefab is put.
                parts[node.entry].components.append(components.rigidbody())
            own = joint.body if joint.body in ends else min(ends)
            other = min(ends - {own}, default=node.entry)
            parts[own].components.append(joint_component(model, node, own, other, parts[other].local(RIGIDBODY)))


def _add_colliders(library: Library, model: Copy, node: Node, body: Body, part: GameObject) -> None:
    material, part.layer = material_of(library, body), layer_of(body)
    if body.radius and body.collides:
        part.components.append(components.sphere(body.radius, material))
    for number, hull in enumerate(body.hulls if body.collides else (), 1):
        folder = library.folder_of(model.asset) / "Colliders"
        mesh = folder.add(node.label + f" hull {number}" * (number > 1), importers.MESH, partial(hull_file, hull=hull))
        holder = part.add(f"Hull {number}") if number > 1 else part
        holder.layer = part.layer
        holder.components.append(components.mesh_collider(mesh, material, is_convex=True))


def _add_rigidbody(model: Copy, node: Node, body: Body, part: GameObject) -> None:
    """Adds a body's Rigidbody and its forces.

    Unity before 2022 stores no centre of mass. So a jointed body that is off centre gets a weight at that place, which
    takes half of the mass and all of the gravity.
    """
    box = transforms.box_of(np.concatenate([np.zeros((0, 3)), *body.hulls]))
    is_jointed = any(it.physics.joint and it.physics.joint.body == node.entry for it in model.nodes)
    needs_weight = bool(box and is_jointed and np.linalg.norm(np.mean(box, axis=0) - body.mass_centre) > _OFF_CENTRE)
    drag, holder = (body.linear_damping, body.angular_damping), part
    part.components.append(components.rigidbody(body.mass / (1 + needs_weight), drag, is_kinematic=False))
    if needs_weight:
        holder = part.add("Weight", Pose(body.mass_centre), part.components[-1], fixed_joint(part.local(RIGIDBODY)))
    weight, steady = (0, -body.mass * body.gravity, 0), _steady_force(model, node)
    values = {"m_Enabled": 1, "m_Force": weight, "m_RelativeForce": space.vector(transforms.vector(steady.round(5)))}
    fields = text.fields(values | dict.fromkeys(("m_Torque", "m_RelativeTorque"), (0, 0, 0)))
    holder.components.append(Component(75, "ConstantForce", fields))


def _steady_force(model: Copy, node: Node) -> Array:
    """Returns the forces that act from the time when the body wakes, in the body's space."""
    later = {entry for it in model.nodes if it.physics.trigger for entry in it.physics.trigger.switches_on}
    forces = (it.physics.force for it in model.nodes if it.physics.force and it.entry not in later)
    total = sum((np.array(it.newtons) for it in forces if it.body == node.entry and not it.cycle), np.zeros(3))
    in_own_space: Array = total @ model.matrices[node.entry][:3, :3]
    return in_own_space


def _trigger(sensor: Sensor) -> Component:
    return (
        components.trigger(sensor.box) if sensor.box else components.sphere(sensor.touch_radius or 0, is_trigger=True)
    )
