"""This module reads a GLB's nodes as a flat list, with each node's place in the stage."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.glb import extras
from pipeline.games.meteor.glb.extras import NodeExtras
from pipeline.io.glb import schema
from pipeline.io.glb.reading import Glb
from pipeline.phrases import phrase
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Pose

_LIGHT, _INSTANCES = "KHR_lights_punctual", "EXT_mesh_gpu_instancing"


@dataclass(slots=True)
class Object:
    index: int
    node: schema.Node
    name: str
    extras: NodeExtras
    matrix: Array
    """The matrix goes from the node's space to the stage's, in metres with Y up."""
    pose: Pose


def read(glb: Glb, scene: schema.Scene) -> list[Object]:
    """Returns the nodes that belong in a stage. Cameras, lights and nodes that only group others are left out."""
    return [it for it in _walk(glb, scene) if _belongs(it)]


def _belongs(it: Object) -> bool:
    if it.node.mesh is not None or it.extras.properties or it.extras.entry is not None or it.extras.waypoint:
        return True
    return it.node.camera is None and _LIGHT not in it.node.extensions and not it.node.children


def _walk(glb: Glb, scene: schema.Scene) -> Iterator[Object]:
    waiting: list[tuple[int, Array | None]] = [(index, None) for index in reversed(scene.nodes)]
    seen = set()
    while waiting:
        index, outer = waiting.pop()
        node = glb.item(glb.json.nodes, index, "nodes")
        name = node.name or f"Object{index}"
        if index in seen:
            raise glb.damaged(phrase('"{name}" has two parents, or is its own parent.', name=name))
        seen.add(index)
        if _INSTANCES in node.extensions:
            raise BuildError(
                phrase('"{name}" is stored as GPU instances. Export it again without that option.', name=name), glb.file
            )
        own = extras.read(node.extras, NodeExtras, name, glb.file)
        if not own.preview:
            matrix, pose = _place(node, outer, name, glb.file)
            yield Object(index, node, name, own, matrix, pose)
            waiting += ((child, matrix) for child in reversed(node.children))


def _place(node: schema.Node, outer: Array | None, name: str, file: str) -> tuple[Array, Pose]:
    has_rotation = sum(map(abs, node.rotation)) > 1e-6
    pose = Pose(node.translation, node.rotation if has_rotation else Pose().rotation, node.scale)
    matrix = transforms.matrix(pose) if node.matrix is None else np.reshape(node.matrix, (4, 4)).T
    matrix = matrix if outer is None else outer @ matrix
    if np.abs(matrix).max() > limits.COORDINATE * extras.METRES_PER_UNIT:
        raise BuildError(
            phrase('"{name}" is too large, or too far away. Correct its position and its scale.', name=name), file
        )
    return matrix, pose if outer is None and node.matrix is None else transforms.nearest_pose(matrix)
