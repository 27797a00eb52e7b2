"""IFL: a flip-book, as one image name per frame."""

import re

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax
from pipeline.names import base_name

FPS = 30
# 3ds Max writes "name count" for a held frame.
_FRAME = re.compile(r'"?(.*?\.[A-Za-z]{3,4})"?(?:\s+(\d+))?\s*(?:(?:;|#|//).*)?')
_COMMENT = re.compile(r";|//|#(?!\d)")


def read(text: str, file: str) -> list[str]:
    frames: list[str] = []
    for line, statement in enumerate(map(str.strip, text.split("\n")), 1):
        if not statement or _COMMENT.match(statement):
            continue
        frame = _FRAME.fullmatch(statement[:1000])
        if not frame:
            raise BuildError(f'Expected the name of an image, not "{statement[:60]}".', file, line)
        count = syntax.whole(frame[2] or "1", "frames", file, line, limits.FRAMES)
        frames += [base_name(frame[1])] * count
        limits.require(len(frames), limits.FRAMES, "frames", file, line)
    if not frames:
        raise BuildError("It lists no image. Write one name per line.", file, 1)
    return frames
