"""DES: each object's pivot and keys. The first entries belong to the meshes, in order; the rest are dummies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax

_COUNTS = re.compile(r"sceneobjects[\s:]+(\S+)\s+dumme?yobjects[\s:]+(\S+)", re.IGNORECASE)
_KEYWORD = re.compile(r"([^\s:：=]*)[\s:：=]*(.*)")
# A key, and a value that is quoted or else runs to a comment, a ";" or the next key.
_PAIR = re.compile(
    r"""(?!,)([^\s=＝:;#]++(?:\s++[^\s=＝:;#"]++(?=\s*+[=＝]))?)\s*+[=＝:]?\s*+"""
    r"""(?:["“]([^"”]*+)["”]|'([^']*+)'|((?:(?![\s,]{1,40}[A-Za-z]\w{0,40}\s{0,40}[=＝])(?:[^;#]|(?<=\d);(?=\d)))*+))(?:\s*+#.*)?"""
)


@dataclass(slots=True)
class Entry:
    name: str
    line: int | None
    position: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    rotation: list[float] = field(default_factory=lambda: [1.0, 0.0, 0.0, 0.0])
    """w, x, y, z, and not always of unit length."""
    scroll: tuple[float, float] | None = None
    custom: dict[str, str] = field(default_factory=dict)
    """With keys in lower case."""
    key_lines: dict[str, int] = field(default_factory=dict)


@dataclass
class Description:
    mesh_count: int
    announced: int
    entries: list[Entry]
    line: int = 1
    """Of the counts."""


def read(text: str, file: str) -> Description:
    statements = syntax.statements(text)
    line, first = next(statements, (1, ""))
    counts = _COUNTS.match(first)
    if not counts:
        raise BuildError('A DES begins with "SceneObjects n DummeyObjects m".', file, line)
    meshes, dummies = (syntax.whole(word, "objects", file, line) for word in counts.groups())
    entries, first_line = [], line
    for line, statement in statements:
        keyword, name = _split(statement)
        if keyword != "object":
            raise BuildError(f'Expected "Object NAME", not "{statement[:60]}".', file, line)
        entries.append(_read_entry(Entry(name.strip('"'), line), statements, file))
        limits.require(len(entries), limits.OBJECTS, "objects", file, line)
    if len(entries) < meshes:
        raise BuildError(f"It announces {meshes} meshes but ends after {len(entries)} entries.", file, line)
    return Description(meshes, meshes + dummies, entries, first_line)


def _read_entry(entry: Entry, statements: Iterator[tuple[int, str]], file: str) -> Entry:
    depth = 0
    for line, statement in statements:
        if statement == "{":
            depth += 1
        elif depth == 0:
            raise BuildError(f'Expected "{{" after "Object {entry.name}".', file, line)
        elif statement == "}":
            depth -= 1
            if depth == 0:
                return entry
        else:
            keyword, rest = _split(statement)
            if keyword == "object" and "=" not in statement:
                break
            if depth > 1:
                _read_keys(entry, statement, line)
            elif keyword == "position":
                entry.position = syntax.numbers(rest, 3, "Position", file, line)
            elif keyword == "quaternion":
                entry.rotation = syntax.numbers(rest, 4, "Quaternion", file, line)
            elif keyword == "textureanimation":
                on, u, v = syntax.numbers(rest, 3, "TextureAnimation", file, line)
                entry.scroll = (u, v) if on and (u or v) else None
            elif keyword != "custom" and "=" in statement:
                _read_keys(entry, statement, line)
            elif keyword != "custom":
                expected = "Position, Quaternion, TextureAnimation or Custom"
                raise BuildError(f'Expected {expected}, not "{statement[:60]}".', file, line)
    raise BuildError(f'"Object {entry.name}" is never closed: a "}}" is missing.', file, entry.line)


def _read_keys(entry: Entry, statement: str, line: int) -> None:
    for key, *values in _PAIR.findall(statement):
        entry.custom[key.lower()] = "".join(values).strip()
        entry.key_lines[key.lower()] = line


def _split(statement: str) -> tuple[str, str]:
    match = _KEYWORD.match(statement)
    assert match
    return match[1].lower(), match[2]
