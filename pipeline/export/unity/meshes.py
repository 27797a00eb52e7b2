"""This module makes mesh assets. A drawn mesh has its origin at its object's pivot, and a submesh for each material."""

import numpy as np

from pipeline.export.unity import importers, space
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.mesh_files import COLOUR, NORMAL, POSITION, UV, Stream, Submesh, mesh_file
from pipeline.export.unity.text import Reference
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Vector
from pipeline.scene.tree import Mesh

_MOST_HULL_POINTS = 120
_LONGEST_EDGE, _MOST_CUT_TRIANGLES = 450, 100_000
"""Edges are cut to this length in metres, since Unity 6 warns of a collider's edge that is longer than 500 m."""


def add_drawn(folder: Folder, label: str, mesh: Mesh) -> Reference:
    def write(name: str) -> bytes:
        return mesh_file(name, [channels_of(mesh)], submeshes_of(mesh))

    return (folder / "Meshes").add(label, importers.MESH, write)


def attribute_of(mesh: Mesh, name: str) -> Array:
    values = mesh.asset.geometry.attributes[name]
    return np.concatenate([values[primitive.vertices] for primitive in mesh.primitives])


def channels_of(mesh: Mesh) -> Stream:
    """The colours stay in sRGB, since the shader multiplies them as the game does."""
    return {
        POSITION: attribute_of(mesh, "position") * space.VECTOR_SIGNS,
        NORMAL: attribute_of(mesh, "normal") * space.VECTOR_SIGNS,
        COLOUR: attribute_of(mesh, "colour") / 255,
        UV: attribute_of(mesh, "uv") * (1, -1) + (0, 1),
    }


def submeshes_of(mesh: Mesh) -> list[Submesh]:
    triangles = mesh.asset.geometry.triangles
    return [Submesh(triangles[it.triangles, (0, 2, 1)], it.vertex_count, mesh.reach(it)) for it in mesh.primitives]


def collider_file(name: str, positions: Array, triangles: Array) -> bytes:
    """Returns a collider's mesh with each face also reversed, since Unity's physics sees only the front of a face."""
    positions, triangles = _with_short_edges(positions, triangles)
    return plain_file(name, {POSITION: positions}, np.concatenate([triangles, triangles[:, (0, 2, 1)]]))


def hull_file(name: str, hull: list[Vector]) -> bytes:
    """Returns a mesh of the hull's points that are farthest apart.

    Unity makes the hull from the vertices alone, and gives it at most 255 faces.
    """
    points = np.array(hull)
    kept, distances = list[int](), np.linalg.norm(points - points.mean(axis=0), axis=1)
    for _ in range(min(len(points), _MOST_HULL_POINTS)):
        kept.append(int(distances.argmax()))
        distances = np.minimum(distances if kept[1:] else np.inf, np.linalg.norm(points - points[kept[-1]], axis=1))
    strip = (np.arange(len(kept))[:, None] + np.arange(3)) % len(kept)
    return plain_file(name, {POSITION: points[kept]}, strip)


def plain_file(name: str, channels: Stream, triangles: Array) -> bytes:
    """Returns a readable mesh that is never drawn. The arguments are in the scene's space."""
    box, mirrored = transforms.box_of(channels[POSITION]), {n: it * space.VECTOR_SIGNS for n, it in channels.items()}
    assert box
    return mesh_file(name, [mirrored], [Submesh(triangles[:, (0, 2, 1)], len(channels[POSITION]), box)], True)


def _with_short_edges(positions: Array, triangles: Array) -> tuple[Array, Array]:
    while np.ptp(positions, axis=0).sum() > _LONGEST_EDGE and len(triangles) < _MOST_CUT_TRIANGLES:
        lengths = np.linalg.norm(positions[triangles] - positions[np.roll(triangles, -1, axis=1)], axis=2)
        if not (is_long := lengths.max(axis=1) > _LONGEST_EDGE).any():
            break
        longest_first = (lengths[is_long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles[is_long], longest_first, axis=1).T
        middles = len(positions) + np.arange(len(a))
        positions = np.concatenate([positions, (positions[a] + positions[b]) / 2])
        triangles = np.concatenate([triangles[~is_long], np.c_[a, middles, c], np.c_[middles, b, c]])
    return positions, triangles
