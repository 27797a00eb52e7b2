"""A GMC file holds the same as a GMB, as text.

Fans' exporters get totals and braces wrong, so only each object's own counts are enforced.
"""

import re
from contextlib import suppress
from itertools import islice

import numpy as np

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax
from pipeline.games.meteor.formats.mesh import FACE, VERTEX, MeshFile, MeshObject, Shader
from pipeline.phrases import phrase

_TEXTURES = re.compile(r"^[ \t]*textures[ \t:]+([^\s{]+)\s*\{([^}]*)\}", re.IGNORECASE | re.MULTILINE)
_OBJECT = re.compile(r"[\n}][ \t]*object[ \t]+([^\n{]*)", re.IGNORECASE)
_COUNTS = re.compile(r"[\s{]*vertices\s+(\S+)\s+faces\s+([^\s}]+)", re.IGNORECASE)
_VERTEX_LINE = re.compile(r"\n[ \t]*([vV][ \t][^\n}]*)")
_FACE_LINE = re.compile(r"\n[ \t]*([fF][ \t][^\n}]*)")
_VERTEX_COLUMNS = (1, 2, 3, 5, 6, 7, 9, 10, 11, 12, 14, 15)


def read(text: str, file: str) -> MeshFile:
    commented, text = text, syntax.without_comments(text)
    textures = _read_textures(text, commented, file)
    starts = list(islice(_OBJECT.finditer(text), limits.OBJECTS + 1))
    limits.require(len(starts), limits.OBJECTS, phrase("objects"), file)
    edges = [*(start.start() for start in starts), len(text)]
    shaders = _read_shaders(text[: edges[0]], file)
    objects, line, counted_to = [], 1, 0
    for start, end in zip(starts, edges[1:], strict=True):
        line, counted_to = line + text.count("\n", counted_to, start.end()), start.end()
        objects.append(_read_object(start[1].strip().strip('"'), text, (start.end(), end), file, line))
    return MeshFile(textures, shaders, objects)


def _read_textures(text: str, commented: str, file: str) -> list[str]:
    block = _TEXTURES.search(text)
    if not block:
        raise BuildError(phrase('A GMC begins with "Textures n {{ names }}".'), file, 1)
    line = syntax.line_at(text, block.start(2))
    count, rows = syntax.whole(block[1], phrase("textures"), file, line), block[2].split("\n")
    # Only the count can tell a comment from a name that holds a "#", or two names from one with a space.
    whole_rows = [rows[0], *commented.split("\n", line + len(rows))[line : line + len(rows) - 2], *rows[1:][-1:]]
    with_signs = (name for name, _ in filter(None, map(syntax.image_line, whole_rows)))
    for candidates in (with_signs, (row.strip().strip('"') for row in rows), block[2].split()):
        if len(names := list(filter(None, candidates))) == count:
            return names
    raise BuildError(
        phrase("It announces {count} textures but lists another number. Put each on its own line.", count=count),
        file,
        line,
    )


def _read_shaders(header: str, file: str) -> list[Shader]:
    shaders: list[Shader] = []
    line = 1
    for line, statement in syntax.statements(header):
        keyword, *words = statement.replace(":", " ").lower().split() or [""]
        if keyword == "sceneobjects":
            return shaders
        if keyword == "shader":
            shaders.append(Shader())
            limits.require(len(shaders), limits.OBJECTS, phrase("shaders"), file, line)
        elif shaders and words and keyword == "texture":
            shaders[-1].texture = int(syntax.numbers(words[0], 1, phrase("Texture"), file, line)[0])
            shaders[-1].mode = words[-1]
        elif shaders and words and keyword in ("twoside", "twosided"):
            shaders[-1].two_sided = syntax.numbers(words[0], 1, phrase("TwoSide"), file, line) != [0]
        elif shaders and keyword == "blend":
            shaders[-1].blend = " ".join(words)
        elif shaders and words and keyword == "opaque":
            with suppress(BuildError):  # The game ignores this value, so a wrong one must not fail the file.
                (shaders[-1].opaque,) = syntax.numbers(words[0], 1, phrase("Opaque"), file, line)
    raise BuildError(
        phrase('"SceneObjects n DummeyObjects m" should follow the shaders. The file is cut short.'), file, line
    )


def _read_object(name: str, text: str, span: tuple[int, int], file: str, line: int) -> MeshObject:
    counts = _COUNTS.match(text, *span)
    if not counts:
        raise BuildError(phrase('"Object {name}" should begin with "Vertices v Faces f".', name=name), file, line)
    vertex_count = syntax.whole(counts[1], phrase("vertices"), file, line, limits.ELEMENTS)
    face_count = syntax.whole(counts[2], phrase("faces"), file, line, limits.ELEMENTS)
    v = syntax.table(_VERTEX_LINE, text, span, _VERTEX_COLUMNS, "v x y z n x y z c r g b a t u v", file)
    f = syntax.table(_FACE_LINE, text, span, (1, 2, 3, 4), "f shader a b c", file)
    if (len(v), len(f)) != (vertex_count, face_count):
        message = phrase(
            "{name} announces {vertex_count} vertices and {face_count} faces, but has {count} and {second_count}.",
            name=name,
            vertex_count=vertex_count,
            face_count=face_count,
            count=len(v),
            second_count=len(f),
        )
        raise BuildError(message, file, line)
    vertices, faces = np.zeros(len(v), VERTEX), np.zeros(len(f), FACE)
    with np.errstate(over="ignore"):
        vertices["position"], vertices["normal"], vertices["uv"] = v[:, 0:3], v[:, 3:6], v[:, 10:12]
    vertices["colour"] = np.nan_to_num(v[:, 6:10]).clip(0, 255).round()
    f = np.nan_to_num(f, nan=-1).clip(-1, 2**31 - 1)
    faces["shader"], faces["vertices"] = f[:, 0], f[:, 1:]
    return MeshObject(name, vertices, faces, line)
