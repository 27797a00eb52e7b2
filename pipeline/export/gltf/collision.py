"""collision.gltf has what blocks a player, welded and cleaned. Godot makes a static body of each `…-colonly` node."""

from functools import cache

import numpy as np

from pipeline.export.extras import numbered
from pipeline.export.gltf.document import COMPONENT_TYPES, INDICES, VERTICES, Document, inert
from pipeline.scene import transforms
from pipeline.scene.tree import Collider, Copy, Scene
from pipeline.scene.welding import Welded, welded


def write(document: Document, scene: Scene, scale: float) -> None:
    """Adds one node for each mesh of the stage, and one for each prop, which joins all of the prop's colliders."""
    nodes, of_model = [], cache(_joined)
    for instance in sorted(scene.root.instances, key=lambda instance: instance.collider is None):
        node, pose = instance.node, instance.node.pose
        collider = instance.collider or (of_model(instance.model) if instance.model else None)
        if collider and collider.stops_player:
            if node.parent is not None:
                pose, shear = transforms.as_pose(scene.root.matrices[node.entry])
                collider = Collider(collider.asset, [piece.moved(shear) for piece in collider.pieces], collider.name)
            nodes.append((node, pose, collider))
    names = {collider: node.name if node.role == "static" else collider.name for node, _, collider in nodes}
    meshes = dict(zip(names, _add_meshes(document, welded(list(names), scale), list(names.values())), strict=True))
    for node, pose, collider in nodes:
        if meshes[collider] is not None:
            extras = numbered("entry", node) | {"name": node.name, "role": node.role}
            index, json = document.add_node(f"{node.label.replace('$', '_')}-colonly", pose, extras)
            json["mesh"] = meshes[collider]
            document.attach(index)


def _joined(model: Copy) -> Collider | None:
    pieces = [piece.moved(matrix) for it, matrix in model.walk() if it.collider for piece in it.collider.pieces]
    return Collider(model.asset, pieces, model.asset.name) if pieces else None


def _add_meshes(document: Document, welded: Welded, names: list[str]) -> list[int | None]:
    """Returns a mesh for each shape, or None for a shape that has no triangles left."""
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
    # A face blocks from both sides, and glTF can say that only with a material.
    material = document.add("materials", {"name": "collision", "doubleSided": True})
    shapes = np.flatnonzero(welded.triangle_counts)
    vertex_counts, index_counts = welded.vertex_counts[shapes], welded.triangle_counts[shapes] * 3
    starts, index_starts = np.cumsum(vertex_counts) - vertex_counts, np.cumsum(index_counts) - index_counts
    lows, highs = np.minimum.reduceat(welded.positions, starts), np.maximum.reduceat(welded.positions, starts)
    columns = (shapes, starts * 12, vertex_counts, lows, highs, index_starts * indices.itemsize, index_counts)
    for shape, offset, count, low, high, index_offset, index_count in zip(*(c.tolist() for c in columns), strict=True):
        position = document.add("accessors", points | {"byteOffset": offset, "count": count, "min": low, "max": high})
        index = document.add("accessors", faces | {"byteOffset": index_offset, "count": index_count})
        primitive = {"attributes": {"POSITION": position}, "indices": index, "material": material}
        name = document.names["meshes"].claim(inert(names[shape]))
        made[shape] = document.add("meshes", {"name": name, "primitives": [primitive]})
    return made
