"""A setting's value, as people type it."""

import os
import re
from typing import Any, Literal, get_args, get_origin

import msgspec

_BOOLEANS = {"yes": True, "on": True, "no": False, "off": False}


def converted(value: str | list[str], kind: Any) -> Any:
    if isinstance(value, str) and kind in (bool, bool | None):
        return msgspec.convert(_BOOLEANS.get(value.lower(), value), bool, strict=False)
    if isinstance(value, str) and get_origin(kind) is Literal:
        if value.lower() not in get_args(kind):
            raise msgspec.ValidationError(f"expected one of {', '.join(get_args(kind))}")
        return value.lower()
    if kind not in (str, str | None, list[str]):
        value = [_number(item) for item in value] if isinstance(value, list) else _number(value)
    return msgspec.convert(value, kind, strict=False)


def as_path(typed: str) -> str:
    """Windows' shell passes on every quote but a pair of English ones, and a Chinese keyboard types a wide colon."""
    path = typed if os.path.exists(typed) else re.sub(r"^([A-Za-z])：", r"\1:", typed.strip("\"'“”‘’"))
    return os.path.expanduser(path or typed)


def _number(typed: str) -> str:
    """People type `.5`, and msgspec reads numbers as JSON spells them."""
    return re.sub(r"^(-?)\.", r"\g<1>0.", typed)


def in_words(error: msgspec.ValidationError) -> str:
    words = re.sub(r" \| null|, got .*| - at .*|`", "", str(error))
    for jargon, plain in {
        "float": "a number",
        "int": "a whole number",
        "bool": "yes or no",
        "array": "a [list]",
    }.items():
        words = re.sub(rf"\b{jargon}\b", plain, words)
    return words[0].lower() + words[1:]
