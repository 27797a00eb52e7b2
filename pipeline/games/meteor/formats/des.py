"""A DES file holds each object's pivot and keys. The first entries are the meshes, in order. The rest are dummies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax
from pipeline.phrases import phrase

NAMING_KEYS = ("name", "model", "effect")
"""The values of these keys are names, which the game's own files put in quotes."""
_SPELLINGS = {"objecttype": "ObjectType"}
_PLAIN_VALUE = re.compile(r"[A-Za-z0-9.,+_-]+")
_COUNTS = re.compile(r"sceneobjects[\s:]+(\S+)\s+dumme?yobjects[\s:]+(\S+)", re.IGNORECASE)
_KEYWORD = re.compile(r"([^\s:：=]*)[\s:：=]*(.*)")
# This matches a key and its value. A value is quoted, or else runs to a comment, a ";" or the next key.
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
    """The rotation is w, x, y, z, and is not always of unit length."""
    scroll: tuple[float, float] | None = None
    custom: dict[str, str] = field(default_factory=dict)
    """The keys are in lower case."""
    key_lines: dict[str, int] = field(default_factory=dict)


@dataclass
class Description:
    mesh_count: int
    announced: int
    entries: list[Entry]
    line: int = 1
    """This is the number of the line that has the counts."""


def read(text: str, file: str) -> Description:
    statements = syntax.statements(text)
    line, first = next(statements, (1, ""))
    counts = _COUNTS.match(first)
    if not counts:
        raise BuildError(phrase('A DES begins with "SceneObjects n DummeyObjects m".'), file, line)
    meshes, dummies = (syntax.whole(word, phrase("objects"), file, line) for word in counts.groups())
    entries, first_line = [], line
    for line, statement in statements:
        keyword, name = _split(statement)
        if keyword != "object":
            raise BuildError(phrase('Expected "Object NAME", not "{statement}".', statement=statement[:60]), file, line)
        entries.append(_read_entry(Entry(name.strip('"'), line), statements, file))
        limits.require(len(entries), limits.OBJECTS, phrase("objects"), file, line)
    if len(entries) < meshes:
        raise BuildError(
            phrase("It announces {meshes} meshes but ends after {count} entries.", meshes=meshes, count=len(entries)),
            file,
            line,
        )
    return Description(meshes, meshes + dummies, entries, first_line)


def _read_entry(entry: Entry, statements: Iterator[tuple[int, str]], file: str) -> Entry:
    depth = 0
    for line, statement in statements:
        if statement == "{":
            depth += 1
        elif depth == 0:
            raise BuildError(phrase('Expected "{{" after "Object {entry}".', entry=entry.name), file, line)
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
                entry.position = syntax.numbers(rest, 3, phrase("Position"), file, line)
            elif keyword == "quaternion":
                entry.rotation = syntax.numbers(rest, 4, phrase("Quaternion"), file, line)
            elif keyword == "textureanimation":
                on, u, v = syntax.numbers(rest, 3, phrase("TextureAnimation"), file, line)
                entry.scroll = (u, v) if on and (u or v) else None
            elif keyword != "custom" and "=" in statement:
                _read_keys(entry, statement, line)
            elif keyword != "custom":
                raise BuildError(
                    phrase(
                        'Expected Position, Quaternion, TextureAnimation or Custom, not "{statement}".',
                        statement=statement[:60],
                    ),
                    file,
                    line,
                )
    raise BuildError(phrase('"Object {entry}" is never closed: a "}}" is missing.', entry=entry.name), file, entry.line)


def _read_keys(entry: Entry, statement: str, line: int) -> None:
    for key, *values in _PAIR.findall(statement):
        entry.custom[key.lower()] = "".join(values).strip()
        entry.key_lines[key.lower()] = line


def _split(statement: str) -> tuple[str, str]:
    match = _KEYWORD.match(statement)
    assert match
    return match[1].lower(), match[2]


def write(meshes: list[Entry], dummies: list[Entry], encoding: str | None = None) -> bytes:
    # The game's own files begin with two lines of comment, and the game may skip two lines without reading them.
    lines = ["# GModel Description File V1.0", "# Written by meteor-pipeline"]
    lines.append(f"SceneObjects {len(meshes)} DummeyObjects {len(dummies)}")
    for entry in meshes + dummies:
        lines += [f"Object {entry.name}", "{", f"  Position: {syntax.written(entry.position)}"]
        lines.append(f"  Quaternion: {syntax.written(entry.rotation, 6)}")
        lines.append(f"  TextureAnimation: {bool(entry.scroll):d} {syntax.written(entry.scroll or (0, 0), 6)}")
        lines += ["  Custom:", "  {"]
        for key, value in entry.custom.items():
            is_plain = key not in NAMING_KEYS and _PLAIN_VALUE.fullmatch(value)
            lines.append(f"    {_SPELLINGS.get(key, key)}=" + (value if is_plain else f'"{value}"'))
        lines += ["  }", "}"]
    return syntax.encoded(lines, encoding)
