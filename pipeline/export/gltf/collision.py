"""collision.gltf: what blocks a player, welded and cleaned. Godot makes a static body of a node named `…-colonly`."""

from dataclasses import dataclass

import numpy as np

from pipeline.export.gltf.document import COMPONENT_TYPES, INDICES, VERTICES, Document
from pipeline.scene.arrays import Array
from pipeline.scene.level import LevelScene

_WELD_SHARE = 1 / 500
"""Of a game unit. The games' files hold three decimals."""


@dataclass
class Welded:
    """Several shapes end to end."""

    positions: Array
    triangles: Array
    """Counted from the first vertex of their shape."""
    vertex_counts: Array
    triangle_counts: Array


def write(document: Document, level: LevelScene, scale: float) -> None:
    meshes = [node for node in level.nodes if node.blocks and node.primitives]
    props = level.blocking_props()
    models = {id(model): model for _, model in props}
    solids = [model.solid() for model in models.values()]

    vertices, triangles = level.stage.geometry.gather([p for node in meshes for p in node.primitives])
    parts = [(level.stage.geometry.positions.take(vertices, axis=0), triangles), *solids]
    starts = np.cumsum([0, *(len(positions) for positions, _ in parts)])
    sizes = [sum(primitive.vertex_count for primitive in node.primitives) for node in meshes]
    sizes += [len(positions) for positions, _ in solids]
    welded = weld(
        np.concatenate([positions for positions, _ in parts]),
        np.concatenate([triangles + start for (_, triangles), start in zip(parts, starts, strict=False)]),
        np.array(sizes, int),
        scale * _WELD_SHARE,
    )

    made = _add_meshes(document, welded, [node.name for node in meshes] + [model.name for model in models.values()])
    of_model = dict(zip(models, made[len(meshes) :], strict=True))
    for node, mesh in [*zip(meshes, made, strict=False), *((node, of_model[id(model)]) for node, model in props)]:
        if mesh is not None:
            extras = {"entry": node.entry, "name": node.name, "role": node.role}
            index, json = document.add_node(f"{node.label}-colonly", node.pose, extras)
            json["mesh"] = mesh
            document.attach(index)


def weld(positions: Array, triangles: Array, sizes: Array, tolerance: float) -> Welded:
    """Merge each shape's vertices on a grid, and drop the triangles that repeat or have no area.

    All shapes go through numpy together: one by one, or through trimesh, this would take most of a build.
    """
    shapes = np.repeat(np.arange(len(sizes)), sizes)
    cells = np.round(positions / tolerance).astype(np.int64)
    kept, merged = _distinct(shapes, *cells.T)
    positions, shapes, triangles = positions[kept], shapes[kept], merged[triangles]

    a, b, c = positions.astype(float).take(triangles.T, axis=0)
    normals = np.cross(b - a, c - a)
    triangles = triangles[np.einsum("ij,ij->i", normals, normals) > tolerance**4]
    # Turned, not sorted: a face and its reverse block from different sides, and both stay.
    turned = np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    triangles = turned[_distinct(*turned.T)[0]]

    used = np.bincount(triangles.ravel(), minlength=len(positions)) > 0
    vertex_counts = np.bincount(shapes[used], minlength=len(sizes))
    owners = shapes[triangles[:, 0]]
    local = (np.cumsum(used) - 1)[triangles] - (np.cumsum(vertex_counts) - vertex_counts)[owners, None]
    return Welded(positions[used], local, vertex_counts, np.bincount(owners, minlength=len(sizes)))


def _distinct(*columns: Array) -> tuple[Array, Array]:
    """The index of one of each distinct row, in sorted order, and each row's place among those."""
    keys: list[Array] = []
    room = 0
    for column in columns:  # Each key takes a sort of its own, so columns share one where their bits fit.
        column = column - column.min(initial=0)
        bits = int(column.max(initial=0)).bit_length()
        if keys and bits <= room:
            keys[-1], room = keys[-1] << bits | column, room - bits
        else:
            keys, room = [*keys, column], 63 - bits
    order = np.lexsort(keys[::-1])
    first = np.ones(len(order), bool)
    first[1:] = np.any([np.diff(key[order]) for key in keys], axis=0)
    places = np.empty(len(order), np.int64)
    places[order] = np.cumsum(first) - 1
    return order[first], places


def _add_meshes(document: Document, welded: Welded, names: list[str]) -> list[int | None]:
    """A mesh for each shape, or None where nothing is left of it."""
    made: list[int | None] = [None] * len(names)
    if not len(welded.triangles):
        return made
    indices = welded.triangles.astype(np.uint16 if welded.vertex_counts.max() <= 0xFFFF else np.uint32)
    points = {
        "bufferView": document.view(welded.positions.tobytes(), byteStride=12, target=VERTICES),
        "componentType": COMPONENT_TYPES[welded.positions.dtype],
        "type": "VEC3",
    }
    faces = {
        "bufferView": document.view(indices.tobytes(), target=INDICES),
        "componentType": COMPONENT_TYPES[indices.dtype],
        "type": "SCALAR",
    }
    shapes = np.flatnonzero(welded.triangle_counts)
    vertex_counts, index_counts = welded.vertex_counts[shapes], welded.triangle_counts[shapes] * 3
    starts, index_starts = np.cumsum(vertex_counts) - vertex_counts, np.cumsum(index_counts) - index_counts
    lows, highs = np.minimum.reduceat(welded.positions, starts), np.maximum.reduceat(welded.positions, starts)
    columns = (shapes, starts * 12, vertex_counts, lows, highs, index_starts * indices.itemsize, index_counts)
    for shape, offset, count, low, high, index_offset, index_count in zip(*(c.tolist() for c in columns), strict=True):
        position = document.add("accessors", points | {"byteOffset": offset, "count": count, "min": low, "max": high})
        index = document.add("accessors", faces | {"byteOffset": index_offset, "count": index_count})
        primitive = {"attributes": {"POSITION": position}, "indices": index}
        name = document.names["meshes"].claim(names[shape])
        made[shape] = document.add("meshes", {"name": name, "primitives": [primitive]})
    return made
