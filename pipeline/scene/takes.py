"""A take is a fighter's clip as an engine plays it. It has a plain name and few keys, and loops where it should."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from xxhash import xxh32

from pipeline.scene import hierarchy
from pipeline.scene.animation import Animation, Clip, Property, Track, the_short_way
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset
from pipeline.scene.keys import needed_keys
from pipeline.scene.nodes import Node

_TOLERANCES: dict[Property, float] = {"translation": 0.001, "rotation": np.radians(0.1) / 2}
"""Tolerances are in metres, and in a quaternion's components.

A joint that carries other joints gets a smaller tolerance, since errors add up along a limb.
"""


class Take(Struct):
    name: str
    clip: Clip
    animation: Animation
    steps: np.ndarray[Any, Any]
    """Each step is the frame of one key, counted from the clip's first frame."""
    times: np.ndarray[Any, Any]
    loops: bool
    shares: dict[int, float]
    """Each joint's entry maps to its share of the tolerances."""
    shared_as: str | None = None
    """Every fighter whose take has the same keys gets the same name here. None means that the keys are not shared."""

    def tracks(self) -> list[Track]:
        """Returns a track for all that any take moves, so that no joint stays where the previous take left it."""
        animation, frames = self.animation, self.clip.first_frame + self.steps
        columns = {entry: column for column, entry in enumerate(animation.entries)}
        rotations = animation.rotations[frames]
        positions = animation.positions[frames][:, [columns[entry] for entry in animation.translated]]
        for own in self.clip.own_tracks:
            if own.property == "rotation":
                rotations[:, columns[own.entry]] = own.values[self.steps]
            else:
                positions[:, animation.translated.index(own.entry)] = own.values[self.steps]
        return [
            *self._with_few_keys("rotation", animation.entries, the_short_way(rotations, rotations[0])),
            *self._with_few_keys("translation", animation.translated, positions),
        ]

    def _with_few_keys(self, name: Property, entries: list[int], values: Array) -> Iterator[Track]:
        values, tolerances = (
            values.transpose(1, 0, 2),
            np.array([self.shares[it] for it in entries]) * _TOLERANCES[name],
        )
        kept = needed_keys(self.times, values, tolerances, are_rotations=name == "rotation")
        kept[0, -1] = True  # An engine takes a clip's length from its last key.
        return (
            Track(entry, name, self.times[chosen], own[chosen])
            for entry, own, chosen in zip(entries, values, kept, strict=True)
        )

    @property
    def length(self) -> float:
        return round(float(self.times[-1]), 6)

    def time_of(self, seconds: float) -> float:
        """Returns the time in the take that is nearest to a time in its clip."""
        return round(min(max(seconds - self.clip.times[self.steps[0]], 0), self.length), 6)


def takes_of(fighter: Asset, shared: Animation | None) -> list[Take]:
    """Returns a fighter's takes.

    A clip with a loop range gives a take that loops over that range. If the clip has more frames, the take NAME-whole
    plays all of them once.
    """
    assert fighter.skin
    shares, own = _shares(fighter.nodes), fighter.animation
    takes = [take for clip in own.clips for take in _takes(clip, own, shares)] if own else []
    skeleton = msgspec.msgpack.encode([(node.label, node.parent) for node in fighter.nodes[: len(fighter.skin.joints)]])
    for take in (take for clip in fighter.skin.borrowed if shared for take in _takes(clip, shared, shares)):
        if not take.clip.own_tracks:
            keys = (take.clip.first_frame + take.steps).astype("<i4").tobytes() + take.times.astype("<f4").tobytes()
            take.shared_as = f"{take.name} {xxh32(skeleton + keys + bytes(take.loops)).hexdigest()}"
        takes.append(take)
    return sorted(takes, key=lambda take: (take.name != "idle", take.name))


def _takes(clip: Clip, animation: Animation, shares: dict[int, float]) -> Iterator[Take]:
    name, steps, times = clip.action or clip.name, np.arange(len(clip.times)), np.array(clip.times)
    if (loop := clip.loop) and (clip.loops or loop.last_frame > loop.first_frame):
        inside = steps[loop.first_frame - clip.first_frame : loop.last_frame - clip.first_frame + 1]
        yield Take(
            name,
            clip,
            animation,
            np.append(inside, inside[0]),
            np.append(times[inside], loop.end) - loop.start,
            True,
            shares,
        )
        name += "-whole"
    if len(steps) == 1:  # Engines divide by a clip's length.
        steps, times = np.array([0, 0]), np.array([0, 1 / animation.fps])
    if not clip.loops:
        yield Take(name, clip, animation, steps, times, False, shares)


def _shares(nodes: list[Node]) -> dict[int, float]:
    """Returns each joint's share of the tolerances. Only parents count, so fighters of any shape can share keys."""
    carried = dict.fromkeys((node.entry for node in nodes), 0)
    for node in reversed(hierarchy.parents_first(nodes)):
        if node.parent is not None:
            carried[node.parent] = max(carried[node.parent], carried[node.entry] + 1)
    return {entry: 1 / max(length / 2, 1) for entry, length in carried.items()}
