"""Choices are the variables that belong to one output, and not to the whole build directory."""

from msgspec import Struct

from pipeline.findings import BuildError, unknown
from pipeline.phrases import phrase

Choices = dict[str, str]
"""Each value is text, as it was typed."""


class Choice(Struct, frozen=True):
    subject: str | None
    """Only this type of subject takes the choice. None means that any type takes it."""
    examples: tuple[str, ...] = ()
    """Messages give these tasks as examples that take the choice. A choice without examples may go with any task."""
    names_an_output: bool = False


CHOICES = {
    "mode": Choice("level"),
    "shadow_strength": Choice("level"),
    "merge": Choice("level", ("pack:15", "unity:15", "godot:15")),
    "object": Choice("level", ("pack:15",), names_an_output=True),
    "format": Choice(None, ("pack:15",), names_an_output=True),
    "detail": Choice("fighter", ("fighter:p0",)),
    "team": Choice("fighter", ("fighter:p0",)),
    "weapon": Choice("fighter", ("fighter:p0",)),
}
LEVEL_CHOICES = ("mode", "shadow_strength")
ENGINE_CHOICES = (*LEVEL_CHOICES, "merge")
"""A level takes these choices when it is written for an engine. Each choice is a setting too."""
PACK_CHOICES = ("object", "format")
FIGHTER_CHOICES = ("detail", "team", "weapon")
_FORMATS = ("glb", "obj")


def format_in(choices: Choices) -> str:
    typed = choices.get("format", _FORMATS[0]).strip().lower()
    if typed not in _FORMATS:
        raise unknown(phrase("format"), typed, _FORMATS)
    return typed


def objects_in(choices: Choices) -> list[str]:
    objects = [name.strip() for name in choices.get("object", "").replace("，", ",").split(",") if name.strip()]
    if "object" in choices and not objects:
        raise BuildError(phrase("object= needs a name."))
    return objects
