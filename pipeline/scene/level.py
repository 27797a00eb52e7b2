"""A level as one whole. Every writer and the rasteriser take this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.scene import transforms
from pipeline.scene.animation import Clip
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Box, Node
from pipeline.scene.options import ByObject, LevelOptions, Mirror


@dataclass
class LevelScene:
    stage: Asset
    models: dict[str, Asset]
    """Those that any mode places, and that exist."""
    options: LevelOptions

    def __post_init__(self) -> None:
        self._hidden = ByObject(dict.fromkeys(self.options.hide, True))
        self._mirrors, self._clips = ByObject(self.options.mirrors), ByObject(self.options.clips)

    @cached_property
    def nodes(self) -> list[Node]:
        """The stage's meshes, and the placements of this mode."""
        return [node for node in self.stage.nodes if node.is_in(self.options.mode)]

    def is_hidden(self, node: Node) -> bool:
        return node.hidden or bool(self._hidden.get(node.label))

    def model_of(self, node: Node) -> Asset | None:
        return self.models.get(node.model or "") if node.role == "prop" else None

    def mirror_of(self, node: Node) -> Mirror | None:
        return self._mirrors.get(node.label)

    def clip_of(self, node: Node) -> Clip | None:
        """The clip that a prop loops from the start."""
        number, model = self._clips.get(node.label), self.model_of(node)
        return model.animation.clips[number] if number is not None and model and model.animation else None

    def blocking_props(self) -> list[tuple[Node, Asset]]:
        return [(node, model) for node in self.nodes if node.blocks and (model := self.model_of(node))]

    def blocking_triangles(self) -> Array:
        """(n, 3, 3) in the level's space."""
        positions, triangles = self.stage.solid()
        parts = [positions[triangles]]
        for node, model in self.blocking_props():
            positions, triangles = model.solid()
            parts.append(transforms.apply(transforms.matrix(node.pose), positions)[triangles])
        return np.concatenate(parts)

    def local_box(self, node: Node) -> Box | None:
        """The extent of a mesh or a placed model, in the node's own space."""
        model = self.models.get(node.model or "")
        if model:
            return transforms.box_of(model.posed(model.nodes)[0])
        return transforms.local_box(node.primitives)

    def world_box(self, node: Node) -> Box | None:
        box = self.local_box(node)
        return box and transforms.box_of(transforms.apply(transforms.matrix(node.pose), transforms.corners(box)))

    def stated_bounds(self) -> Box | None:
        return transforms.box_of(self.stage.posed([node for node in self.nodes if node.is_bounds])[0])

    def bounds(self) -> Box | None:
        return self.stated_bounds() or transforms.box_of(self.stage.solid()[0])
