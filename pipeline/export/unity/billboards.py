"""A whole prop as a billboard. The shader turns a mesh about its own pivot, so every part must have the prop's."""

from typing import Literal

import numpy as np
from msgspec.structs import replace

from pipeline.scene import geometry, transforms
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Pose


def as_billboard(model: Asset, kind: Literal["free", "upright"], name: str) -> Asset:
    """It keeps its pose, and has no clips."""
    runs = [(number, primitive) for number, node in enumerate(model.nodes) for primitive in node.primitives]
    if not runs:
        return model
    vertices, faces = model.geometry.gather([primitive for _, primitive in runs])
    attributes = {key: values[vertices] for key, values in model.geometry.attributes.items()}
    turns = model.matrices(model.nodes)
    turns[:, :3, 3] = 0
    counts = [sum(primitive.vertex_count for primitive in node.primitives) for node in model.nodes]
    attributes["position"] = model.posed(model.nodes)[0].round(5)
    attributes["normal"] = transforms.apply_to_runs(turns, attributes["normal"].astype(float), counts).round(5)
    owners, materials = np.repeat(
        [(number, primitive.material) for number, primitive in runs], [run.triangle_count for _, run in runs], axis=0
    ).T
    built, primitives = geometry.assemble(geometry.SourceMeshes(attributes, faces, owners, materials), len(model.nodes))
    nodes = [
        replace(node, pose=Pose(), parent=None, billboard=kind, primitives=own)
        for node, own in zip(model.nodes, primitives, strict=True)
    ]
    return replace(model, name=name, nodes=nodes, geometry=built, animation=None)
