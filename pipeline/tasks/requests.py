"""Requests, and the words that name them."""

import re

from pipeline.engine.inventory import Request
from pipeline.findings import BuildError, unknown

_FORMATS = ("glb", "obj")
_ESCAPE = re.compile(r"%(3d|[0189][0-9a-f]|7f)")


def request_for(kind: str, subject: str, choices: dict[str, str]) -> Request:
    """A pack of some objects, or in another format, is another output than the whole level's."""
    name = "/".join([f"{kind}:{subject}" if subject else kind, *objects_in(choices)[:1]]).lower()
    return Request(name + ".obj" * (format_in(choices) == "obj"), kind, subject, choices)


def format_in(choices: dict[str, str]) -> str:
    typed = choices.get("format", _FORMATS[0]).strip().lower()
    if typed not in _FORMATS:
        raise unknown("format", typed, _FORMATS)
    return typed


def objects_in(choices: dict[str, str]) -> list[str]:
    objects = [name.strip() for name in choices.get("object", "").replace("，", ",").split(",") if name.strip()]
    if "object" in choices and not objects:
        raise BuildError("object= needs a name.")
    return objects


def split(word: str) -> tuple[str, str]:
    """A word's kind and name. `doit list` spells `=` and control characters as %3D and the like."""
    if "＝" in word.partition(":")[0]:
        raise BuildError(f'"{word}" has a Chinese equals sign. Type an English one.')
    kind, colon, name = (
        _ESCAPE.sub(lambda match: chr(int(match[1], 16)), word.lower()).replace("：", ":").partition(":")
    )
    if colon and not name.strip():
        raise BuildError(f'"{word}" needs a name after the colon.')
    return kind, name.strip()
