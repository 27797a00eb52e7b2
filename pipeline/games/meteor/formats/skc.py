"""An SKC file holds a fighter's skin, with each vertex's bones and weights."""

from dataclasses import dataclass, field

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax
from pipeline.phrases import phrase, term

_VERTEX_FORM, _FACE_FORM = "v x y z vt u v Bones n bone weight ...", "f 3 material a b c"


@dataclass
class Material:
    texture: str = ""
    has_alpha: bool = False
    two_sided: bool = False


@dataclass
class Skin:
    name: str = ""
    materials: list[Material] = field(default_factory=list)
    vertices: list[list[float]] = field(default_factory=list)
    """Each vertex is x, y, z, u, v."""
    weights: list[dict[int, float]] = field(default_factory=list)
    """Each vertex has a dictionary from a bone's number to its weight."""
    faces: list[tuple[int, ...]] = field(default_factory=list)
    """Each face is a material and three vertices."""


def read(text: str, file: str, bones: int) -> Skin:
    """Reads an SKC. If the file has several skins, they are joined into one."""
    skin, first_material, first_vertex = Skin(), 0, 0
    announced = {"vertices": 0, "triangles": 0}
    materials: dict[str, int] = {}  # Thousands of faces name the same few materials.
    line = 1
    for line, statement in syntax.statements(text):
        keyword, *words = syntax.without_remark(statement).replace(":", " ", 1).split() or [""]
        keyword = keyword.lower()
        if keyword == "v":
            _add_vertex(skin, words, bones, file, line)
        elif keyword == "f":
            if len(words) < 5 or not (digits := "".join(words[2:5])).isdecimal() or len(digits) > 27:
                raise BuildError(
                    phrase(
                        'Expected "{face_form}", not "{statement}".', face_form=_FACE_FORM, statement=statement[:80]
                    ),
                    file,
                    line,
                )
            corners = int(words[2]) + first_vertex, int(words[3]) + first_vertex, int(words[4]) + first_vertex
            if max(corners) >= len(skin.vertices):
                raise BuildError(phrase("This face names a vertex which the skin lacks. Export it again."), file, line)
            if words[1] not in materials:
                materials[words[1]] = int(syntax.numbers(words[1], 1, phrase("A material"), file, line)[0])
            skin.faces.append((materials[words[1]] + first_material, *corners))
        elif keyword in ("static", "dynamic") and words and words[0].lower() == "skin":
            skin.name, first_material, first_vertex = (
                skin.name or " ".join(statement.split()[2:]),
                len(skin.materials),
                len(skin.vertices),
            )
        elif keyword in announced and words:
            announced[keyword] += syntax.whole(words[0], term(keyword), file, line, limits.ELEMENTS)
        elif keyword == "material":
            skin.materials.append(Material())
            limits.require(len(skin.materials), limits.OBJECTS, phrase("materials"), file, line)
        elif skin.materials and keyword == "texture":
            value = statement[len(keyword) :].lstrip(" \t:")
            skin.materials[-1].texture, _ = syntax.image_line(value) or (value.strip('";'), "")
        elif skin.materials and words:
            _set(skin.materials[-1], keyword, words[0].strip('"'))
    if not skin.faces:
        raise BuildError(
            phrase("It has no triangles. The file is empty or cut short. Copy or export it again."), file, line
        )
    if len(skin.vertices) < announced["vertices"] or len(skin.faces) < announced["triangles"]:
        counts = phrase("{vertices} vertices and {triangles} triangles", **announced)
        raise BuildError(
            phrase(
                "It announces {counts}, but has {count} and {second_count}.",
                counts=counts,
                count=len(skin.vertices),
                second_count=len(skin.faces),
            ),
            file,
            line,
        )
    return skin


def _add_vertex(skin: Skin, words: list[str], bones: int, file: str, line: int) -> None:
    try:
        values = [float(words[0]), float(words[1]), float(words[2]), float(words[4]), float(words[5])]
        # Fans' exporters write bones such as 11.199948. The remake cuts them to whole numbers.
        pairs = [(int(float(words[8 + 2 * n])), float(words[9 + 2 * n])) for n in range(int(float(words[7])))]
        if not sum(map(abs, (*values, *(weight for _, weight in pairs)))) <= limits.COORDINATE:
            raise ValueError
    except (ValueError, IndexError, OverflowError):
        raise BuildError(
            phrase('Expected "{vertex_form}", not "v {name}".', vertex_form=_VERTEX_FORM, name=" ".join(words)[:80]),
            file,
            line,
        ) from None
    weights: dict[int, float] = {}
    for bone, weight in pairs:
        if weight > 0 and not 0 <= bone < bones:
            raise BuildError(
                phrase(
                    "This vertex follows bone {bone}, but the BNC has the bones 0 to {bones}.",
                    bone=bone,
                    bones=bones - 1,
                ),
                file,
                line,
            )
        if weight > 0:
            weights[bone] = weights.get(bone, 0) + weight
    skin.vertices.append(values)
    skin.weights.append(weights)


def _set(material: Material, keyword: str, value: str) -> None:
    if keyword == "option":
        material.has_alpha = value.upper() == "ALPHA"
    elif keyword == "twoside":
        material.two_sided = value.upper() in ("TRUE", "1")
