"""POS: the clips cut from an FMC's frames."""

from dataclasses import dataclass

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax


@dataclass
class Span:
    line: int
    start: int = 0
    end: int | None = None
    """Inclusive. None is a still pose."""


def read(text: str, file: str) -> list[Span]:
    spans: list[Span] = []
    given: set[str] = set()
    words = syntax.words(text.lower().replace(":", " "))
    for line, word in words:
        if word.rstrip("0123456789") == "pose":
            given.clear()
            spans.append(Span(line))
            limits.require(len(spans), limits.OBJECTS, "clips", file, line)
        elif spans and word in ("start", "end"):
            if word in given:
                raise BuildError(f'This clip has a "{word}" already. Begin the next one with "pose".', file, line)
            given.add(word)
            frame = syntax.whole(next(words, (line, ""))[1], f'frames after "{word}"', file, line)
            setattr(spans[-1], word, frame)
    return spans
