"""Unity's curves. Their keys are cubic, and the scene's tracks are straight lines."""

from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from pipeline.export.unity import space, text
from pipeline.scene.animation import Track
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import ranges

_SIGNS = {"translation": space.VECTOR_SIGNS, "rotation": space.QUATERNION_SIGNS, "scale": (1, 1, 1)}
_VALUES = {1: text.NUMBER, 3: text.VECTOR, 4: text.QUATERNION}
_WIDEST_STEP = 0.15
"""Between two quaternions: about 17°. Unity blends their parts one by one, which is uneven over a wide turn."""
_SHORTEST_STEP = 0.03
"""In seconds. Nobody sees how even a turn is within one frame."""


class Curve(Struct):
    times: np.ndarray[Any, Any]
    values: np.ndarray[Any, Any]
    """(keys, width), in Unity's space."""
    steps: bool = False
    """Each value holds until the next key."""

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
        """With its first and last values held from 0 until then, so that all of a clip's curves loop together."""
        times = np.concatenate([[0], self.times, [seconds]])
        return Curve(times, np.concatenate([self.values[:1], self.values, self.values[-1:]]), self.steps)

    def written(self, indent: str) -> str:
        """To follow a key's colon."""
        numbers = msgspec.json.encode(self._keys().ravel().tolist())[1:-1].decode()  # Faster than % formats them.
        value, weight = (_VALUES[self.values.shape[1]].replace(text.NUMBER, number) for number in ("%s", "0"))
        key = f"""
- serializedVersion: 3
  time: %s
  value: {value}
  inSlope: {value}
  outSlope: {value}
  tangentMode: 0
  weightedMode: 0
  inWeight: {weight}
  outWeight: {weight}"""
        start, end = "\nserializedVersion: 2\nm_Curve:", "\nm_PreInfinity: 2\nm_PostInfinity: 2\nm_RotationOrder: 4"
        start, key, end = (part.replace("\n", f"\n{indent}") for part in (start, key, end))
        fields = tuple(numbers.replace("null", "Infinity").split(","))
        return start + key * (len(fields) // key.count("%s")) % fields + end

    def _keys(self) -> Array:
        """A row for each: its time, its value, and the slopes of the lines before and after it."""
        _, distinct = np.unique(self.times.round(6).astype(np.float32), return_index=True)
        times, values = self.times[distinct], self.values[distinct]
        slopes = np.diff(values, axis=0) / np.diff(times)[:, None]
        if self.steps:
            slopes[:] = np.inf
        level = np.zeros_like(values[:1], float)
        before, after = np.concatenate([level, slopes]), np.concatenate([slopes, level])
        needed: Array = np.logical_or(before.any(axis=1), after.any(axis=1))  # Not those in the middle of a pause.
        needed[[0, -1]] = True
        # Rounding hides the last bits, in which one system's sine differs from another's.
        rows: Array = np.column_stack([times, values, before, after])[needed].round(6) + 0.0
        return rows
