"""An IFL file is a flip-book. It lists one image name for each frame."""

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax
from pipeline.names import base_name
from pipeline.phrases import phrase

FPS = 30


def read(text: str, file: str) -> list[str]:
    frames: list[str] = []
    for line, statement in enumerate(map(str.strip, text.split("\n")), 1):
        frame = syntax.image_line(statement)
        if frame:  # 3ds Max writes "name count" for a held frame.
            frames += [base_name(frame[0])] * syntax.whole(frame[1], phrase("frames"), file, line, limits.FRAMES)
        elif syntax.without_comments(statement):
            raise BuildError(
                phrase('Expected the name of an image, not "{statement}".', statement=statement[:60]), file, line
            )
        limits.require(len(frames), limits.FRAMES, phrase("frames"), file, line)
    if not frames:
        raise BuildError(phrase("It lists no image. Write one name per line."), file, 1)
    return frames


def write(frames: list[str], encoding: str | None = None) -> bytes:
    return syntax.encoded(frames, encoding)
