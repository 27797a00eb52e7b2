"""An asset's geometry as one run of bytes, which its own glTF and every level that places it point into."""

from msgspec import Struct

from pipeline.export.gltf import colour
from pipeline.export.gltf.document import COMPONENT_TYPES, INDICES, VERTICES, Document, Json
from pipeline.names import uri
from pipeline.scene.asset import Geometry
from pipeline.scene.nodes import Primitive, Vector

_FLOAT, _SHORT = 5126, 5123
# In the order in which they are stored, with the bytes that one vertex takes. The indices follow.
_STRIDES = (12, 12, 8, 8)


class _Accessor(Struct, rename="camel", omit_defaults=True, gc=False):
    """A level has thousands, and a Struct is made and written faster than a dict."""

    buffer_view: int
    byte_offset: int
    count: int
    component_type: int
    type: str
    normalized: bool = False
    min: Vector | None = None
    max: Vector | None = None


class Accessors(Struct):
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
            first_index = primitive.first_triangle * self._triangle_bytes
            self._list += (
                _Accessor(view, start * 12, count, _FLOAT, "VEC3", False, primitive.low, primitive.high),
                _Accessor(view + 1, start * 12, count, _FLOAT, "VEC3"),
                _Accessor(view + 2, start * 8, count, _FLOAT, "VEC2"),
                _Accessor(view + 3, start * 8, count, _SHORT, "VEC4", True),
                _Accessor(view + 4, first_index, primitive.triangle_count * 3, self._index_type, "SCALAR"),
            )
            attributes = {"POSITION": at, "NORMAL": at + 1, "TEXCOORD_0": at + 2, "COLOR_0": at + 3}
            self._made[primitive.first_vertex] = Accessors(attributes, at + 4)
        return self._made[primitive.first_vertex]
