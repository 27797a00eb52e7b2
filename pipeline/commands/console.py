"""This module prints messages and tables in the terminal's language."""

import errno
import io
import locale
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import ParamSpec, TextIO

from pipeline.findings import Finding, said_once
from pipeline.phrases import Language, Phrase, phrase

# A name in a game's file must not be able to control the terminal, or to make an XML file invalid.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")

P = ParamSpec("P")
_SYSTEM_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_chosen_language: Language | None = None


def choose_language(language: Language | None) -> None:
    """Sets the terminal's language. With None, the system's language is used."""
    global _chosen_language
    _chosen_language = language


def shown(text: str | Phrase) -> str:
    """Returns a text in the terminal's language. Windows has none of gettext's variables, but names its locale."""
    if isinstance(text, str):
        return text
    system = next(filter(None, map(os.environ.get, _SYSTEM_VARIABLES)), None) or locale.setlocale(locale.LC_CTYPE)
    return text.in_language(_chosen_language or ("zh" if system.lower().startswith(("zh", "chinese")) else "en"))


def prepare() -> None:
    """Makes a console that cannot show Chinese print escapes instead of crashing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def guarded(execute: Callable[P, int]) -> Callable[P, int]:
    """Prepares the console, and ends a command quietly if its pipe closes, as in `doit levels | head`."""

    def guarded_execute(*arguments: P.args, **named: P.kwargs) -> int:
        prepare()
        try:
            return execute(*arguments, **named)
        except BrokenPipeError:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            return 1

    return guarded_execute


def plain(text: str) -> str:
    return _CONTROLS.sub("?", text)


def say(text: str | Phrase = "") -> None:
    _write(sys.stdout, text)


def complain(text: Phrase) -> None:
    _write(sys.stderr, text)


def _write(stream: TextIO, text: str | Phrase) -> None:
    try:
        stream.write(plain(shown(text)) + "\n")
        stream.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # That is how Windows reports a closed pipe.
            raise BrokenPipeError from None
        raise


def worded(finding: Finding) -> Phrase:
    if finding.severity == "error":
        return as_error(finding.words)
    return phrase("warning: {words} [{label}]", words=finding.words, label=finding.label)


def as_error(words: Phrase) -> Phrase:
    return phrase("error: {words}", words=words)


def show(findings: Iterable[Finding]) -> None:
    for finding in reversed(said_once(findings)):  # Errors come last, where the user looks first.
        complain(worded(finding))


def table(rows: Sequence[Sequence[str | Phrase]]) -> None:
    for line in aligned(rows):
        say(line)


def aligned(rows: Sequence[Sequence[str | Phrase]]) -> list[str]:
    def width(cell: str) -> int:
        return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in cell)

    cells = [list(map(shown, row)) for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    padded = ((cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)) for row in cells)
    return ["  ".join(row).rstrip() for row in padded]
