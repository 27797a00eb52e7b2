"""An animation holds poses at every frame. Clips are cut from those frames, and are played as tracks of keys."""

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
    """A window is a range of a clip's frames.

    `start` and `end` are in seconds from the clip's start. `end` is when the frame after `last_frame` begins.
    """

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
    """This list has the time of each frame, if the frames are not evenly spaced."""
    data: dict[str, Any] = {}
    """The data is what the game's files say about the clip."""
    own_tracks: list["Track"] = []
    """In a shared clip, these tracks replace the shared ones for this asset."""
    loop: Window | None = None
    """These frames repeat for as long as the move goes on."""
    title: str = ""
    """The title is the game's own name for the move."""
    action: str = ""
    """The action is a plain English name, which no other clip of the asset has."""

    def whole(self) -> "Playing":
        return Playing(self, self.first_frame, self.loops)


class Animation(Struct):
    """An animation holds the nodes' poses at every frame, and the clips that are cut from those frames."""

    fps: float
    entries: list[int]
    """Each entry names the node of one column in `positions` and `rotations`."""
    positions: np.ndarray[Any, Any]
    """The positions are (frames, nodes, 3) float32."""
    rotations: np.ndarray[Any, Any]
    """The rotations are (frames, nodes, 4) float32."""
    clips: list[Clip]
    translated: list[int] = []
    """In a skeleton, only these nodes change position. The others only turn, so that the animation fits any body."""

    def posed(self, nodes: Iterable[Node], frame: int) -> list[Node]:
        """Returns the nodes with the poses that they have at `frame`."""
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
    """A `Playing` is a clip that is played from one of its frames."""

    clip: Clip
    frame: int
    loops: bool

    @property
    def name(self) -> str:
        """Returns the clip's name, followed by the start frame and the looping if they differ from the clip's own."""
        name = self.clip.name + f" from {self.frame}" * (self.frame != self.clip.first_frame)
        return name if self.loops == self.clip.loops else f"{name} {'loop' if self.loops else 'once'}"


class Track(Struct):
    """A track animates one property of one node. The value changes evenly between the keys."""

    entry: int
    property: Property
    times: np.ndarray[Any, Any]
    values: np.ndarray[Any, Any]

    def at(self, times: Array) -> Array:
        """Returns the track's values at `times`. The value is constant before the first key and after the last."""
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
    """A timeline is an effect's motion. A node is scaled to zero while it is absent."""

    duration: float
    tracks: list[Track]


class Motion:
    """A motion is the part of an animation that moves the given nodes."""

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
            # Every clip sets whatever any clip moves. Otherwise a part would stay where the last clip left it.
            moved = np.abs(values - rest).max(axis=(0, 2)) > _STILL
            moved[:1] |= name == "translation"  # Engines do not allow an empty clip.
            self._moving += [(nodes[n].entry, name, values[:, n]) for n in np.flatnonzero(moved)]

    def tracks(self, playing: Playing) -> list[Track]:
        """Returns a clip's tracks. A loop that starts in the middle of its clip goes round to that frame again."""
        clip = playing.clip
        frames = np.arange(playing.frame, clip.last_frame + 1)
        if playing.loops:
            frames = np.append(frames, np.arange(clip.first_frame + 1, playing.frame + 1))
        # A still pose gets two keys, since engines divide by a clip's length.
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
    """Returns the rotations with signs that make each frame turn the short way from the frame before.

    The quaternions q and -q are the same rotation, so each frame gets the sign that is nearer to the frame before.
    """
    before = np.concatenate([rests[None], rotations[:-1]])
    signs = np.where(np.einsum("fnq,fnq->fn", rotations, before) < 0, -1, 1).cumprod(axis=0)
    return transforms.unit(rotations * signs[..., None], (0, 0, 0, 1))
