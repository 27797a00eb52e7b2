"""The GameObjects of a stage's meshes and of models."""

from collections.abc import Iterator
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from pipeline.export.unity import clips, components
from pipeline.export.unity.components import Component
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.prefabs import GameObject
from pipeline.scene import transforms
from pipeline.scene.animation import Motion, Playing
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Node, Volume
from pipeline.scene.options import Mirror

Parts = dict[int, GameObject]
"""By entry."""


class Use(Struct, frozen=True):
    """How one copy of a model differs from the model."""

    shown: bool = True
    blocks: bool = True
    damage: int = 0
    mirror: Mirror | None = None


class Objects:
    def __init__(self, library: Library, materials: Materials) -> None:
        self._library, self._materials = library, materials
        self._components: dict[tuple[str, int, Use], list[Component]] = {}

    def add_mesh(self, game_object: GameObject, asset: Asset, node: Node, use: Use) -> None:
        """The collider is on the same object as the picture, so that the two are dragged out together."""
        if (key := (asset.key, node.entry, use)) not in self._components:
            self._components[key] = list(self._mesh_components(asset, node, use))
        game_object.components += self._components[key]

    def _mesh_components(self, asset: Asset, node: Node, use: Use) -> Iterator[Component]:
        meshes = self._library.meshes_of(asset)
        if node.drawn:
            yield components.mesh_filter(meshes.drawn(node))
            yield components.mesh_renderer(self._materials.of(asset, node, use.mirror), use.shown)
        if use.blocks and node.blocks and (collider := meshes.collider(node)):
            yield components.mesh_collider(collider)

    def add_parts(self, root: GameObject, model: Asset, use: Use) -> Parts:
        children: dict[int | None, list[Node]] = {}
        for node in model.nodes:
            children.setdefault(node.parent, []).append(node)
        parts: Parts = {}
        waiting = children.get(None, [])
        for node in waiting:
            parts[node.entry] = (root if node.parent is None else parts[node.parent]).add(node.label, node.pose)
            self.add_mesh(parts[node.entry], model, node, use)
            waiting += children.get(node.entry, [])
        for node, volume in _volumes(model, use.damage):
            if box := transforms.local_box(node.primitives):
                parts[node.entry].add(name_of(volume)).components.append(components.trigger(box))
        return parts

    def add_clips(self, root: GameObject, model: Asset, parts: Parts, playing: Playing | None) -> None:
        """All of the model's, which must be at rest. One that starts in its middle is a clip of its own."""
        if not (model.animation and model.animation.clips and parts):
            return
        folder, motion = self._library.folder_of(model), cache(partial(Motion, model.animation, model.nodes))
        paths = {entry: part.path_from(root) for entry, part in parts.items()}
        wholes = [clip.whole() for clip in model.animation.clips]
        first, *others = (
            clips.add_clip(folder, _clip_name(one), partial(lambda one: motion().tracks(one), one), paths, one.loops)
            for one in (playing or wholes[0], *wholes)
        )
        root.components.append(components.animation(first, others, plays=playing is not None))


def name_of(volume: Volume) -> str:
    """Tags and layers belong to the user's project, so a trigger says what it is in its name."""
    return " ".join(str(word) for word in (volume.kind, volume.damage, volume.team) if word is not None)


def _volumes(model: Asset, damage: int) -> list[tuple[Node, Volume]]:
    """A prop hurts with the parts that its model marks for that, or else with all of them."""
    marked = [(node, node.volume) for node in model.nodes if node.volume]
    if not damage:
        return marked
    if any(volume.kind == "damage" for _, volume in marked):
        return [(node, replace(own, damage=damage) if own.kind == "damage" else own) for node, own in marked]
    return marked + [(node, Volume("damage", damage)) for node in model.nodes]


def _clip_name(playing: Playing) -> str:
    name = playing.clip.name
    if playing.frame != playing.clip.first_frame:
        name += f" from {playing.frame}"
    if playing.loops != playing.clip.loops:
        name += " loop" if playing.loops else " once"
    return name
