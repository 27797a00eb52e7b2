"""An asset's geometry as one run of bytes, which its own glTF and every level that places it point into."""

from dataclasses import dataclass

from pipeline.export import colour
from pipeline.export.document import COMPONENT_TYPES, INDICES, VERTICES, Document, Json
from pipeline.names import uri
from pipeline.scene import Geometry, Primitive

_FLOAT, _SHORT = 5126, 5123
# In the order in which they are stored, with the bytes that one vertex takes. The indices follow.
_STRIDES = (12, 12, 8, 8)


@dataclass
class Accessors:
    attributes: dict[str, int]
    indices: int


class GeometryViews:
    def __init__(self, document: Document, geometry: Geometry, shared: tuple[str, int] | None) -> None:
        """`shared` is the path and size of a .bin that begins with this geometry. Without it, it is copied in."""
        self._list = document.lists["accessors"]
        self._index_type = COMPONENT_TYPES[geometry.triangles.dtype]
        self._triangle_bytes = 3 * geometry.triangles.itemsize
        self._made: dict[int, Accessors] = {}
        if shared:
            buffer, offset = document.add("buffers", {"uri": uri(shared[0], document.path), "byteLength": shared[1]}), 0
        else:
            arrays = (geometry.positions, geometry.normals, geometry.uvs, colour.attribute(geometry.colours))
            buffer, offset = document.append(b"".join(array.tobytes() for array in (*arrays, geometry.triangles)))
        self._first_view = len(document.lists["bufferViews"])
        views: list[Json] = [
            {"byteLength": stride * len(geometry.positions), "byteStride": stride, "target": VERTICES}
            for stride in _STRIDES
        ]
        for view in [*views, {"byteLength": geometry.triangles.nbytes, "target": INDICES}]:
            document.add("bufferViews", {"buffer": buffer, "byteOffset": offset, **view})
            offset += view["byteLength"]

    def accessors(self, primitive: Primitive) -> Accessors:
        if primitive.first_vertex not in self._made:
            view, start, count, at = self._first_view, primitive.first_vertex, primitive.vertex_count, len(self._list)
            # Written out, since a level has thousands of these.
            # fmt: off
            self._list += (
                {"bufferView": view, "byteOffset": start * 12, "count": count, "componentType": _FLOAT, "type": "VEC3",
                 "min": primitive.low, "max": primitive.high},
                {"bufferView": view + 1, "byteOffset": start * 12, "count": count, "componentType": _FLOAT,
                 "type": "VEC3"},
                {"bufferView": view + 2, "byteOffset": start * 8, "count": count, "componentType": _FLOAT,
                 "type": "VEC2"},
                {"bufferView": view + 3, "byteOffset": start * 8, "count": count, "componentType": _SHORT,
                 "type": "VEC4", "normalized": True},
                {"bufferView": view + 4, "byteOffset": primitive.first_triangle * self._triangle_bytes,
                 "count": primitive.triangle_count * 3, "componentType": self._index_type, "type": "SCALAR"},
            )
            # fmt: on
            attributes = {"POSITION": at, "NORMAL": at + 1, "TEXCOORD_0": at + 2, "COLOR_0": at + 3}
            self._made[primitive.first_vertex] = Accessors(attributes, at + 4)
        return self._made[primitive.first_vertex]
