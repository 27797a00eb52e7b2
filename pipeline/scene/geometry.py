"""From a file's meshes to the scene's geometry, and from there to triangles in space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset, Geometry
from pipeline.scene.nodes import TILE_MARGIN, Node, Primitive

_LARGEST_UV = 1e6


@dataclass
class Soup:
    """Many meshes end to end, already in the scene's axes."""

    positions: Array
    normals: Array
    """Zero where the file has none."""
    colours: Array
    uvs: Array
    faces: Array
    """(f, 3), counted from the first vertex of all."""
    face_meshes: Array
    face_materials: Array


def require_finite(values: Array, what: str, file: str, line: int | None = None) -> None:
    if not (np.abs(values) <= limits.COORDINATE).all():
        raise BuildError(f"{what} is not a number, or is past the limit of {limits.COORDINATE:,.0f}.", file, line)


def assemble(soup: Soup, mesh_count: int) -> tuple[Geometry, list[list[Primitive]]]:
    """Split each mesh by material, and leave out the vertices that no face uses."""
    normals = _repaired_normals(soup)
    stride = int(soup.face_materials.max(initial=0)) + 2
    keys = soup.face_meshes.astype(np.int64) * stride + (soup.face_materials + 1)
    order = np.argsort(keys, kind="stable")
    keys, first_triangles, triangle_counts = np.unique(keys[order], return_index=True, return_counts=True)
    owners = np.repeat(np.arange(len(keys)), triangle_counts)

    total = max(len(soup.positions), 1)
    corners = (owners[:, None] * total + soup.faces.take(order, axis=0)).ravel()
    # Asking for the indices too makes numpy use its stable sort, which is quick on what is nearly in order.
    used, _, renumbered = np.unique(corners, return_index=True, return_inverse=True)
    first_vertices = np.searchsorted(used, np.arange(len(keys)) * total)
    vertex_counts = np.diff(first_vertices, append=len(used))
    triangles = renumbered.reshape(-1, 3) - first_vertices[owners, None]
    used %= total

    uvs = soup.uvs.take(used, axis=0)
    geometry = Geometry(
        soup.positions.take(used, axis=0).astype(np.float32),
        normals.take(used, axis=0),
        soup.colours.take(used, axis=0).astype(np.uint8),
        np.where(np.abs(uvs) < _LARGEST_UV, uvs, 0).astype(np.float32),
        # The largest index of a type means "restart".
        triangles.astype(np.uint16 if vertex_counts.max(initial=0) <= 0xFFFF else np.uint32),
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


def _repaired_normals(soup: Soup) -> Array:
    """The file's normals where it has usable ones, else the mean of the faces' around each vertex."""
    with np.errstate(all="ignore"):
        normals = transforms.unit(soup.normals.astype(np.float32), (0, 0, 0))
    lacking = np.einsum("ij,ij->i", normals, normals) == 0
    if lacking.any():
        faces = soup.faces[lacking[soup.faces].any(axis=1)]
        a, b, c = soup.positions[faces].astype(float).transpose(1, 0, 2)
        of_faces = np.repeat(transforms.unit(np.cross(b - a, c - a), (0, 0, 0)), 3, axis=0)
        sums = np.stack([np.bincount(faces.ravel(), axis, len(normals)) for axis in of_faces.T], axis=1)
        normals[lacking] = transforms.unit(sums[lacking].astype(float), (0, 1, 0))
    return normals


def _tiles(uvs: Array, starts: Array) -> list[tuple[int, int] | None]:
    low, high = np.minimum.reduceat(uvs, starts), np.maximum.reduceat(uvs, starts)
    tiles = np.floor(low + TILE_MARGIN)
    inside = (high <= tiles + 1 + TILE_MARGIN).all(axis=1)
    return [(u, v) if fits else None for (u, v), fits in zip(tiles.astype(int).tolist(), inside.tolist(), strict=True)]


def gather(geometry: Geometry, primitives: Sequence[Primitive]) -> tuple[Array, Array]:
    """The indices of those primitives' vertices, and their triangles counted among those."""
    runs = np.array([(p.first_vertex, p.vertex_count, p.first_triangle, p.triangle_count) for p in primitives], int)
    first_vertices, vertex_counts, first_triangles, triangle_counts = runs.reshape(-1, 4).T
    offsets = np.repeat(np.cumsum(vertex_counts) - vertex_counts, triangle_counts)
    triangles = geometry.triangles.take(ranges(first_triangles, triangle_counts), axis=0) + offsets[:, None]
    return ranges(first_vertices, vertex_counts), triangles


def ranges(starts: Array, counts: Array) -> Array:
    """range(start, start + count) for each pair, end to end."""
    result: Array = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    result += np.arange(len(result), dtype=result.dtype)
    return result


def posed(asset: Asset, nodes: Sequence[Node]) -> tuple[Array, Array]:
    """The vertices of those nodes in the asset's space, and their triangles, drawn or not."""
    vertices, triangles = gather(asset.geometry, [primitive for node in nodes for primitive in node.primitives])
    counts = [sum(primitive.vertex_count for primitive in node.primitives) for node in nodes]
    matrices = transforms.matrices([node.pose for node in nodes]).astype(np.float32)
    return moved(asset.geometry.positions.take(vertices, axis=0), counts, matrices), triangles


def moved(points: Array, counts: Sequence[int], matrices: Array) -> Array:
    """Each run of points through its own matrix."""
    result, start = np.repeat(matrices[:, :3, 3], counts, axis=0), 0
    turned = np.empty_like(result)
    for count, turn in zip(counts, matrices[:, :3, :3].transpose(0, 2, 1).copy(), strict=True):
        np.dot(points[start : start + count], turn, out=turned[start : start + count])
        start += count
    result += turned
    return result
