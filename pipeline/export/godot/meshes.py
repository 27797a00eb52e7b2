"""This module writes meshes and collision shapes in Godot's own layout."""

import numpy as np

from pipeline.export.godot.values import Resource, aabb
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Primitive
from pipeline.scene.tree import Mesh

_POSITION_NORMAL_TANGENT_COLOUR_UV, _BONES_AND_WEIGHTS, _INDICES, _LAYOUT_OF_4_2 = 0b11111, 3 << 10, 1 << 12, 1 << 35
_TRIANGLES, _MOST_SHORT_INDICES = 3, 0x10000
_ANY_TANGENT = 65535, 49151
_NO_BOX = (0, 0, 0), (-1, -1, -1)


def array_mesh(mesh: Mesh, name: str) -> Resource:
    """Returns an ArrayMesh without materials. The node that shows the mesh sets the materials."""
    return Resource(
        "ArrayMesh", {"_surfaces": [_surface(mesh, primitive) for primitive in mesh.primitives]}, f"mesh {name}"
    )


def concave_shape(positions: Array, triangles: Array, name: str) -> Resource:
    properties = {"backface_collision": True, "data": positions[triangles[:, ::-1].ravel()]}
    return Resource("ConcavePolygonShape3D", properties, f"shape {name}")


def _surface(mesh: Mesh, primitive: Primitive) -> dict[str, object]:
    """The colours stay in sRGB, since the shader multiplies them as the game does."""
    geometry, count = mesh.asset.geometry, primitive.vertex_count
    own = {name: values[primitive.vertices] for name, values in geometry.attributes.items()}
    directions = np.empty((count, 4), "<u2")
    directions[:, :2], directions[:, 2:] = _octahedral(own["normal"]), _ANY_TANGENT
    clockwise = geometry.triangles[primitive.triangles, ::-1].astype("<u2" if count <= _MOST_SHORT_INDICES else "<u4")
    surface: dict[str, object] = {
        "format": _POSITION_NORMAL_TANGENT_COLOUR_UV
        | _INDICES
        | _LAYOUT_OF_4_2
        | _BONES_AND_WEIGHTS * mesh.look.is_skinned,
        "primitive": _TRIANGLES,
        "aabb": aabb(mesh.reach(primitive)),
        "vertex_count": count,
        "vertex_data": own["position"].astype("<f4").tobytes() + directions.tobytes(),
        "attribute_data": np.concatenate([own["colour"], own["uv"].astype("<f4").view(np.uint8)], axis=1).tobytes(),
        "index_count": clockwise.size,
        "index_data": clockwise.tobytes(),
    }
    if mesh.look.is_skinned:
        joints, weights = own["joints"], own["weights"]
        moved = (own["position"][((joints == joint) & (weights > 0)).any(axis=1)] for joint in range(joints.max() + 1))
        surface["skin_data"] = np.concatenate([joints, (weights * 0xFFFF).round()], axis=1).astype("<u2").tobytes()
        surface["bone_aabbs"] = [aabb(transforms.box_of(points) or _NO_BOX) for points in moved]
    return surface


def _octahedral(normals: Array) -> Array:
    """Returns each unit vector as two 16-bit numbers."""
    on_octahedron = normals / np.abs(normals).sum(axis=1, keepdims=True)
    flat, is_behind = on_octahedron[:, :2], on_octahedron[:, 2:] < 0
    folded = np.where(is_behind, np.copysign(1 - np.abs(flat[:, ::-1]), flat), flat)
    rounded: Array = ((folded + 1) * (0xFFFF / 2)).round()
    return rounded
