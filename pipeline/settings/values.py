"""This module converts a setting's value from the forms in which people type it."""

import os
import re
from typing import Any, Literal, Union, get_args, get_origin

import msgspec

from pipeline.phrases import Phrase, listed, phrase, verbatim

_BOOLEANS = {"yes": True, "on": True, "no": False, "off": False}


def converted(value: str | list[str], kind: Any) -> Any:
    if isinstance(value, str) and kind in (bool, bool | None):
        return msgspec.convert(_BOOLEANS.get(value.lower(), value), bool, strict=False)
    kind = (
        next((own for own in get_args(kind) if get_origin(own) is Literal), kind) if get_origin(kind) is Union else kind
    )
    if isinstance(value, str) and get_origin(kind) is Literal:
        if value.lower() not in get_args(kind):
            raise msgspec.ValidationError(phrase("expected one of {values}", values=listed(get_args(kind), 20)))
        return value.lower()
    if kind not in (str, str | None, list[str]):
        value = [_number(item) for item in value] if isinstance(value, list) else _number(value)
    return msgspec.convert(value, kind, strict=False)


def as_path(typed: str) -> str:
    """Returns a typed path without its quotes, and with an English colon after the drive.

    Windows' shell removes only a pair of English double quotes, and a Chinese keyboard types a wide colon.
    """
    path = typed if os.path.exists(typed) else re.sub(r"^([A-Za-z])：", r"\1:", typed.strip("\"'“”‘’"))
    return os.path.expanduser(path or typed)


def _number(typed: str) -> str:
    """Adds the 0 to a number such as `.5`, since msgspec reads numbers only as JSON spells them."""
    return re.sub(r"^(-?)\.", r"\g<1>0.", typed)


def in_words(error: msgspec.ValidationError) -> Phrase:
    """Rewords msgspec's message, which is in a programmer's English, such as "Expected `float` >= 0.0"."""
    if isinstance(error.args[0], Phrase):
        return error.args[0]
    kinds = {
        "float": phrase("a number"),
        "int": phrase("a whole number"),
        "bool": phrase("yes or no"),
        "array": phrase("a [list]"),
        "str": phrase("one value"),
    }
    found = re.match(r"Expected `(\w+)[^`]*`( of length (\d+)| [<>]=? [-\w.+]+)?", str(error))
    if not found or found[1] not in kinds:
        return verbatim(error)
    if found[3]:
        return phrase("expected a [list] of length {length}", length=found[3])
    if found[2]:
        return phrase("expected {kind} {bound}", kind=kinds[found[1]], bound=found[2].strip())
    return phrase("expected {kind}", kind=kinds[found[1]])
