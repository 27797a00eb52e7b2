"""Lifting objects out of a level."""

import numpy as np
from msgspec.structs import replace

from pipeline.scene import transforms
from pipeline.scene.asset import Asset
from pipeline.scene.geometry import Geometry
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node


def lifted(level: LevelScene, labels: list[str]) -> LevelScene:
    """A level of only those objects and their geometry, turned as they stood, about the first one's pivot."""
    by_label = {node.label: node for node in level.nodes}
    return LevelScene(
        _part_of(level.stage, [by_label[label] for label in labels]),
        level.models,
        level.options,
        None,
        level.effects,
        level.sounds,
    )


def _part_of(stage: Asset, nodes: list[Node]) -> Asset:
    primitives = list(dict.fromkeys(primitive for node in nodes for primitive in node.drawn))
    moved, vertex, triangle = {}, 0, 0
    for primitive in primitives:
        moved[primitive] = replace(primitive, first_vertex=vertex, first_triangle=triangle)
        vertex, triangle = vertex + primitive.vertex_count, triangle + primitive.triangle_count
    whole = stage.geometry
    used, _ = whole.gather(primitives)
    triangles = np.concatenate(
        [whole.triangles[:0], *(whole.triangles[primitive.triangles] for primitive in primitives)]
    )
    origin = np.array(nodes[0].pose.position)
    return replace(
        stage,
        geometry=Geometry({name: values[used] for name, values in whole.attributes.items()}, triangles),
        nodes=[
            replace(
                node,
                pose=replace(node.pose, position=transforms.vector(node.pose.position - origin)),
                primitives=[moved[primitive] for primitive in node.drawn],
            )
            for node in nodes
        ],
    )
