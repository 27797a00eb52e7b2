"""The finished scene is one tree of instances, in which every rule about a level has been applied.

A writer walks this tree and translates it. `compose` makes it, and the functions in `passes/` change it.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pipeline.scene import hierarchy, transforms
from pipeline.scene.animation import Clip, Playing
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset
from pipeline.scene.materials import Sun
from pipeline.scene.nodes import Box, Look, Node, Pose, Primitive, Vector, Volume
from pipeline.scene.options import Mirror
from pipeline.scene.physics import Solid
from pipeline.scene.pieces import UNMOVED, Piece, positions_of
from pipeline.scene.sounds import Speaker
from pipeline.scene.start import Breaking, PropState, Weather
from pipeline.scene.textures import Surface

Modes = tuple[str, ...] | None
"""These are the modes that something is in. None means every mode."""
Group = int | Modes
"""A group is what a game switches on and off together: the objects of the sector with this number, or of some modes."""


class Mesh(Struct, eq=False):
    asset: Asset
    """This asset has the mesh's geometry and surfaces."""
    primitives: list[Primitive]
    look: Look
    mirror: Mirror | None = None
    shown: bool = True
    """A mesh that is not shown is there for a game to switch on."""

    def surface_of(self, primitive: Primitive) -> Surface:
        return self.asset.surfaces[self.look.surface_key(primitive)]

    def reach(self, primitive: Primitive) -> Box:
        """Returns a box around every place where a shader may put the vertices.

        Engines skip a box that is out of sight.
        """
        (x0, y0, z0), (x1, y1, z1), look = primitive.low, primitive.high, self.look
        if look.wave:
            x, y, z = map(abs, look.wave.amplitude)
            x0, y0, z0, x1, y1, z1 = x0 - x, y0 - y, z0 - z, x1 + x, y1 + y, z1 + z
        if not (look.follows_camera or look.billboard):
            return (x0, y0, z0), (x1, y1, z1)
        radius = math.hypot(max(-x0, x1), max(-y0, y1), max(-z0, z1))
        if look.follows_camera:  # The camera may be anywhere in the stage.
            radius += 2 * max((math.hypot(*node.pose.position) for node in self.asset.nodes), default=0)
        return (-radius, -radius, -radius), (radius, radius, radius)


class Collider(Struct, eq=False):
    """A collider's faces are in the instance's space. Each face blocks from both sides, whether it is drawn or not."""

    asset: Asset
    pieces: list[Piece]
    name: str
    """The same faces of an asset have the same name in every level."""
    floor: Solid | None = None

    @property
    def stops_player(self) -> bool:
        return self.floor is None or self.floor.stops_player


class Trigger(Struct, frozen=True):
    kind: Literal["volume", "pickup", "reach"]
    """A reach is the part of a weapon that hits."""
    box: Box | None
    """The box is in the instance's space. An object without any extent has none."""
    volume: Volume | None = None
    modes: Modes = None


