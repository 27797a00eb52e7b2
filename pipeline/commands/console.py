"""Printing."""

import errno
import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TextIO

from pipeline.findings import Finding, said_once

# A name in a game's file must not be able to drive the terminal, or to spoil an XML file.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def prepare() -> None:
    """A console that cannot show Chinese shows escapes instead of crashing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def plain(text: str) -> str:
    return _CONTROLS.sub("?", text)


def say(text: str = "") -> None:
    _write(sys.stdout, text)


def complain(text: str) -> None:
    _write(sys.stderr, text)


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(plain(text) + "\n")
        stream.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # That is how Windows reports a closed pipe.
            raise BrokenPipeError from None
        raise


def worded(finding: Finding) -> str:
    return f"{finding.severity}: {finding}" + (f" [{finding.label}]" if finding.severity == "warning" else "")


def show(findings: Iterable[Finding]) -> None:
    for finding in reversed(said_once(findings)):  # Errors last, where the eye is.
        complain(worded(finding))


def table(rows: Sequence[Sequence[str]]) -> None:
    def width(cell: str) -> int:
        return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in cell)

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)).rstrip())
