"""A model's POS file lists the clips that are cut from an FMC's frames."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline import limits
from pipeline.findings import BuildError, Finding
from pipeline.games.meteor.formats import syntax
from pipeline.phrases import phrase

# Ctrl-Z and NUL are allowed, since old programs end a text with them.
_CONTROL = re.compile(r"[\x01-\x19\x1b-\x1f]")


@dataclass
class Span:
    line: int
    start: int = 0
    end: int | None = None
    """The end frame is included in the clip. None means a still pose."""


def read(text: str, file: str, findings: list[Finding]) -> list[Span]:
    """Returns the clips, and adds a warning to `findings` for each clip that a typing mistake has changed."""
    clips: list[tuple[int, list[tuple[int, str]]]] = []
    for line, word in syntax.words(text.lower().replace(":", " ")):
        if _CONTROL.search(word):
            raise BuildError(phrase("This line is not text. The file is damaged. Copy it again."), file, line)
        if word.rstrip("0123456789") == "pose":
            clips.append((line, []))
            limits.require(len(clips), limits.OBJECTS, phrase("clips"), file, line)
        elif clips and word not in ("{", "}"):
            clips[-1][1].append((line, word))
    if not clips and (first := next(syntax.words(text), None)):
        message = phrase(
            'It lists no clip, so it is damaged or is not a POS. Write clips as "pose {{ start 0 end 60 }}".'
        )
        raise BuildError(message, file, first[0])
    return [_read_clip(line, iter(words), file, findings) for line, words in clips]


def _read_clip(first_line: int, words: Iterator[tuple[int, str]], file: str, findings: list[Finding]) -> Span:
    frames: dict[str, int] = {}
    others: list[tuple[int, str]] = []
    for line, word in words:
        if word in frames:
            raise BuildError(
                phrase('This clip has a "{word}" already. Begin the next one with "pose".', word=word), file, line
            )
        if word in ("start", "end"):
            frames[word] = syntax.whole(
                next(words, (line, ""))[1], phrase('frames after "{word}"', word=word), file, line
            )
        else:
            others.append((line, word))
    span = Span(first_line, frames.get("start", 0), frames.get("end"))
    unknown = [(line, word) for line, word in others if not word.isdecimal()]
    # The game's own sn03Door.pos has "start 0 edn 0". That mistake changes nothing, since the frame is the default.
    is_harmless = [word for _, word in others[1:]] == [str(span.start)]
    if unknown and len(frames) < 2 and not is_harmless:
        (line, word), lacking = unknown[0], "end" if "start" in frames else "start"
        message = phrase(
            'This clip has no "{lacking}", and the game does not know "{word}".', lacking=lacking, word=word[:40]
        )
        consequence = (
            phrase("The clip is one frame long.") if lacking == "end" else phrase("The clip begins at frame 0.")
        )
        remedy = phrase('Write "{lacking}", a space and the number of the frame.', lacking=lacking)
        findings.append(Finding("warning", "pose-mistake", file, line, message, consequence, remedy))
    return span
