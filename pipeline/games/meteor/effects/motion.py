"""This module turns elements' keys and anchors into a hierarchy of nodes with tracks."""

import math
from typing import Any, get_args

import msgspec
import numpy as np

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor import axes
from pipeline.games.meteor.formats import ef
from pipeline.phrases import phrase
from pipeline.scene import transforms
from pipeline.scene.animation import Property, Timeline, Track, the_short_way
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node, Pose

_SAMPLES_A_SECOND, _MOST_SAMPLES = 30, 20_000
_UNSEEN_SECONDS = 1 / 120
"""A gap shorter than this is ignored, or a loop would flicker. The editor leaves first keys a few ms from 0."""
_UPRIGHT = np.array([[0.70710678, 0, 0, 0.70710678]])
"""This rotation stands a billboard upright, for a program that does not turn it to the camera."""
_Tracks = dict[Property, Track]


def key_times(element: ef.Element) -> Array:
    """Returns the times of an element's keys, corrected so that none is negative and each is later than the last."""
    times = element.keys["time"].tolist()
    times[0] = max(times[0], 0.0)
    for index in range(1, len(times)):
        times[index] = max(times[index], _just_after(times[index - 1]))
    return np.array(times, np.float32)


def _just_after(time: float) -> float:
    return time + max(1e-4, time * 1e-6)