class Instance(Struct, eq=False):
    node: Node
    """The node has its pose at the start. Its rules say whether it is hidden then, and whether it blocks."""
    mesh: Mesh | None = None
    collider: Collider | None = None
    triggers: tuple[Trigger, ...] = ()
    model: "Copy | None" = None
    """The model is there even in a prop that is inactive at first, so that a game can switch that prop on."""
    effect: "Copy | None" = None
    """The effect loops, and plays even while the prop is inactive."""
    speaker: Speaker | None = None
    """A sound whose file is missing has no speaker."""
    state: PropState | None = None
    ground: Vector | None = None
    """A spawn stands on this point. None means that there is no floor below the spawn."""
    modes: Modes = None
    """A prop whose start differs by mode has an instance for each start, and a spawn has one for each ground.

    The instance of the mode that is on comes first.
    """
    is_removed: bool = False
    """The user's settings take the instance out of the level, and only its data is left."""
    is_waiting: bool = False
    """The instance's effect, force or body is off until a sensor of its model switches it on."""

    @property
    def is_active(self) -> bool:
        return self.state is None or self.state.active

    @property
    def is_undrawn(self) -> bool:
        """Returns whether the instance is a mesh of which nothing is drawn. A placement is there even when unseen."""
        return self.node.role == "static" and not self.mesh

    @property
    def group(self) -> Group:
        """Returns the group with which a placement is switched on and off. A sector counts before any modes."""
        return self.node.rules.sector if self.node.rules.is_switched and self.node.rules.sector else self.modes

    @property
    def breaks(self) -> Breaking | None:
        return self.state.breaks if self.state else None

    @property
    def break_clip(self) -> str | None:
        number = self.breaks.break_clip if self.breaks else None
        return self.model.asset.clips[number].name if self.model and number is not None else None

    def lifted(self, matrix: Array) -> Array:
        """Returns the matrix of the instance's model at time 0, from the instance's own matrix in the level.

        A pickup's model is lifted straight up, in metres. Its effect and its trigger stay at its place.
        """
        lifted = matrix.copy()
        lifted[1, 3] += self.state.pickup.lift if self.state and self.state.pickup else 0
        return lifted

    @property
    def box(self) -> Box | None:
        """Returns the extent of the placed model, or else of the node's own faces, in the instance's space."""
        return self.model.box if self.model else transforms.local_box(self.node.primitives)

    @property
    def volumes(self) -> list[Trigger]:
        """Returns the instance's volumes at the start. All the parts with which a prop hurts count as one volume."""
        own = [trigger for trigger in self.triggers if trigger.volume]
        if self.state and self.state.damage:
            own.append(Trigger("volume", self.box, Volume("damage", self.state.damage)))
        return own if self.is_active else []


