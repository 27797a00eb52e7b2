"""This module turns the scene's tracks, which are straight lines, into Unity's curves, whose keys are cubic."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from pipeline.export.unity import space, text
from pipeline.scene.animation import Track
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import ranges

_SIGNS = {
    "translation": np.array(space.VECTOR_SIGNS, float),
    "rotation": np.array(space.QUATERNION_SIGNS, float),
    "scale": np.ones(3),
}
_VALUES = {1: text.NUMBER, 3: text.VECTOR, 4: text.QUATERNION}
_WIDEST_STEP = 0.15
"""This distance between quaternions is about 17°.

Unity blends each part separately, which is uneven over a wide turn.
"""
_SHORTEST_STEP = 0.03
"""The step is in seconds. Nobody can see that a turn is uneven within one frame."""
_START, _END = "\nserializedVersion: 2\nm_Curve:", "\nm_PreInfinity: 2\nm_PostInfinity: 2\nm_RotationOrder: 4"
_KEY = """
- serializedVersion: 3
  time: %s
  value: {0}
  inSlope: {0}
  outSlope: {0}
  tangentMode: 0
  weightedMode: 0
  inWeight: {1}
  outWeight: {1}"""


class Curve(Struct):
    times: np.ndarray[Any, Any]
    values: np.ndarray[Any, Any]
    """The values have the shape (keys, width), and are in Unity's space."""
    steps: bool = False
    """If this is true, each value holds until the next key."""

    @classmethod
    def of_close_keys(cls, track: Track) -> "Curve":
        """Returns the curve of a track that never turns far from one key to the next."""
        return cls(track.times, track.values * _SIGNS[track.property])

    @classmethod
    def of_switch(cls, keys: dict[float, bool]) -> "Curve":
        times, values = np.array(sorted(keys.items()), float).T
        return cls(times, values[:, None], steps=True)

    @classmethod
    def of_track(cls, track: Track) -> "Curve":
        times, values = track.times.astype(float), track.values.astype(float)
        if track.property == "rotation":
            wanted = np.linalg.norm(np.diff(values, axis=0), axis=1) // _WIDEST_STEP + 1
            cuts = np.minimum(wanted, np.diff(times) // _SHORTEST_STEP).clip(min=1).astype(int)
            if (cuts > 1).any():
                places = np.repeat(np.arange(len(cuts)), cuts) + ranges(cuts * 0, cuts) / np.repeat(cuts, cuts)
                times = np.interp(np.append(places, len(cuts)), np.arange(len(times)), times)
                values = track.at(times)
        return cls(times, values * _SIGNS[track.property])

    def lasting(self, seconds: float) -> "Curve":
        """Returns the curve with its ends held to last from 0 to `seconds`, so that a clip's curves loop together."""
        times = np.concatenate([[0], self.times, [seconds]])
        return Curve(times, np.concatenate([self.values[:1], self.values, self.values[-1:]]), self.steps)

    def written(self, indent: str) -> str:
        return all_written([self], indent)[0]


def all_written(curves: Sequence[Curve], indent: str) -> list[str]:
    """Returns each curve's text, to follow a key's colon. The curves must have one width, for numpy to join them."""
    if not curves:
        return []
    rows, counts = _keys(curves)
    value, weight = (_VALUES[curves[0].values.shape[1]].replace(text.NUMBER, number) for number in ("%s", "0"))
    start, key, end = (part.replace("\n", f"\n{indent}") for part in (_START, _KEY.format(value, weight), _END))
    numbers = msgspec.json.encode(rows.ravel().tolist())[1:-1].decode()  # This is faster than formatting with %.
    template = "\0".join(start + key * count + end for count in counts)
    return (template % tuple(numbers.replace("null", "Infinity").split(","))).split("\0")


def _keys(curves: Sequence[Curve]) -> tuple[Array, list[int]]:
    """Returns a row for each key, and the number of keys in each curve. A row has a time, a value and two slopes."""
    owners = np.repeat(np.arange(len(curves)), [len(curve.times) for curve in curves])
    times, values = np.concatenate([it.times for it in curves]), np.concatenate([it.values for it in curves])
    is_new = np.append(True, (np.diff(times.round(6).astype(np.float32)) > 0) | (np.diff(owners) > 0))
    owners, times, values = owners[is_new], times[is_new], values[is_new]
    is_first, slopes = np.append(True, np.diff(owners) > 0), np.zeros((len(times) + 1, values.shape[1]))
    inner = np.flatnonzero(~is_first)
    slopes[inner] = (values[inner] - values[inner - 1]) / (times[inner] - times[inner - 1])[:, None]
    slopes[inner[np.array([curve.steps for curve in curves])[owners[inner]]]] = np.inf
    changes: Array = np.asarray(slopes.any(axis=1))
    needed = changes[:-1] | changes[1:] | is_first | np.append(is_first[1:], True)  # A pause needs no inner keys.
    # Rounding hides the last bits, in which one system's sine differs from another's.
    rows = np.column_stack([times.round(6), values.round(6), slopes[:-1].round(5), slopes[1:].round(5)])[needed] + 0.0
    return rows, np.bincount(owners[needed]).tolist()
