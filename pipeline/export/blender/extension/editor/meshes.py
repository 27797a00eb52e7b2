"""This module turns a Blender mesh into the arrays of a GLB."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .....io.glb.writing import NO_MATERIAL, Mesh
from .surfaces import Surfaces

_Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
_NORMAL_STEPS = 100
"""Blender rounds each corner's normal, so corners share a vertex if their normals agree to one step in this many."""


def of(item: Any, scaling: Any, surfaces: Surfaces) -> Mesh | None:
    """Returns an object's faces with its scale applied, or None if the object is not a mesh."""
    if item.type != "MESH":
        return None
    mesh = item.to_mesh() if item.mode == "EDIT" else item.data
    corners = _values(mesh.loop_triangles, "loops", 3, np.int32)
    slots = _values(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0]
    vertices = _values(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
    normals, colours = _values(mesh.corner_normals, "vector", 3), _colours(mesh, vertices)
    materials, uvs = _materials_and_uvs(item, mesh, corners, slots, surfaces)

    columns = [vertices[:, None], uvs, (normals * _NORMAL_STEPS).round(), *([] if colours is None else [colours])]
    kept, renumbered = _distinct_rows(np.hstack(columns))
    turn = _Y_UP @ np.array(scaling)
    normals = normals[kept] @ np.linalg.pinv(turn)
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    return Mesh(
        _values(mesh.vertices, "co", 3)[vertices[kept]] @ turn.T,
        np.where(lengths > 1e-9, normals / np.maximum(lengths, 1e-9), (0, 1, 0)),
        uvs[kept] * (1, -1) + (0, 1),
        None if colours is None else colours[kept],
        renumbered[corners[:, ::-1] if scaling.is_negative else corners],
        materials,
    )


def _values(items: Any, name: str, width: int, kind: type = np.float32) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def _colours(mesh: Any, vertices: NDArray[Any]) -> NDArray[Any] | None:
    """Returns each corner's colour from the attribute that Blender renders."""
    attributes = mesh.color_attributes
    if not attributes:
        return None
    attribute = attributes[max(attributes.render_color_index, 0)]
    colours = _values(attribute.data, "color", 4)
    return colours[vertices] if attribute.domain == "POINT" else colours


def _materials_and_uvs(
    item: Any, mesh: Any, corners: NDArray[Any], slots: NDArray[Any], surfaces: Surfaces
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns each face's material, and each corner's UV as that material maps it."""
    layers, slot_count = mesh.uv_layers, len(item.material_slots)
    usual = next((layer for layer in layers if layer.active_render), None)
    uvs = _values(usual.uv, "vector", 2) if usual else np.zeros((len(mesh.loops), 2), np.float32)
    materials, mapped = np.full(len(slots), NO_MATERIAL), uvs.copy()
    for slot in np.unique(slots).tolist() if slot_count else ():
        if material := item.material_slots[min(slot, slot_count - 1)].material:
            surface = surfaces.of(material.original)
            materials[slots == slot] = surface.index
            if surface.uv_layer in layers or surface.mapping is not None:
                own = corners[slots == slot].ravel()
                source = _values(layers[surface.uv_layer].uv, "vector", 2) if surface.uv_layer in layers else uvs
                matrix = np.array(surface.mapping) if surface.mapping is not None else np.eye(4)
                mapped[own] = source[own] @ matrix[:2, :2].T + matrix[:2, 3]
    return materials, mapped


def _distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the index of each distinct row, and each row's place among them. np.unique is ten times slower."""
    order = np.lexsort(rows.T[::-1])
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
    renumbered = np.empty(len(rows), int)
    renumbered[order] = is_first.cumsum() - 1
    return order[is_first], renumbered
