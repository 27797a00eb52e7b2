"""This module holds an asset's vertices and triangles, and splits a file's meshes into primitives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.phrases import Phrase, phrase
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import TILE_MARGIN, Primitive

_LARGEST_UV = 1e6


class Geometry(Struct):
    """A geometry holds a whole asset's vertices and triangles end to end, so work on them takes few numpy calls."""

    attributes: dict[str, np.ndarray[Any, Any]]
    """Each attribute has a row for each vertex. Every geometry has "position", "normal", "uv" and "colour"."""
    triangles: np.ndarray[Any, Any]
    """The triangles are (t, 3) uint16 or uint32. Indices count from the first vertex of their primitive."""

    @property
    def positions(self) -> Array:
        """The positions are (v, 3) float32, each in its own node's space."""
        return self.attributes["position"]

    @property
    def normals(self) -> Array:
        """The normals are (v, 3) float32, of unit length."""
        return self.attributes["normal"]

    @property
    def uvs(self) -> Array:
        """The UVs are (v, 2) float32."""
        return self.attributes["uv"]

    @property
    def colours(self) -> Array:
        """The colours are (v, 4) uint8, in sRGB."""
        return self.attributes["colour"]

    def gather(self, primitives: Sequence[Primitive]) -> tuple[Array, Array]:
        """Returns the indices of the primitives' vertices, and their triangles renumbered to index that selection."""
        runs = np.array([(p.first_vertex, p.vertex_count, p.first_triangle, p.triangle_count) for p in primitives], int)
        first_vertices, vertex_counts, first_triangles, triangle_counts = runs.reshape(-1, 4).T
        offsets = np.repeat(np.cumsum(vertex_counts) - vertex_counts, triangle_counts)
        triangles = self.triangles.take(ranges(first_triangles, triangle_counts), axis=0) + offsets[:, None]
        return ranges(first_vertices, vertex_counts), triangles


EMPTY = Geometry(
    {name: np.zeros((0, width), np.float32) for name, width in (("position", 3), ("normal", 3), ("uv", 2))}
    | {"colour": np.zeros((0, 4), np.uint8)},
    np.zeros((0, 3), np.uint16),
)


@dataclass
class SourceMeshes:
    """A file's meshes lie here end to end, already in the scene's axes."""

    attributes: dict[str, Array]
    """The attributes are as in `Geometry`, but a normal is zero where the file has none."""
    faces: Array
    """The faces are (f, 3). Indices count from the first vertex of the first mesh."""
    face_meshes: Array
    face_materials: Array


def require_finite(values: Array, what: Phrase, file: str, line: int | None = None) -> None:
    if not (np.abs(values) <= limits.COORDINATE).all():
        raise BuildError(
            phrase(
                "{what} is not a number, or is past the limit of {limit:,.0f}.",
                what=what,
                limit=limits.COORDINATE,
            ),
            file,
            line,
        )


def assemble(source: SourceMeshes, mesh_count: int) -> tuple[Geometry, list[list[Primitive]]]:
    """Splits each mesh by material, and leaves out the vertices that no face uses."""
    stride = int(source.face_materials.max(initial=0)) + 2
    keys = source.face_meshes.astype(np.int64) * stride + (source.face_materials + 1)
    order = np.argsort(keys, kind="stable")
    keys, first_triangles, triangle_counts = np.unique(keys[order], return_index=True, return_counts=True)
    owners = np.repeat(np.arange(len(keys)), triangle_counts)

    total = max(len(source.attributes["position"]), 1)
    corners = (owners[:, None] * total + source.faces.take(order, axis=0)).ravel()
    # With return_index, numpy uses its stable sort, which is quick on nearly sorted data.
    used, _, renumbered = np.unique(corners, return_index=True, return_inverse=True)
    first_vertices = np.searchsorted(used, np.arange(len(keys)) * total)
    vertex_counts = np.diff(first_vertices, append=len(used))
    triangles = renumbered.reshape(-1, 3) - first_vertices[owners, None]
    used %= total

    repaired = source.attributes | {"normal": _repaired_normals(source)}
    attributes = {name: values.take(used, axis=0) for name, values in repaired.items()}
    attributes["position"] = attributes["position"].astype(np.float32)
    attributes["uv"] = usable_uvs(attributes["uv"])
    # The largest index of a type is reserved: a GPU reads it as "restart the primitive".
    geometry = Geometry(
        attributes, triangles.astype(np.uint16 if vertex_counts.max(initial=0) <= 0xFFFF else np.uint32)
    )
    primitives: list[list[Primitive]] = [[] for _ in range(mesh_count)]
    if len(keys):
        runs = np.stack(
            [keys // stride, keys % stride - 1, first_vertices, vertex_counts, first_triangles, triangle_counts]
        )
        lows = np.minimum.reduceat(geometry.positions, first_vertices).tolist()
        highs = np.maximum.reduceat(geometry.positions, first_vertices).tolist()
        tiles = _tiles(geometry.uvs, first_vertices)
        for (mesh, material, v, vn, t, tn), low, high, tile in zip(runs.T.tolist(), lows, highs, tiles, strict=True):
            primitives[mesh].append(Primitive(material, v, vn, t, tn, tuple(low), tuple(high), tile))
    return geometry, primitives


def usable_uvs(uvs: Array) -> Array:
    return np.where(np.abs(uvs) < _LARGEST_UV, uvs, 0).astype(np.float32)


def _repaired_normals(source: SourceMeshes) -> Array:
    """Returns the file's normals. An unusable normal is replaced by the mean normal of the faces around its vertex."""
    with np.errstate(all="ignore"):
        normals = transforms.unit(source.attributes["normal"].astype(np.float32), (0, 0, 0))
    lacking = np.einsum("ij,ij->i", normals, normals) == 0
    if lacking.any():
        faces = source.faces[lacking[source.faces].any(axis=1)]
        of_faces = np.repeat(transforms.face_normals(source.attributes["position"][faces].astype(float)), 3, axis=0)
        sums = np.stack([np.bincount(faces.ravel(), axis, len(normals)) for axis in of_faces.T], axis=1)
        # Rounding removes tiny errors around 0, which differ between processors.
        normals[lacking] = transforms.unit(sums[lacking].astype(float), (0, 1, 0)).round(7) + 0.0
    return normals


def _tiles(uvs: Array, starts: Array) -> list[tuple[int, int] | None]:
    low, high = np.minimum.reduceat(uvs, starts), np.maximum.reduceat(uvs, starts)
    tiles = np.floor(low + TILE_MARGIN)
    inside = (high <= tiles + 1 + TILE_MARGIN).all(axis=1)
    return [(u, v) if fits else None for (u, v), fits in zip(tiles.astype(int).tolist(), inside.tolist(), strict=True)]


def ranges(starts: Array, counts: Array) -> Array:
    """Returns range(start, start + count) for each pair, joined end to end."""
    result: Array = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    result += np.arange(len(result), dtype=result.dtype)
    return result
