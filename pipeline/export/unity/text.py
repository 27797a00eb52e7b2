"""All of Unity's files share these pieces of YAML."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NewType

Reference = NewType("Reference", str)
NOTHING = Reference("{fileID: 0}")
HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
OBJECT_FIELDS = """\
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}"""
NUMBER = "%.9g"
"""Nine digits are enough to read any float32 back exactly."""
VECTOR = f"{{x: {NUMBER}, y: {NUMBER}, z: {NUMBER}}}"
QUATERNION = f"{{x: {NUMBER}, y: {NUMBER}, z: {NUMBER}, w: {NUMBER}}}"
COLOUR = f"{{r: {NUMBER}, g: {NUMBER}, b: {NUMBER}, a: {NUMBER}}}"

_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)\Z)[a-z_][\w./-]*", re.ASCII | re.IGNORECASE)
_ESCAPED = re.compile(r'[^ -~]|["\\]')
_SURROGATES = range(0xD800, 0xE000)


def string(value: str) -> str:
    """Returns a string as ASCII on one line, quoted unless every YAML reader would take it for text."""
    return value if _PLAIN.fullmatch(value) else f'"{_ESCAPED.sub(_escape, value)}"'


def _escape(match: re.Match[str]) -> str:
    code = 0xFFFD if ord(match[0]) in _SURROGATES else ord(match[0])
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def vector(values: Sequence[float]) -> str:
    return VECTOR % tuple(values)


def items(values: Iterable[str], indent: str = "  ") -> str:
    """Returns a YAML list, to follow its key's colon. The dashes are level with the key."""
    return f"\n{indent}- ".join(["", *values]) or " []"


def fields(values: Mapping[str, object], indent: str = "  ") -> str:
    """Returns a line for each field. A string is taken as finished text, and a tuple as a vector."""
    return "".join(f"{indent}{key}:{_value(value, indent)}\n" for key, value in values.items())


def _value(value: object, indent: str) -> str:
    match value:
        case str():
            return value if value.startswith("\n") else f" {value}"
        case tuple():
            return " {" + ", ".join(f"{axis}: {NUMBER % part}" for axis, part in zip("xyzw", value, strict=False)) + "}"
        case dict():
            return "\n" + fields(value, indent + "  ")[:-1]
        case list():
            return items((_value(item, indent).lstrip() for item in value), indent)
        case _:
            return " " + NUMBER % value
