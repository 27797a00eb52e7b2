"""This module turns an AMB's frames into an animation."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor import axes
from pipeline.games.meteor.formats import amb, bnc
from pipeline.phrases import phrase
from pipeline.scene import transforms
from pipeline.scene.animation import Animation, Clip, Property, Track, the_short_way
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node

_INVERSE = np.array([-1, -1, -1, 1])
Parents = Sequence[int | None]


def animation_of(source: amb.Frames, scale: float) -> Animation:
    """Returns the animation as the file has it, the same for every fighter. Only the first bone has a position."""
    frames, count = source.frames, source.bones + source.dummies
    positions = np.zeros((len(frames), count, 3), np.float32)
    positions[:, 0], positions[:, source.bones :] = frames["position"], frames["dummies"]["position"]
    rotations = axes.rotations(np.concatenate([frames["rotations"], frames["dummies"]["rotation"]], axis=1))
    rotations = the_short_way(rotations, rotations[0]).astype(np.float32)
    translated = [0, *range(source.bones, count)]
    return Animation(
        source.fps, list(range(count)), axes.vectors(positions) * np.float32(scale), rotations, [], translated
    )


def require_no_cycle(parents: Parents, names: list[str], file: str) -> None:
    for start in range(len(parents)):
        index, steps = parents[start], 0
        while index is not None:
            index, steps = parents[index], steps + 1
            if steps > min(len(parents), limits.JOINT_DEPTH):
                fault = (
                    phrase("is its own ancestor")
                    if steps > len(parents)
                    else phrase("is past the limit of {limit} ancestors", limit=limits.JOINT_DEPTH)
                )
                raise BuildError(phrase('"{name}" {fault}. Correct its parent.', name=names[start], fault=fault), file)


class Reparented:
    """This class poses each dummy under its usual parent. An AMB may change the parent at any frame; glTF cannot."""

    def __init__(self, source: amb.Frames, skeleton: bnc.Skeleton, nodes: list[Node], file: str, scale: float) -> None:
        self._source, self._nodes = source, nodes
        self._usual = [node.parent for node in nodes]
        words, inverse = np.unique(source.frames["dummies"]["parent"], return_inverse=True)
        found = [
            skeleton.index_of(word.partition(b"\0")[0].decode("latin-1").strip(), file, None) for word in words.tolist()
        ]
        # -1 means no parent.
        parents = np.array([-1 if index is None else index for index in found], int)[inverse].reshape(
            len(source.frames), -1
        )
        self.differs = parents != [-1 if parent is None else parent for parent in self._usual[source.bones :]]
        """This (frames, dummies) array is true where a dummy's parent is not the usual one."""
        self.animation: Animation | None = None
        """In this animation, every dummy is posed under its usual parent. It is None if no parent ever changes."""
        changed = np.flatnonzero(self.differs.any(axis=1))
        if len(changed):
            self.animation = animation_of(source, scale)
            arrangements, which = np.unique(parents[changed], axis=0, return_inverse=True)
            limits.require(len(arrangements) * len(nodes), limits.OBJECTS, phrase("changes of parent"), file)
            for number, row in enumerate(arrangements.tolist()):
                now = [*self._usual[: source.bones], *(None if parent < 0 else parent for parent in row)]
                require_no_cycle(now, [node.name for node in nodes], file)
                self._repose(self.animation, changed[which.ravel() == number], now)
            rotations = self.animation.rotations[:, source.bones :]
            rotations[:] = the_short_way(rotations, rotations[0])

    def _repose(self, animation: Animation, frames: Array, parents: Parents) -> None:
        positions, rotations = animation.positions[frames].astype(float), animation.rotations[frames].astype(float)
        for bone in range(1, self._source.bones):
            positions[:, bone] = self._nodes[bone].pose.position

        @cache
        def world(index: int | None) -> tuple[Array, Array]:
            if index is None:
                return np.zeros((len(frames), 3)), np.tile([0.0, 0, 0, 1], (len(frames), 1))
            origin, turn = world(parents[index])
            return origin + transforms.turned(turn, positions[:, index]), transforms.composed(turn, rotations[:, index])

        for index, usual in enumerate(self._usual):
            if parents[index] != usual:
                (origin, turn), (own_origin, own_turn) = world(usual), world(index)
                animation.positions[frames, index] = transforms.turned(turn * _INVERSE, own_origin - origin)
                animation.rotations[frames, index] = transforms.composed(turn * _INVERSE, own_turn)

    def tracks(self, clip: Clip) -> list[Track]:
        """Returns the tracks of the dummies that leave their usual parent at some frame of the clip."""
        if self.animation is None:
            return []
        frames, times = slice(clip.first_frame, clip.last_frame + 1), np.array(clip.times, np.float32)
        columns: dict[Property, Array] = {"translation": self.animation.positions, "rotation": self.animation.rotations}
        return [
            Track(entry, name, times, values[frames, entry])
            for entry in (np.flatnonzero(self.differs[frames].any(axis=0)) + self._source.bones).tolist()
            for name, values in columns.items()
        ]
