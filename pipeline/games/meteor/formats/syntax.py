"""This module splits the game's text formats into comments, braces, words and numbers, as people type them.

A comment runs to the end of its line. It begins at "//", or at a "#" or ";" that begins a word, but never within
quotes. So the "#" in Box#2 is part of the name. A number cannot hold a "#", so a comment may follow it without a space.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.io.text import code_page, decode, require_text
from pipeline.phrases import Phrase, phrase

if TYPE_CHECKING:
    from numpy.typing import NDArray

# This begins with a plain set of characters, for which the regex engine can scan quickly.
_QUOTE_OR_COMMENT = re.compile(
    r"""["\#;/] (?:
        (?<=") [^"\r\n]* "
        | (?:
            (?<=/) /
            | (?<="\#)
            | (?<=[\#;]) (?<![^\s{}].)
              (?<![\x80-\xff][{}\x85\xa0].)  # Before decoding, these bytes may end a Chinese character.
        ) [^\r\n]*
    )""",
    re.VERBOSE,
)
_REMARK = re.compile(r"(?<!1\.)#.*|;.*")
_WORD = re.compile(r'#.*|([{}]|"[^"]*"|[-\d.]++(?=#)|[^\s{}=,;"]+)')
_BRACE = re.compile(r'("[^"]*")|([{}])')
_NUMBER_SEPARATOR = re.compile(r"[\s,]+")
_IMAGE_LINE = re.compile(r'\s*(?!;|//|#\s)"?([^\s"].*?\.[A-Za-z]{3,4})"?(?:\s+(\d+))?\s*(?:(?:;|#|//).*)?')
_NOT_A_NUMBER = re.compile(r"-?1\.#[A-Za-z]+\d*|-?nan\(ind\)")


def without_comments(text: str) -> str:
    """Returns the text without its comments. Line numbers stay as they were."""
    return _QUOTE_OR_COMMENT.sub(lambda match: match[0] if match[0][0] == '"' else "", text)


def without_remark(values: str) -> str:
    """Removes a comment that directly follows some values. The values must hold no name, since a name may hold "#"."""
    return _REMARK.sub("", values) if "#" in values or ";" in values else values


def fighter_text(data: bytes, file: str, encoding: str | None) -> str:
    """Decodes a fighter's file. Comments are removed first, since they are Big5 even if a fan's names are not."""
    require_text(data, file)
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = without_comments(data.decode("latin-1")).encode("latin-1")
    return decode(data, file, encoding)


def words(text: str) -> Iterator[tuple[int, str]]:
    """Yields each word, brace and quoted text with its line. The signs "=", "," and ";" only separate words."""
    for line, row in enumerate(without_comments(text).split("\n"), 1):
        for word in _words_in(row):
            yield line, word


@lru_cache(maxsize=8192)  # A fighter's POS has 18,000 lines, most of them the same as others.
def _words_in(row: str) -> tuple[str, ...]:
    return tuple(filter(None, _WORD.findall(row)))


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Yields each line that says something, with its number. A brace is a statement of its own, wherever it stands."""
    for number, line in enumerate(without_comments(text).split("\n"), 1):
        line = line.strip()
        if len(line) > 1 and ("{" in line or "}" in line):
            spread = _BRACE.sub(lambda match: match[1] or f"\n{match[2]}\n", line)
            yield from ((number, part.strip()) for part in spread.split("\n") if part.strip())
        elif line:
            yield number, line


def image_line(line: str) -> tuple[str, str] | None:
    """Returns an image's name, which may hold spaces and "#", and the count that follows the name."""
    match = _IMAGE_LINE.fullmatch(line[:1000])
    return (match[1], match[2] or "1") if match else None


def numbers(words: str, count: int, what: Phrase, file: str, line: int) -> list[float]:
    words = without_remark(words)
    try:
        values = [
            float(word) for word in (_NUMBER_SEPARATOR.split(words.strip(" ,")) if "," in words else words.split())
        ]
    except ValueError:
        values = []
    if len(values) != count or not sum(map(abs, values)) <= limits.COORDINATE:
        wanted = phrase("{count} numbers", count=count) if count > 1 else phrase("a number")
        message = phrase(
            '{what} needs {wanted} within ±{limit:,.0f}, not "{word}".',
            what=what,
            wanted=wanted,
            limit=limits.COORDINATE,
            word=words.strip()[:60],
        )
        raise BuildError(message, file, line)
    return values


def whole(word: str, what: Phrase, file: str, line: int, limit: int = limits.OBJECTS) -> int:
    word = without_remark(word)
    if not (word.isascii() and word.isdigit() and len(word) < 20):
        raise BuildError(
            phrase('The number of {what} must be a whole number, not "{word}".', what=what, word=word[:60]), file, line
        )
    limits.require(int(word), limit, what, file, line)
    return int(word)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def table(
    pattern: re.Pattern[str], text: str, span: tuple[int, int], columns: Sequence[int], form: str, file: str
) -> "NDArray[Any]":
    """Returns `columns` of every line in `span` that the pattern's one group matches, parsed in one numpy call."""
    import numpy as np

    def parse(rows: list[str]) -> "NDArray[Any]":
        return np.loadtxt(rows, usecols=tuple(columns), ndmin=2, comments=None)

    rows = pattern.findall(text, *span)
    with suppress(ValueError):
        return parse(rows) if rows else np.empty((0, len(columns)))
    # Few files need this second try. Microsoft's printf spells NaN in its own ways.
    rows = [without_remark(_NOT_A_NUMBER.sub("nan", row)) for row in rows]
    with suppress(ValueError):
        return parse(rows)
    low, high = 0, len(rows)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            parse(rows[low:middle])
            low = middle
        except ValueError:
            high = middle
    bad = next(match for index, match in enumerate(pattern.finditer(text, *span)) if index == low)
    raise BuildError(
        phrase('Expected "{form}", not "{bad}".', form=form, bad=bad[1][:80]), file, line_at(text, bad.start(1))
    )


def written(values: Iterable[float], digits: int = 3) -> str:
    return " ".join(f"{round(float(value), digits) + 0.0:.{digits}f}" for value in values)


def encoded(lines: Iterable[str], encoding: str | None = None) -> bytes:
    """Returns a text file as the game's own are: in a code page, and with Windows' line ends."""
    return "".join(line + "\r\n" for line in lines).encode(code_page(encoding))
