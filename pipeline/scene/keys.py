"""A track needs no key that lies on the line between two other keys. This module finds the keys to keep."""

import numpy as np

from pipeline.scene.arrays import Array

_WIDEST_TURN = 0.15
"""Quaternions this far apart differ by about 17°. Over a wider turn, engines interpolate differently."""


def needed_keys(times: Array, values: Array, tolerances: Array, are_rotations: bool) -> Array:
    """Returns which of the (tracks, frames, width) values to keep. A still track keeps only its first value.

    The span between two keys is halved until the line between them is near every frame in the span.
    """
    moves = np.linalg.norm(values - values[:, :1], axis=2).max(axis=1) > tolerances
    kept = np.zeros(values.shape[:2], bool)
    kept[:, 0], kept[:, -1] = True, moves
    tracks, frames = np.nonzero(moves[:, None] & ~kept)
    before, after = frames * 0, frames * 0 + len(times) - 1
    while len(frames):
        first, last = values[tracks, before], values[tracks, after]
        shares = (times[frames] - times[before]) / np.maximum(times[after] - times[before], 1e-9)
        lines, is_far = first + (last - first) * shares[:, None].astype(np.float32), np.zeros(len(frames), bool)
        if are_rotations:
            lines, is_far = lines / np.maximum(_lengths(lines), 1e-9)[:, None], _lengths(last - first) > _WIDEST_TURN
        is_far |= _lengths(lines - values[tracks, frames]) > tolerances[tracks]
        middles = (before + after) // 2
        kept[tracks[is_far], middles[is_far]] = True
        goes_on = kept[tracks, middles] & (frames != middles)
        before, after = np.where(frames > middles, middles, before), np.where(frames < middles, middles, after)
        tracks, frames, before, after = tracks[goes_on], frames[goes_on], before[goes_on], after[goes_on]
    return kept


def _lengths(vectors: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths
