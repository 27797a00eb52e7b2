"""An asset's geometry is one run of bytes. The asset's glTF and every level that places the asset point into it."""

from collections.abc import Callable

from msgspec import Struct

from pipeline.export.gltf import colour
from pipeline.export.gltf.document import COMPONENT_TYPES, INDICES, VERTICES, Document, Json
from pipeline.export.gltf.shared_files import SharedFile
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import Geometry
from pipeline.scene.nodes import Primitive, Vector

_FLOAT, _SHORT = 5126, 5123


class _Format(Struct, frozen=True):
    """A format says how glTF stores one of the scene's attributes."""

    semantic: str
    stride: int
    component_type: int
    type: str
    normalized: bool = False
    convert: Callable[[Array], Array] = lambda values: values


_FORMATS = {
    "position": _Format("POSITION", 12, _FLOAT, "VEC3"),
    "normal": _Format("NORMAL", 12, _FLOAT, "VEC3"),
    "uv": _Format("TEXCOORD_0", 8, _FLOAT, "VEC2"),
    "colour": _Format("COLOR_0", 8, _SHORT, "VEC4", normalized=True, convert=colour.attribute),
    "joints": _Format("JOINTS_0", 8, _SHORT, "VEC4"),
    "weights": _Format("WEIGHTS_0", 16, _FLOAT, "VEC4"),
}
"""The attributes are stored in this order, and the indices follow them."""


class Accessor(Struct, rename="camel", omit_defaults=True, gc=False):
    """A level has thousands of accessors, and a Struct is made and written faster than a dict."""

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
    def __init__(self, document: Document, geometry: Geometry, shared: SharedFile | None) -> None:
        """`shared` is the asset's own .bin, which begins with its geometry. Without it, the geometry is copied."""
        self._list = document.lists["accessors"]
        self._index_type = COMPONENT_TYPES[geometry.triangles.dtype]
        self._triangle_bytes = 3 * geometry.triangles.itemsize
        self._made: dict[int, Accessors] = {}
        formats = {name: stored for name, stored in _FORMATS.items() if name in geometry.attributes}
        self._formats = list(formats.values())
        if shared:
            buffer, offset = document.shared_data(shared)
        else:
            arrays = (stored.convert(geometry.attributes[name]) for name, stored in formats.items())
            buffer, offset = document.append(b"".join(array.tobytes() for array in (*arrays, geometry.triangles)))
        self._first_view = len(document.lists["bufferViews"])
        views: list[Json] = [
            {"byteLength": stored.stride * len(geometry.positions), "byteStride": stored.stride, "target": VERTICES}
            for stored in self._formats
        ]
        for view in [*views, {"byteLength": geometry.triangles.nbytes, "target": INDICES}]:
            document.add("bufferViews", {"buffer": buffer, "byteOffset": offset, **view})
            offset += view["byteLength"]

    def accessors(self, primitive: Primitive) -> Accessors:
        if primitive.first_vertex not in self._made:
            view, start, count = self._first_view, primitive.first_vertex, primitive.vertex_count
            accessors, attributes = self._list, {}
            for f in self._formats:
                attributes[f.semantic] = len(accessors)
                accessors.append(Accessor(view, start * f.stride, count, f.component_type, f.type, f.normalized))
                view += 1
            position = accessors[attributes["POSITION"]]
            position.min, position.max = primitive.low, primitive.high
            self._made[start] = Accessors(attributes, len(accessors))
            first_index = primitive.first_triangle * self._triangle_bytes
            accessors.append(Accessor(view, first_index, primitive.triangle_count * 3, self._index_type, "SCALAR"))
        return self._made[primitive.first_vertex]
