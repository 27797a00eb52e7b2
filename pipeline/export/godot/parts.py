"""This module adds the nodes that any object can have: its mesh, its body and its areas."""

import json
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from pipeline.export.extras import Json, of_physics
from pipeline.export.godot import meshes, physics
from pipeline.export.godot.materials import Materials
from pipeline.export.godot.nodes import Node
from pipeline.export.godot.output import Output
from pipeline.export.godot.values import Resource
from pipeline.scene.materials import Sun
from pipeline.scene.nodes import Pose
from pipeline.scene.tree import Collider, Copy, Instance, Mesh, Trigger
from pipeline.scene.welding import welded

EXTRAS = "metadata/extras"
_GROUPS = {"volume": ["volumes"], "pickup": ["pickups"], "reach": []}
_AT_REST = Pose()


class Parts:
    """This class makes the meshes and shapes of one output. Each is made once, however many nodes use it."""

    def __init__(self, output: Output, scale: float, sun: Sun | None) -> None:
        self.output, self._scale, self.sun = output, scale, sun
        self._meshes: dict[object, Resource] = {}
        self._shapes: dict[tuple[str, str], Resource | None] = {}

    def add_copy(self, root: Node, copy: Copy, materials: Materials) -> dict[int, Node]:
        """Adds a node for each of a copy's instances, and returns them by entry."""
        nodes: dict[int, Node] = {}
        self.prepare_shapes(copy.instances)
        for instance in copy.parents_first():
            parent = root if instance.node.parent is None else nodes[instance.node.parent]
            node, is_waiting = instance.node, instance.is_waiting
            if special := physics.add_node(parent, node.label, node.pose, node.physics, is_waiting):
                nodes[node.entry] = self.with_mesh(special, instance, materials)
            else:
                nodes[node.entry] = self.add(parent, instance, node.pose, materials)
                nodes[node.entry].properties |= {"visible": False} if is_waiting else {}
        for node in copy.nodes:
            if node.physics.joint:
                physics.connect(nodes[node.entry], node.physics.joint, nodes)
        return nodes

    def with_mesh(self, body: Node, instance: Instance, materials: Materials) -> Node:
        if instance.mesh:
            self.add(body, instance, Pose(), materials)
        return body

    def add(self, parent: Node, instance: Instance, pose: Pose, materials: Materials) -> Node:
        label, mesh = instance.node.label, instance.mesh
        if not mesh:
            return parent.add(label, "Node3D", pose)
        node = parent.add(label, "MeshInstance3D", pose, mesh=self._mesh(label, mesh))
        for number, primitive in enumerate(mesh.primitives):
            material = materials.of(mesh.surface_of(primitive), mesh.look, mesh.mirror)
            node.properties[f"surface_material_override/{number}"] = material
        node.properties |= {} if mesh.shown else {"visible": False}
        return node

    def prepare_shapes(self, instances: Iterable[Instance]) -> None:
        """Makes the shapes of the instances' colliders. Welding them together is much faster than one by one."""
        new = {
            _key(it.collider): it.collider for it in instances if it.collider and _key(it.collider) not in self._shapes
        }
        shapes = welded(list(new.values()), self._scale).shapes() if new else []
        for (key, collider), (positions, triangles) in zip(new.items(), shapes, strict=True):
            self._shapes[key] = meshes.concave_shape(positions, triangles, collider.name) if len(triangles) else None

    def add_body(self, parent: Node, collider: Collider | None, moves: bool) -> Node | None:
        if not (collider and (shape := self._shapes[_key(collider)])):
            return None
        body = (
            parent.add("Body", "AnimatableBody3D", sync_to_physics=False)
            if moves
            else parent.add("Body", "StaticBody3D")
        )
        body.add("Shape", "CollisionShape3D", shape=shape)
        if collider.floor:
            physics.make_solid(body, collider.floor)
        return body

    def _mesh(self, label: str, mesh: Mesh) -> Resource:
        if (key := (mesh.asset.key, mesh.look, *mesh.primitives)) not in self._meshes:
            self._meshes[key] = meshes.array_mesh(mesh, label)
        return self._meshes[key]


def _key(collider: Collider) -> tuple[str, str]:
    return collider.asset.key, collider.name


def add_areas(parent: Node, triggers: Iterable[Trigger], extras: Json, name: str = "", pose: Pose = _AT_REST) -> None:
    """Adds an area for each trigger that has a box. Without a `name`, an area is named after its kind.

    Physics engines cannot scale a shape unevenly, so the box takes the pose's scale.
    """
    for trigger, box in ((trigger, trigger.box) for trigger in triggers if trigger.box):
        area = parent.add(name or trigger.kind.title(), "Area3D", Pose(pose.position, pose.rotation))
        area.groups += _GROUPS[trigger.kind]
        physics.add_box(area, box, pose.scale)
        set_extras(area, extras | ({"volume": trigger.volume} if trigger.volume else {}) | {"bounds": box})


def physics_extras(instance: Instance) -> Json:
    """Returns the extras for an instance's physics. The hulls are left out, since the scene has them as shapes."""
    extras = of_physics(instance.node.physics)
    return extras | ({"body": replace(body, hulls=[])} if (body := instance.node.physics.body) else {})


def set_extras(node: Node, extras: Json) -> None:
    """Sets a node's extras. Every number is a float, as in the extras of a glTF that Godot imports."""
    node.properties[EXTRAS] = json.loads(msgspec.json.encode(extras), parse_int=float)
