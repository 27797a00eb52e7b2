"""A level as one whole: a stage, its models, a mode and the user's settings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.scene import geometry, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Box, Node
from pipeline.scene.options import Look, names_object


@dataclass
class Arrangement:
    stage: Asset
    models: dict[str, Asset]
    """Those that exist."""
    look: Look

    @cached_property
    def nodes(self) -> list[Node]:
        """The stage's meshes, and the placements of this mode."""
        return [node for node in self.stage.nodes if node.is_in(self.look.mode)]

    def is_hidden(self, node: Node) -> bool:
        return node.hidden or any(names_object(name, node.label) for name in self.look.hide)

    def model_of(self, node: Node) -> Asset | None:
        return self.models.get(node.model or "") if node.role == "prop" else None

    def blocking_props(self) -> list[tuple[Node, Asset]]:
        return [(node, model) for node in self.nodes if node.blocks and (model := self.model_of(node))]

    def blocking_triangles(self) -> Array:
        """(n, 3, 3) in the level's space."""
        positions, triangles = solid(self.stage)
        parts = [positions[triangles]]
        for node, model in self.blocking_props():
            positions, triangles = solid(model)
            parts.append(transforms.apply(transforms.matrix(node.pose), positions)[triangles])
        return np.concatenate(parts)

    def local_box(self, node: Node) -> Box | None:
        """The extent of a mesh or a placed model, in the node's own space."""
        model = self.models.get(node.model or "")
        if model:
            return transforms.box_of(geometry.posed(model, model.nodes)[0])
        return transforms.local_box(node.primitives)

    def world_box(self, node: Node) -> Box | None:
        box = self.local_box(node)
        return box and transforms.box_of(transforms.apply(transforms.matrix(node.pose), transforms.corners(box)))

    def stated_bounds(self) -> Box | None:
        return transforms.box_of(geometry.posed(self.stage, [node for node in self.nodes if node.is_bounds])[0])

    def bounds(self) -> Box | None:
        return self.stated_bounds() or transforms.box_of(solid(self.stage)[0])


def solid(asset: Asset) -> tuple[Array, Array]:
    """The vertices and triangles of an asset's own meshes that block, in its space."""
    return geometry.posed(asset, [node for node in asset.nodes if node.blocks and node.primitives])
