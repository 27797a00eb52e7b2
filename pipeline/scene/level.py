"""A level as one whole. Every writer and the rasteriser take this."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from pipeline.scene import transforms
from pipeline.scene.animation import Playing
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset
from pipeline.scene.effects import Sound
from pipeline.scene.nodes import Box, Node, Vector, Volume
from pipeline.scene.options import ByObject, LevelOptions, Mirror
from pipeline.scene.start import PropState, Start


class LevelScene:
    def __init__(
        self,
        stage: Asset,
        models: dict[str, Asset],
        options: LevelOptions,
        start: Start | None = None,
        effects: dict[str, Asset] | None = None,
        sounds: dict[str, str] | None = None,
    ) -> None:
        """`models` and `effects` have those that any mode places, and that exist. `sounds` has each file's path.

        A model, an effect or a fighter on its own is a scene too, in which it takes the stage's place.
        """
        self.effects, self.sounds = effects or {}, sounds or {}
        start = start or Start()
        self.models, self.options, self.weather = models, options, start.weather
        self.stage = replace(stage, nodes=_started(stage.nodes, start, options))
        """Its nodes say what is hidden and what blocks, after the start and the user's settings."""
        self.nodes = [node for node in self.stage.nodes if node.is_in(options.mode)]
        """The stage's meshes, and the placements of this mode."""
        self._mirrors, self._removed = ByObject(options.mirrors), ByObject.of_names(options.remove)
        self._as_written = stage
        self._posed: dict[tuple[str, int], Asset] = {}
        self._moves: dict[tuple[str, str], bool] = {}
        self._boxes: dict[int, Box | None] = {}

    def is_removed(self, node: Node) -> bool:
        return bool(self._removed.get(node.label))

    def mirror_of(self, node: Node) -> Mirror | None:
        return self._mirrors.get(node.label)

    def model_of(self, node: Node) -> Asset | None:
        """Posed as it is at the start."""
        model, playing = self.models.get(node.model or ""), self._start_of(node)
        if model and playing and (key := (model.name, playing.frame)) not in self._posed:
            self._posed[key] = model.at_frame(playing.frame)
        return self._posed[model.name, playing.frame] if model and playing else model

    def drawn_model_of(self, node: Node) -> Asset | None:
        return None if node.hidden else self.model_of(node)

    def effect_of(self, node: Node) -> Asset | None:
        """Of a placement, or of a model's part. It loops, and plays even where a placement's model is not drawn."""
        return self.effects.get(node.effect.lower()) if node.effect else None

    def drawn_parts(self, node: Node, with_effects: bool = True) -> Iterator[tuple[Asset, Node, Array]]:
        """The meshes that a node places, at the start, each with its asset and its matrix in that node's space."""
        effect = self.effect_of(node) if with_effects else None
        for asset in filter(None, (self.drawn_model_of(node), effect)):
            for part, matrix in zip(asset.nodes, asset.matrices(asset.nodes), strict=True):
                if part.drawn:
                    yield asset, part, matrix
                for inner, mesh, own in self.drawn_parts(part, with_effects and asset is not effect):
                    yield inner, mesh, matrix @ own

    def sounds_of(self, node: Node) -> Iterator[tuple[Asset, Sound, Vector]]:
        """Those of the effects that a placement or its model has, each with its place in the level."""
        model = self.drawn_model_of(node) if self.effects else None
        inner = [part for part in model.nodes if part.effect] if model else []
        matrices = [np.eye(4), *(model.matrices(inner) if model and inner else ())]
        for holder, matrix in zip([node, *inner], matrices, strict=True):
            if effect := self.effect_of(holder):
                for part in (part for part in effect.nodes if part.sound):
                    assert part.sound
                    place = transforms.matrix(node.pose) @ matrix @ effect.matrices([part])[0]
                    yield effect, part.sound, transforms.vector(place[:3, 3])

    def playing(self, node: Node) -> Playing | None:
        """The clip that moves a prop from the start, if any does."""
        model, playing = self.models.get(node.model or ""), self._start_of(node)
        if not (model and model.animation and playing):
            return None
        if (key := (model.name, playing.clip.name)) not in self._moves:
            self._moves[key] = model.animation.moves_in(playing.clip)
        return playing if self._moves[key] else None

    def _start_of(self, node: Node) -> Playing | None:
        model, state = self.models.get(node.model or ""), node.state
        if not (model and model.animation and state) or state.pickup or state.clip >= len(model.animation.clips):
            return None
        clip = model.animation.clips[state.clip]
        return Playing(clip, min(max(state.frame or 0, clip.first_frame), clip.last_frame), state.loops)

    def trigger_of(self, node: Node) -> tuple[Volume, Box] | None:
        """A node's own volume in this mode. A prop has none that hurts: its state and its model's parts say that."""
        volume, state = node.volume, node.state
        if not (volume and node.is_for(self.options.mode)) or (state and (volume.kind == "damage" or not state.active)):
            return None
        return (volume, box) if (box := self.local_box(node)) else None

    def is_drawn_once_active(self, node: Node) -> bool:
        is_hidden = self._as_written.by_entry[node.entry].hidden or self._hidden.get(node.label)
        return bool(node.state and node.state.visible) and not is_hidden

    @cached_property
    def _hidden(self) -> ByObject[bool]:
        return ByObject.of_names(self.options.hide)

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
        if (model := self.model_of(node)) and id(model) not in self._boxes:
            self._boxes[id(model)] = transforms.box_of(model.posed(model.nodes)[0])
        return self._boxes[id(model)] if model else transforms.local_box(node.primitives)

    def world_box(self, node: Node) -> Box | None:
        box = self.local_box(node)
        return box and transforms.box_of(transforms.apply(transforms.matrix(node.pose), transforms.corners(box)))

    def stated_bounds(self) -> Box | None:
        return transforms.box_of(self.stage.posed([node for node in self.nodes if node.is_bounds])[0])

    def bounds(self) -> Box | None:
        return self.stated_bounds() or transforms.box_of(self.stage.solid()[0])


def _started(nodes: list[Node], start: Start, options: LevelOptions) -> list[Node]:
    hide, remove, activate = map(ByObject.of_names, (options.hide, options.remove, options.activate))
    clips, frames, started = ByObject(options.clips), ByObject(options.frames), []
    for node in nodes:
        if node.model and node.state is None and node.role != "marker":
            state = start.props.get(node.entry) or PropState(blocks=node.blocks, loops=False)
            if (clip := clips.get(node.label)) is not None:
                state = replace(state, clip=clip, loops=True, frame=state.frame if clip == state.clip else None)
            if (frame := frames.get(node.label)) is not None:
                state = replace(state, frame=frame)
            if activate.get(node.label):
                state = replace(state, active=True, visible=True)
            if remove.get(node.label):
                state = replace(state, active=False)
            hidden = node.hidden or not (state.active and state.visible)
            node = replace(node, state=state, hidden=hidden, blocks=state.active and state.blocks)
        if remove.get(node.label):
            node = replace(node, hidden=True, blocks=False, volume=None, effect=None)
        started.append(replace(node, hidden=True, effect=None) if hide.get(node.label) else node)
    return started
