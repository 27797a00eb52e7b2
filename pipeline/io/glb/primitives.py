"""This module reads a GLB's primitives as plain triangles, in whichever way the file stores them."""

from dataclasses import dataclass
from math import cos, sin
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.io.glb import schema
from pipeline.io.glb.reading import Glb
from pipeline.phrases import phrase

_DRAWS_TRIANGLES = (schema.TRIANGLES, schema.TRIANGLE_STRIP, schema.TRIANGLE_FAN)


@dataclass(slots=True)
class Triangles:
    """`Triangles` holds a primitive's vertices and faces. An attribute is None if the file lacks it."""

    positions: NDArray[Any]
    normals: NDArray[Any] | None
    uvs: NDArray[Any] | None
    colours: NDArray[Any] | None
    """The colours are linear, and have the shape (v, 3) or (v, 4)."""
    faces: NDArray[Any]


def has_triangles(primitive: schema.Primitive) -> bool:
    return primitive.mode in _DRAWS_TRIANGLES and "POSITION" in primitive.attributes


def face_count(glb: Glb, primitive: schema.Primitive) -> int:
    """Returns the number of a primitive's faces, without reading them."""
    index = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
    corners = glb.item(glb.json.accessors, index, "accessors").count
    return corners // 3 if primitive.mode == schema.TRIANGLES else max(corners - 2, 0)


def read(glb: Glb, primitive: schema.Primitive, texture: schema.TextureUse | None, owner: str) -> Triangles:
    """Returns a primitive's triangles, with the UVs that its texture uses. `owner` names the object in messages."""
    count = glb.item(glb.json.accessors, primitive.attributes["POSITION"], "accessors").count
    faces = _faces(glb, primitive, count)
    if faces.min(initial=0) < 0 or faces.max(initial=-1) >= count:
        raise glb.damaged(phrase('"{owner}" has a face that names a vertex which it lacks.', owner=owner))
    used: slice | NDArray[Any] = slice(None)
    if "NORMAL" not in primitive.attributes:  # glTF then means flat faces, which share no vertex.
        used, faces = faces.ravel(), np.arange(faces.size).reshape(-1, 3)
    elif count > faces.size:  # Some programs give all primitives one list of vertices.
        used, faces = np.unique(faces, return_inverse=True)

    def attribute(name: str, *widths: int) -> NDArray[Any] | None:
        if (index := primitive.attributes.get(name)) is None:
            return None
        if len(rows := glb.array(index, *widths)) != count:
            raise glb.damaged(
                phrase('The {name} of "{owner}" does not have a value for each vertex.', name=name, owner=owner)
            )
        is_fraction = glb.json.accessors[index].normalized and rows.dtype.kind != "f"
        return rows[used] / np.iinfo(rows.dtype).max if is_fraction else rows[used]

    positions, moved = attribute("POSITION", 3), texture and texture.extensions.transform
    assert positions is not None
    uv_set = moved.tex_coord if moved and moved.tex_coord is not None else texture.tex_coord if texture else 0
    uvs = attribute(f"TEXCOORD_{uv_set}", 2)
    if moved and uvs is not None:
        turn = np.array([[cos(moved.rotation), -sin(moved.rotation)], [sin(moved.rotation), cos(moved.rotation)]])
        uvs = (uvs * moved.scale) @ turn + moved.offset
    return Triangles(positions, attribute("NORMAL", 3), uvs, attribute("COLOR_0", 3, 4), faces.reshape(-1, 3))


def _faces(glb: Glb, primitive: schema.Primitive, vertex_count: int) -> NDArray[Any]:
    corners = (
        np.arange(vertex_count) if primitive.indices is None else glb.array(primitive.indices, 1)[:, 0].astype(int)
    )
    if primitive.mode == schema.TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(max(len(corners) - 2, 0))
    if primitive.mode == schema.TRIANGLE_FAN:
        return corners[np.stack([first + 1, first + 2, first * 0], axis=1)]
    return corners[np.stack([first, first + 1 + first % 2, first + 2 - first % 2], axis=1)]
