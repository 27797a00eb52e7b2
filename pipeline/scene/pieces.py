"""A piece is some of an asset's primitives, with a matrix that moves them. Pieces can be joined into new meshes."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, field

from pipeline.scene import geometry, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import Geometry
from pipeline.scene.nodes import Primitive

UNMOVED = np.eye(4)


class Piece(Struct, eq=False):
    primitives: Sequence[Primitive]
    matrix: Array = field(default_factory=lambda: UNMOVED)

    def moved(self, matrix: Array) -> "Piece":
        return Piece(self.primitives, matrix @ self.matrix)


def positions_of(whole: Geometry, pieces: Sequence[Piece]) -> tuple[Array, Array, Array]:
    """Returns the moved vertices, the triangles that index those vertices, and each vertex's index in `whole`."""
    vertices, triangles = whole.gather([primitive for piece in pieces for primitive in piece.primitives])
    points = whole.positions.take(vertices, axis=0)
    if all(piece.matrix is UNMOVED for piece in pieces):
        return points, triangles, vertices
    matrices = np.array([piece.matrix for piece in pieces], np.float32)
    counts = [sum(primitive.triangle_count for primitive in piece.primitives) for piece in pieces]
    is_mirrored = np.repeat(np.linalg.det(matrices) < 0, counts)
    triangles[is_mirrored] = triangles[is_mirrored, ::-1]
    return transforms.apply_to_runs(matrices, points, _vertex_counts(pieces)), triangles, vertices


def joined(whole: Geometry, meshes: Sequence[Sequence[Piece]]) -> tuple[Geometry, list[list[Primitive]]]:
    """Returns a new geometry, in which each mesh has one primitive for each of its materials."""
    pieces = [piece for mesh in meshes for piece in mesh]
    positions, faces, vertices = positions_of(whole, pieces)
    attributes = {name: values[vertices] for name, values in whole.attributes.items()}
    if any(piece.matrix is not UNMOVED for piece in pieces):
        turns = np.zeros((len(pieces), 4, 4))
        turns[:, :3, :3] = np.linalg.pinv(np.array([piece.matrix[:3, :3] for piece in pieces])).transpose(0, 2, 1)
        normals = transforms.apply_to_runs(turns, attributes["normal"].astype(float), _vertex_counts(pieces))
        # Rounding hides the last bits, in which processors differ.
        attributes |= {"position": positions.round(5) + 0.0, "normal": normals.round(5) + 0.0}
    runs = [(number, run) for number, mesh in enumerate(meshes) for piece in mesh for run in piece.primitives]
    columns = np.array([(number, run.material, run.triangle_count) for number, run in runs], int).reshape(-1, 3)
    owners, materials = np.repeat(columns[:, :2], columns[:, 2], axis=0).T
    return geometry.assemble(geometry.SourceMeshes(attributes, faces, owners, materials), len(meshes))


def _vertex_counts(pieces: Sequence[Piece]) -> list[int]:
    return [sum(primitive.vertex_count for primitive in piece.primitives) for piece in pieces]