class Rig:
    """A rig has the nodes of an effect. Node n is element n, and any further nodes only carry other nodes."""

    def __init__(self, elements: list[ef.Element], file: str, scale: float) -> None:
        self._elements, self._file = elements, file
        self._by_name = {element.name: index for index, element in reversed(list(enumerate(elements))) if element.name}
        self._own = [_own_tracks(element, scale) for element in elements]
        self.duration = max((float(own["scale"].times[-1]) for own in self._own), default=0.0)
        self.nodes = [Node(element.name, index, "marker", Pose()) for index, element in enumerate(elements)]
        self._tracks: dict[int, _Tracks] = {}
        self._anchors: dict[int, tuple[int | None, int | None]] = {}
        self._carriers: dict[int, int] = {}
        self._samples = 0
        for index in range(len(elements)):
            self._resolve(index, [])
        for index in range(len(elements)):
            self._place(index)

    def carrier(self, name: str) -> tuple[int, ef.Element] | None:
        """Returns the entry of a node that has the named element's pose even while it is not drawn, and the element."""
        index = self._by_name.get(name)
        return None if index is None else (self._carrier(index), self._elements[index])

    def finish(self) -> Timeline:
        """Gives each node its pose at the start, and returns the tracks that change anything."""
        moving = []
        for node in self.nodes:
            tracks = self._tracks[node.entry]
            if node.primitives or node.places.model:
                tracks = self._as_drawn(self._elements[node.entry], tracks)
            node.pose = Pose(*(_first(tracks[name]) for name in get_args(Property)))
            changing = (track for track in tracks.values() if (track.values != track.values[0]).any())
            moving += [Track(node.entry, track.property, track.times, track.values) for track in changing]
        return Timeline(round(self.duration, 6), moving)

    def _resolve(self, index: int, followers: list[int]) -> None:
        """Finds an element's anchors. An anchor that leads back to its follower is ignored."""
        limits.require(len(followers), limits.ANCHOR_DEPTH, phrase("elements that follow each other"), self._file)
        if index not in self._anchors:
            named = (self._by_name.get(name) for name in (self._elements[index].at, self._elements[index].turn))
            at, turn = (None if anchor in (index, *followers) else anchor for anchor in named)
            for anchor in (at, turn):
                if anchor is not None:
                    self._resolve(anchor, [*followers, index])
            self._anchors[index] = at, turn

    def _place(self, index: int) -> None:
        if index in self._tracks:
            return
        (at, turn), own, node = self._anchors[index], self._own[index], self.nodes[index]
        if at == turn and (at is None or self._elements[index].relative):
            node.parent, self._tracks[index] = None if at is None else self._carrier(at), own
        elif turn is None:
            self._tracks[index] = own | {"translation": self._sampled_origin(index)}
        else:
            # The origin and the axes come from different elements. Real parent nodes keep any shear of the axes exact.
            node.parent = self._add(
                f"{node.name} origin", None, _AT_REST | {"translation": self._sampled_origin(index)}
            )
            for link in reversed(self._turns(turn)):
                tracks: _Tracks = self._own[link] | {"translation": _AT_REST["translation"]}
                node.parent = self._add(f"{node.name} axes", node.parent, tracks)
            self._tracks[index] = own | {"translation": _AT_REST["translation"]}

    def _carrier(self, index: int) -> int:
        self._place(index)
        if not is_drawn(self._elements[index]):
            return index
        if index not in self._carriers:
            node = self.nodes[index]
            self._carriers[index] = self._add(f"{node.name} anchor", node.parent, self._tracks[index])
        return self._carriers[index]

    def _add(self, name: str, parent: int | None, tracks: _Tracks) -> int:
        self._count(sum(len(track.times) for track in tracks.values()))
        self.nodes.append(Node(name, len(self.nodes), "marker", Pose(), parent))
        self._tracks[self.nodes[-1].entry] = tracks
        return self.nodes[-1].entry

    def _count(self, samples: int) -> None:
        self._samples += samples
        limits.require(self._samples, limits.ELEMENTS, phrase("poses"), self._file)

    def _turns(self, index: int | None) -> list[int]:
        """Returns the chain of an element, the element whose axes it follows, and so on."""
        return self._chain(index, 1)

    def _chain(self, index: int | None, which: int) -> list[int]:
        chain = []
        while index is not None:
            chain.append(index)
            index = self._anchors[index][which]
        limits.require(len(chain), limits.ANCHOR_DEPTH + 1, phrase("elements that follow each other"), self._file)
        return chain

    def _sampled_origin(self, index: int) -> Track:
        """Returns a track of an element's position in the effect's space.

        Keys are kept, so straight motion is exact.
        """
        links = self._chain(index, 0)
        turns = {link: self._turns(self._anchors[link][1]) if self._elements[link].relative else [] for link in links}
        keys = [self._own[other]["scale"].times for link in links for other in (link, *turns[link])]
        count = min(math.ceil(self.duration * _SAMPLES_A_SECOND), _MOST_SAMPLES) if any(turns.values()) else 0
        times = np.unique(np.concatenate([*keys, np.linspace(0, self.duration, count + 1)], dtype=np.float32))
        self._count(len(times) * len(keys))
        origin = np.zeros((len(times), 3))
        for link in links:
            offset = self._own[link]["translation"].at(times)
            for turn in turns[link]:
                offset = transforms.turned(
                    self._own[turn]["rotation"].at(times), self._own[turn]["scale"].at(times) * offset
                )
            origin += offset
        if not (np.abs(origin) <= limits.COORDINATE).all():
            raise BuildError(
                phrase(
                    '"{name}" is further away than {limit:,.0f}.',
                    name=self._elements[index].name,
                    limit=limits.COORDINATE,
                ),
                self._file,
            )
        return Track(index, "translation", times, (origin.round(6) + 0.0).astype(np.float32))

    def _as_drawn(self, element: ef.Element, tracks: _Tracks) -> _Tracks:
        """Returns a drawn element's tracks, which scale it to zero before its first key and after its last."""
        times, values = tracks["scale"].times.tolist(), tracks["scale"].values.tolist()
        if element.kind == "BILLBOARD":  # A billboard's height lies along its own Z, and follows the game's Z.
            values = [[x, x, y] for x, y, _ in values]
            tracks = tracks | {"rotation": Track(0, "rotation", _AT_REST["rotation"].times, _UPRIGHT)}
        if times[0] > _UNSEEN_SECONDS:
            times, values = [2 * times[0] - _just_after(times[0]), *times], [[0, 0, 0], *values]
        if _just_after(times[-1]) < self.duration - _UNSEEN_SECONDS:
            times, values = [*times, _just_after(times[-1])], [*values, [0, 0, 0]]
        return tracks | {"scale": Track(0, "scale", np.array(times, np.float32), np.array(values, np.float32))}


def is_drawn(element: ef.Element) -> bool:
    return not element.hidden and (element.kind in ef.SIZES or element.kind == "MODEL")


def _own_tracks(element: ef.Element, scale: float) -> _Tracks:
    keys, times = element.keys, key_times(element)
    rotations = axes.rotations(keys["rotation"][:, [3, 0, 1, 2]])
    values: dict[Property, Array] = {
        "translation": axes.vectors(keys["position"]) * np.float32(scale),
        "rotation": the_short_way(rotations[:, None], rotations[:1])[:, 0].astype(np.float32),
        "scale": keys["scale"][:, [0, 2, 1]],
    }
    return {name: Track(0, name, times, rows) for name, rows in values.items()}


def _first(track: Track) -> Any:
    return tuple(round(value, 7) + 0.0 for value in track.values[0].tolist())


_AT_REST: _Tracks = {
    name: Track(0, name, np.zeros(1, np.float32), np.array([values], np.float32))
    for name, values in zip(get_args(Property), msgspec.structs.astuple(Pose()), strict=True)
}
