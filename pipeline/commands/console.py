"""Printing."""

import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence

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
    sys.stdout.write(plain(text) + "\n")
    sys.stdout.flush()


def complain(text: str) -> None:
    sys.stderr.write(plain(text) + "\n")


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
