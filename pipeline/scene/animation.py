"""Clips, and the tracks of keys that play them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node, Pose

Property = Literal["translation", "rotation", "scale"]
_STILL = 1e-5


class Window(Struct, frozen=True):
    """Some of a clip's frames. In seconds from the clip's start, it lasts until the frame after its last begins."""

    first_frame: int
    last_frame: int
    start: float
    end: float


class Clip(Struct, omit_defaults=True):
    name: str
    first_frame: int
    last_frame: int
    loops: bool
    times: list[float] = []
    """Of each frame, where they are not evenly spaced."""
    data: dict[str, Any] = {}
    """What the game says of it."""
    own_tracks: list["Track"] = []
    """In a shared clip: those that differ for this asset."""
    loop: Window | None = None
    """The frames that repeat for as long as the move goes on."""
    title: str = ""
    """The game's own name for the move."""
    action: str = ""
    """A plain English name, which no other clip of the asset has."""

    def whole(self) -> "Playing":
        return Playing(self, self.first_frame, self.loops)


class Animation(Struct):
    """Nodes' poses at every frame, and the clips cut from those frames."""

    fps: float
    entries: list[int]
    """The node of each column."""
    positions: np.ndarray[Any, Any]
    """(frames, nodes, 3) float32."""
    rotations: np.ndarray[Any, Any]
    """(frames, nodes, 4) float32."""
    clips: list[Clip]
    translated: list[int] = []
    """In a skeleton: the nodes whose positions count. The others only turn, so that it fits any body."""

    def posed(self, nodes: Iterable[Node], frame: int) -> list[Node]:
        """Returns the nodes as they stand at that frame."""
        keys = dict(zip(self.entries, zip(self.positions[frame], self.rotations[frame], strict=True), strict=True))
        return [_posed(node, *keys[node.entry]) if node.entry in keys else node for node in nodes]

    def moves_in(self, clip: Clip) -> bool:
        frames = slice(clip.first_frame, clip.last_frame + 1)
        return any(
            np.ptp(values[frames], axis=0).max(initial=0) > _STILL for values in (self.positions, self.rotations)
        )


def _posed(node: Node, position: Array, rotation: Array) -> Node:
    rest, turned = node.pose, rotation.tolist()
    turn = min(math.dist(turned, rest.rotation), math.dist(turned, [-part for part in rest.rotation]))
    if max(math.dist(position.tolist(), rest.position), turn) <= _STILL:
        return node
    return replace(node, pose=Pose(transforms.vector(position), transforms.quaternion(np.array(turned)), rest.scale))


class Playing(Struct):
    """A clip, from one of its frames on."""

    clip: Clip
    frame: int
    loops: bool

    @property
    def name(self) -> str:
        """The clip's name, with whatever makes this differ from the whole clip."""
        name = self.clip.name + f" from {self.frame}" * (self.frame != self.clip.first_frame)
        return name if self.loops == self.clip.loops else f"{name} {'loop' if self.loops else 'once'}"


class Track(Struct):
    """One property of one node. It changes evenly between the keys."""

    entry: int
    property: Property
    times: np.ndarray[Any, Any]
    values: np.ndarray[Any, Any]

    def at(self, times: Array) -> Array:
        """Its values at those times. Before its first key and after its last, it holds."""
        after = (
            np.searchsorted(self.times, times).clip(1, len(self.times) - 1)
            if len(self.times) > 1
            else 0 * times.astype(int)
        )
        before = np.maximum(after - 1, 0)
        spans = np.maximum(self.times[after] - self.times[before], 1e-9)
        shares = ((times - self.times[before]) / spans).clip(0, 1)[:, None]
        first, second = self.values[before].astype(float), self.values[after].astype(float)
        if self.property == "rotation":
            return transforms.slerp(first, second, shares)
        values: Array = first + (second - first) * shares
        return values


class Timeline(Struct):
    """An effect's motion. A node is scaled to nothing while it is not there."""

    duration: float
    tracks: list[Track]


class Motion:
    """What an animation does to some of its asset's nodes."""

    def __init__(self, animation: Animation, nodes: Sequence[Node]) -> None:
        columns = {entry: column for column, entry in enumerate(animation.entries)}
        nodes = [node for node in nodes if node.entry in columns]
        chosen = [columns[node.entry] for node in nodes]
        rest_positions = np.reshape([node.pose.position for node in nodes], (-1, 3))
        rest_rotations = np.reshape([node.pose.rotation for node in nodes], (-1, 4))
        properties: dict[Property, tuple[Array, Array]] = {
            "translation": (animation.positions[:, chosen], rest_positions),
            "rotation": (the_short_way(animation.rotations[:, chosen], rest_rotations), rest_rotations),
        }
        self._fps = animation.fps
        self._moving: list[tuple[int, Property, Array]] = []
        for name, (values, rest) in properties.items():
            # Whatever any clip moves, every clip sets, or a part would stay where the last clip left it.
            moved = np.abs(values - rest).max(axis=(0, 2)) > _STILL
            moved[:1] |= name == "translation"  # Engines have no empty clip.
            self._moving += [(nodes[n].entry, name, values[:, n]) for n in np.flatnonzero(moved)]

    def tracks(self, playing: Playing) -> list[Track]:
        """A loop that starts in the middle of its clip goes round to that frame again."""
        clip = playing.clip
        frames = np.arange(playing.frame, clip.last_frame + 1)
        if playing.loops:
            frames = np.append(frames, np.arange(clip.first_frame + 1, playing.frame + 1))
        # Keys of a still pose get a length, since engines divide by it.
        times = np.arange(max(len(frames), 2)) / self._fps
        tracks = []
        for entry, name, values in self._moving:
            keys = values[frames]
            if name == "rotation" and playing.frame > clip.first_frame:
                keys = the_short_way(keys[:, None], keys[:1])[:, 0]
            moves = np.abs(keys - keys[0]).max() > _STILL
            tracks.append(Track(entry, name, *((times, keys) if moves else (times[[0, -1]], keys[[0, 0]]))))
        return tracks


def the_short_way(rotations: Array, rests: Array) -> Array:
    """q and -q are one rotation. Each frame gets the sign nearer to the frame before, so none spins the long way."""
    before = np.concatenate([rests[None], rotations[:-1]])
    signs = np.where(np.einsum("fnq,fnq->fn", rotations, before) < 0, -1, 1).cumprod(axis=0)
    return transforms.unit(rotations * signs[..., None], (0, 0, 0, 1))
