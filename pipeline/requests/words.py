"""This module splits the words of a command line, and names requests."""

import re

from pipeline.engine.inventory import Request
from pipeline.findings import BuildError
from pipeline.phrases import phrase
from pipeline.settings.choices import Choices, format_in, objects_in

_ESCAPE = re.compile(r"%(3d|[0189][0-9a-f]|7f)")


def request_for(kind: str, subject: str, choices: Choices, word: str = "") -> Request:
    """Returns a request. A pack of some objects, or in another format, has its own name, as it is another output."""
    name = "/".join([f"{kind}:{subject}" if subject else kind, *objects_in(choices)[:1]]).lower()
    return Request(name + ".obj" * (format_in(choices) == "obj"), kind, subject, choices, word)


def as_typed(choices: Choices) -> str:
    return " ".join(f"{name}={value}" for name, value in choices.items())


def split(word: str) -> tuple[str, str]:
    """Returns a word's kind and name. `doit list` spells `=` and control characters as %3D and the like."""
    if "＝" in word.partition(":")[0]:
        raise BuildError(phrase('"{word}" has a Chinese equals sign. Type an English one.', word=word))
    kind, colon, name = (
        _ESCAPE.sub(lambda match: chr(int(match[1], 16)), word.lower()).replace("：", ":").partition(":")
    )
    if colon and not name.strip():
        raise BuildError(phrase('"{word}" needs a name after the colon.', word=word))
    return kind, name.strip()
