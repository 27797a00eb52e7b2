"""An FMC file holds the pose of every DES entry at every frame."""

import re
from dataclasses import dataclass

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax
from pipeline.phrases import phrase
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import require_finite

_HEADER = re.compile(
    r"\s*sceneobjects\s+(\S+)\s+dumme?yobjects\s+([^\s#]+)(?:#.*)?\s+fps\s+(\S+)\s+frames\s+(\S+)",
    re.IGNORECASE,
)
_POSE_LINE = re.compile(r"[\n{][ \t]*([tT][ \t][^\n}]*)")


@dataclass
class Frames:
    mesh_count: int
    entry_count: int
    fps: float
    poses: Array
    """The poses are (frames, entries, 7): the position x, y, z, and then the rotation w, x, y, z."""


def read(text: str, file: str) -> Frames:
    text = syntax.without_comments(text)
    header = _HEADER.match(text)
    if not header:
        raise BuildError(phrase('An FMC begins with "SceneObjects n DummeyObjects m" and "FPS r Frames k".'), file, 1)
    line = syntax.line_at(text, header.end())
    meshes, dummies = (syntax.whole(word, phrase("objects"), file, line) for word in header.group(1, 2))
    (fps,) = syntax.numbers(header[3], 1, phrase("FPS"), file, line)
    frames, entries = syntax.whole(header[4], phrase("frames"), file, line), meshes + dummies
    limits.require(frames * entries, limits.ELEMENTS, phrase("poses"), file, line)
    if not 0.001 <= fps <= 1000 or not frames:
        raise BuildError(phrase("FPS must be from 0.001 to 1000, and Frames at least 1."), file, line)
    poses = syntax.table(_POSE_LINE, text, (header.end(), len(text)), (1, 2, 3, 5, 6, 7, 8), "t x y z q w x y z", file)
    if len(poses) != frames * entries:
        message = phrase(
            "{frames} frames of {entries} objects need {poses} poses, but it has {count}.",
            frames=frames,
            entries=entries,
            poses=frames * entries,
            count=len(poses),
        )
        raise BuildError(message, file, line)
    require_finite(poses, phrase("A pose"), file, line)
    return Frames(meshes, entries, fps, poses.reshape(frames, entries, 7))