class Copy(Struct, eq=False, dict=True):
    """A copy is the instances of one placed asset. Props that start in the same way share a copy."""

    asset: Asset
    instances: list[Instance]
    """The instances are in the asset's order, and each node names its parent."""
    playing: Playing | None = None
    """This clip moves the copy from the start."""
    first_clip: Clip | None = None
    """The copy starts with this clip, even if the clip moves nothing."""

    @property
    def period(self) -> float:
        """Returns the number of seconds after which an effect repeats."""
        return self.asset.timeline.duration if self.asset.timeline else 0

    @property
    def colliders_move(self) -> bool:
        return self.playing is not None

    @cached_property
    def nodes(self) -> list[Node]:
        return list({instance.node.entry: instance.node for instance in self.instances}.values())

    @cached_property
    def matrices(self) -> dict[int, Array]:
        """Returns the matrix from each instance's space to the copy's, by entry."""
        return hierarchy.matrices(self.nodes)

    @cached_property
    def box(self) -> Box | None:
        own = [Piece(node.primitives, self.matrices[node.entry]) for node in self.nodes if node.entry >= 0]
        return transforms.box_of(positions_of(self.asset.geometry, own)[0])

    @property
    def merged_asset(self) -> Asset | None:
        return next((it.mesh.asset for it in self.instances if it.mesh and it.node.entry < 0), None)

    def shown_in(self, clip: Clip) -> dict[int, bool]:
        """Returns whether a clip shows each mesh that merging affects, by entry.

        Only the first clip shows merged meshes.
        """
        merged = [it for it in self.instances if it.node.entry < 0]
        parts = [it for it in self.instances if it.mesh and not it.mesh.shown]
        is_first = self.first_clip is not None and clip.name == self.first_clip.name
        return {it.node.entry: (it.node.entry < 0) == is_first for it in merged + parts if merged and parts}

    def pose_of(self, instance: Instance) -> Pose:
        """Returns an instance's pose in the copy's space, for a writer that keeps no parents."""
        node = instance.node
        return node.pose if node.parent is None else transforms.nearest_pose(self.matrices[node.entry])

    def ground_in_own_space(self, spawn: Instance) -> Vector:
        to_spawn = np.linalg.pinv(self.matrices[spawn.node.entry])
        return transforms.vector(transforms.apply(to_spawn, np.array(spawn.ground)).round(5))

    def up_in_own_space(self, pickup: Instance) -> Array:
        """Returns the vector that lifts a pickup's model by one metre, however the pickup is turned or scaled."""
        return np.linalg.pinv(self.matrices[pickup.node.entry][:3, :3])[:, 1].round(7) + 0.0

    def parents_first(self) -> list[Instance]:
        order = {node.entry: place for place, node in enumerate(hierarchy.parents_first(self.nodes))}
        return sorted(self.instances, key=lambda instance: order[instance.node.entry])

    def keeping(self, instances: list[Instance]) -> "Copy":
        """Returns a copy with only the given instances. Their ancestors stay too, as empty instances."""
        kept = {instance.node.entry: instance for instance in instances}
        entries = hierarchy.with_ancestors(self.nodes, kept)
        return replace(self, instances=[kept.get(n.entry) or Instance(n) for n in self.nodes if n.entry in entries])

    def walk(self, outer: Array = UNMOVED) -> Iterator[tuple[Instance, Array]]:
        """Yields every instance with its matrix, including the instances of placed models and effects."""
        for instance in self.instances:
            yield instance, (matrix := outer @ self.matrices[instance.node.entry])
            for inner in filter(None, (instance.model, instance.effect)):
                yield from inner.walk(matrix)

    def blocking_triangles(self, outer: Array = UNMOVED) -> Array:
        """Returns the (n, 3, 3) corners of all the colliders' faces."""
        found = [np.zeros((0, 3, 3), np.float32)]
        by_asset: dict[str, tuple[Asset, list[Piece]]] = {}
        for instance, matrix in self.walk(outer):
            if (collider := instance.collider) and collider.stops_player:
                pieces = by_asset.setdefault(collider.asset.key, (collider.asset, []))[1]
                pieces += (piece.moved(matrix) for piece in collider.pieces)
        for asset, pieces in by_asset.values():
            positions, triangles, _ = positions_of(asset.geometry, pieces)
            found.append(positions[triangles])
        return np.concatenate(found)


class Scene(Struct, eq=False, dict=True):
    root: Copy
    """The root is a level's stage, or a model, an effect or a fighter on its own."""
    mode: str | None = None
    """This mode is on at first."""
    modes: tuple[str, ...] = ()
    sun: Sun | None = None
    weather: Weather | None = None
    bounds: Box | None = None
    snow: Copy | None = None
    """The snow is the weather as an effect. An engine should keep this effect at the camera."""
    spare_effects: list[Copy] = []
    """A game plays these effects when a prop is hit or breaks."""
    players: list[Copy] = []
    """The player can be any of these models. They are not placed."""
    shadow_strength: float = 1.0
    """Every shadow's surface in the tree has this strength."""
    eye_height: float = 0.0
    floats: bool = False
    """The level floats in its sky, and has no distant scenery."""

    @property
    def snow_pose(self) -> Pose:
        """Returns where the snow falls until a game moves it to the camera. That is at the first spawn."""
        spawns = (Pose(self.root.pose_of(it).position) for it in self.root.instances if it.node.role == "spawn")
        return next(spawns, Pose())

    def with_instances(self, instances: list[Instance]) -> "Scene":
        return replace(self, root=replace(self.root, instances=instances))

    def naming(self, node: Node) -> dict[str, str]:
        """Returns a root node's name, and the label that settings know it by if that name is not unique."""
        label = f"{node.label}#1" if f"{node.label}#2" in self._labels else node.label or node.name
        return {"name": node.name} | ({"label": label} if label != node.name else {})

    @cached_property
    def _labels(self) -> set[str]:
        return {node.label for node in self.root.asset.nodes}
