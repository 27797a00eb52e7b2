"""An AMB file holds a skeleton's pose at every frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pipeline import limits
from pipeline.findings import zeroed
from pipeline.io.stream import Stream
from pipeline.phrases import phrase
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import require_finite

MAGIC = b"BANIM"
DUMMY = np.dtype([("parent", "S5"), ("position", "<f4", 3), ("rotation", "<f4", 4)])


def frame_type(bones: int, dummies: int) -> np.dtype[Any]:
    """Returns the layout of a frame. Rotations are w, x, y, z. Only the first bone has a position."""
    fields = [("position", "<f4", 3), ("rotations", "<f4", (bones, 4)), ("dummies", DUMMY, (dummies,))]
    return np.dtype([("marker", "<i4"), ("number", "<i4"), *fields])


@dataclass
class Frames:
    bones: int
    dummies: int
    fps: int
    frames: Array


def read(data: bytes, file: str) -> Frames:
    stream = Stream(data, file)
    stream.expect(MAGIC, phrase("an AMB"))
    bones, dummies = stream.count(phrase("bones"), limits.JOINTS), stream.count(phrase("dummies"), limits.JOINTS)
    count, fps = stream.count(phrase("frames"), limits.ELEMENTS // max(bones + dummies, 1)), stream.i32()
    if not (bones and count and 1 <= fps <= 1000):
        raise stream.error(phrase("it has no bones, no frames or no rate. The file is damaged."))
    frames = stream.array(frame_type(bones, dummies), count)
    for values in (
        frames["position"],
        frames["rotations"],
        frames["dummies"]["position"],
        frames["dummies"]["rotation"],
    ):
        require_finite(values, phrase("A pose"), file)
    if not (is_posed := frames["rotations"].any(axis=(1, 2))).all():
        raise zeroed(phrase("Frame {frame}", frame=is_posed.argmin()), file)
    return Frames(bones, dummies, fps, frames)
