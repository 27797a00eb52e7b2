"""Lifting objects out of a level."""

import numpy as np
from msgspec.structs import replace

from pipeline.scene import geometry, transforms
from pipeline.scene.asset import Asset, Geometry
from pipeline.scene.nodes import Node


def lifted(stage: Asset, nodes: list[Node]) -> Asset:
    """A stage of only those nodes and their geometry, turned as they stood, about the first one's pivot."""
    primitives = list(dict.fromkeys(primitive for node in nodes for primitive in node.drawn))
    moved, vertex, triangle = {}, 0, 0
    for primitive in primitives:
        moved[primitive] = replace(primitive, first_vertex=vertex, first_triangle=triangle)
        vertex, triangle = vertex + primitive.vertex_count, triangle + primitive.triangle_count
    whole = stage.geometry
    used, _ = geometry.gather(whole, primitives)
    triangles = np.concatenate(
        [whole.triangles[:0], *(whole.triangles[primitive.triangles] for primitive in primitives)]
    )
    origin = np.array(nodes[0].pose.position)
    return replace(
        stage,
        geometry=Geometry(whole.positions[used], whole.normals[used], whole.colours[used], whole.uvs[used], triangles),
        nodes=[
            replace(
                node,
                pose=replace(node.pose, position=transforms.vector(node.pose.position - origin)),
                primitives=[moved[primitive] for primitive in node.drawn],
            )
            for node in nodes
        ],
    )
