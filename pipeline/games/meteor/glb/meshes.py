"""This module reads a GLB's meshes as a GMB has them: in place, in game units, and lit by their vertex colours."""

from dataclasses import dataclass

import numpy as np

from pipeline import limits
from pipeline.games.meteor import axes
from pipeline.games.meteor.formats.mesh import FACE, VERTEX, MeshObject
from pipeline.games.meteor.glb.extras import METRES_PER_UNIT
from pipeline.games.meteor.glb.materials import Paint
from pipeline.games.meteor.glb.objects import Object
from pipeline.io.glb import primitives, schema, srgb
from pipeline.io.glb.primitives import Triangles
from pipeline.io.glb.reading import Glb
from pipeline.phrases import phrase
from pipeline.scene import transforms
from pipeline.scene.arrays import Array

_TO_SUN = (0.36, -0.48, 0.8)
_SHADE, _SKY, _SUN = 0.55, 0.13, 0.4
"""Every face gets the light `_SHADE`. The sky and the sun add their light to a face that is turned to them."""

Part = tuple[int, schema.Primitive]
"""A part is a primitive, with the number of its object."""


@dataclass
class Meshes:
    objects: list[MeshObject]
    shaded: list[str]
    """These objects had no vertex colours, and got our shading."""


def parts_of(glb: Glb, objects: list[Object]) -> list[Part]:
    """Returns every primitive of the objects. Fails as soon as there are too many primitives or triangles."""
    parts: list[Part] = []
    faces = 0
    for number, it in enumerate(objects):
        own = [] if it.node.mesh is None else glb.item(glb.json.meshes, it.node.mesh, "meshes").primitives
        parts += ((number, primitive) for primitive in own)
        faces += sum(primitives.face_count(glb, primitive) for primitive in own if primitives.has_triangles(primitive))
        limits.require(len(parts), limits.PARTS, phrase("parts, counting every placed copy,"), glb.file)
        limits.require(faces, limits.ELEMENTS, phrase("triangles, counting every placed copy,"), glb.file)
    return parts


def read(glb: Glb, objects: list[Object], parts: list[Part], paints: dict[int | None, Paint]) -> Meshes:
    """All the parts are joined first, since numpy is slow on many small arrays."""
    owners, used = np.array([number for number, _ in parts], int), [paints[part.material] for _, part in parts]
    pieces, vertex_count = [], 0
    with np.errstate(all="ignore"):  # A vertex that is not a number is refused later, with its object's name.
        for (number, primitive), paint in zip(parts, used, strict=True):
            pieces.append(primitives.read(glb, primitive, paint.texture, objects[number].name))
            vertex_count += len(pieces[-1].positions)
            limits.require(vertex_count, limits.ELEMENTS, phrase("vertices, counting every placed copy,"), glb.file)
        matrices = np.array([it.matrix for it in objects]).reshape(-1, 4, 4)[owners]
        is_shaded = [piece.colours is None and paint.takes_light for piece, paint in zip(pieces, used, strict=True)]
        vertices, faces = _in_place(pieces, matrices)
        counts = [len(piece.positions) for piece in pieces]
        vertices["colour"] = _colours(pieces, used, vertices["normal"], np.repeat(np.array(is_shaded, bool), counts))
    face_counts = [len(piece.faces) for piece in pieces]
    faces["shader"] = np.repeat([paint.shader for paint in used], face_counts)

    vertex_ends, face_ends = (
        np.bincount(owners, own, len(objects)).cumsum().astype(int) for own in (counts, face_counts)
    )
    faces["vertices"] -= np.repeat(np.append(0, vertex_ends)[owners], face_counts)[:, None]
    split = zip(objects, np.split(vertices, vertex_ends), np.split(faces, face_ends), strict=False)
    shaded = [objects[number].name for number in np.unique(owners[is_shaded])]
    return Meshes([MeshObject(it.name, own_vertices, own_faces) for it, own_vertices, own_faces in split], shaded)


def _joined(pieces: list[Triangles], attribute: str, default: tuple[float, ...]) -> Array:
    rows, start = np.tile(np.array(default, float), (sum(len(piece.positions) for piece in pieces), 1)), 0
    for piece in pieces:
        if (values := getattr(piece, attribute)) is not None:
            rows[start : start + len(values), : values.shape[1]] = values
        start += len(piece.positions)
    return rows


def _in_place(pieces: list[Triangles], matrices: Array) -> tuple[Array, Array]:
    """Returns the vertices without their colours, and the faces. Indices count from the first piece's first vertex."""
    counts, face_counts = [len(piece.positions) for piece in pieces], [len(piece.faces) for piece in pieces]
    vertices, faces = np.zeros(sum(counts), VERTEX), np.zeros(sum(face_counts), FACE)
    corners = np.concatenate([faces["vertices"][:0], *(piece.faces for piece in pieces)])
    corners += np.repeat(np.cumsum([0, *counts])[:-1], face_counts)[:, None]
    is_mirrored = np.repeat(np.linalg.det(matrices[:, :3, :3]) < 0, face_counts)
    faces["vertices"] = corners = np.where(is_mirrored[:, None], corners[:, ::-1], corners)

    positions = transforms.apply_to_runs(matrices, _joined(pieces, "positions", (0, 0, 0)), counts)
    turns = np.zeros_like(matrices)
    turns[:, :3, :3] = np.linalg.pinv(matrices[:, :3, :3]).transpose(0, 2, 1)
    normals = transforms.apply_to_runs(turns, _joined(pieces, "normals", (0, 0, 0)), counts)
    flat = corners[np.repeat(np.array([piece.normals is None for piece in pieces], bool), face_counts)]
    normals[flat] = transforms.face_normals(positions[flat])[:, None]
    vertices["position"] = positions @ axes.TO_SCENE / METRES_PER_UNIT
    vertices["normal"] = transforms.unit(normals, (0, 1, 0)) @ axes.TO_SCENE
    vertices["uv"] = _joined(pieces, "uvs", (0, 0)) * (1, -1) + (0, 1)
    return vertices, faces


def _colours(pieces: list[Triangles], paints: list[Paint], normals: Array, is_shaded: Array) -> Array:
    tints = np.array([paint.colour for paint in paints]).reshape(-1, 4)
    colours = _joined(pieces, "colours", (1, 1, 1, 1)) * tints.repeat([len(it.positions) for it in pieces], axis=0)
    colours[:, :3] = srgb.from_linear(colours[:, :3])
    facing = normals[is_shaded]
    colours[is_shaded, :3] *= (_SHADE + _SKY * facing[:, 2] + _SUN * np.maximum(facing @ _TO_SUN, 0))[:, None]
    result: Array = (np.nan_to_num(colours).clip(0, 1) * 255).round()
    return result
