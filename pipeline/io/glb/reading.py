"""`Glb` reads a GLB's JSON, arrays and images, and checks each against the file's size. It reads no other file.

trimesh cannot do this job. It drops materials' extras, which hold the game's shaders, and does not keep an image's
original bytes.
"""

from base64 import b64decode
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.io.glb import schema
from pipeline.io.stream import Stream
from pipeline.phrases import Phrase, listed, phrase

T = TypeVar("T")
_KINDS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_COMPONENTS = {number: np.dtype(kind) for number, kind in _KINDS.items()}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_UNDERSTOOD = ("KHR_materials_", "KHR_lights_punctual", "KHR_mesh_quantization", "KHR_texture_transform")


class Glb:
    def __init__(self, data: bytes, file: str) -> None:
        self.file = file
        text, binary = _chunks(Stream(data, file))
        limits.require(len(text), limits.TEXT_BYTES, phrase("bytes of JSON"), file)
        try:
            self.json = msgspec.json.decode(text, type=schema.Document)
        except (ValueError, RecursionError) as error:
            raise BuildError(
                phrase("Its JSON is not valid glTF: {error}. Export it again.", error=error), file
            ) from None
        for what, items in ((phrase("nodes"), self.json.nodes), (phrase("materials"), self.json.materials)):
            limits.require(len(items), limits.OBJECTS, what, file)
        if needed := listed(name for name in self.json.extensions_required if not name.startswith(_UNDERSTOOD)):
            raise BuildError(
                phrase("It needs {needed}. Export it without compression, and with PNG or JPEG images.", needed=needed),
                file,
            )
        self._buffers = [binary if it.uri is None else self._data_in(it.uri) for it in self.json.buffers]
        self._copied_bytes = 0

    def damaged(self, fault: Phrase) -> BuildError:
        return BuildError(phrase("{fault} The file is damaged. Export it again.", fault=fault), self.file)

    def item(self, items: Sequence[T], index: int, what: str) -> T:
        if index >= len(items):
            raise self.damaged(phrase("It refers to {what}[{index}], which it lacks.", what=what, index=index))
        return items[index]

    def image(self, index: int) -> bytes:
        image = self.item(self.json.images, index, "images")
        data = self._data_in(image.uri or "") if image.buffer_view is None else self._view(image.buffer_view)
        self._count_copy(len(data))
        return bytes(data)

    def array(self, index: int, *widths: int) -> NDArray[Any]:
        """Returns an accessor's rows as they are stored. They must have one of the `widths`."""
        accessor = self.item(self.json.accessors, index, "accessors")
        kind, shape = _COMPONENTS[accessor.component_type], (accessor.count, _WIDTHS.get(accessor.type, 0))
        if shape[1] not in widths:
            raise self.damaged(phrase("accessors[{index}] has the wrong type.", index=index))
        limits.require(
            accessor.count, 3 * limits.ELEMENTS, phrase("values in accessors[{index}]", index=index), self.file
        )
        if accessor.buffer_view is None:
            rows = np.broadcast_to(np.zeros(1, kind), shape)
        else:
            rows = self._rows(accessor.buffer_view, accessor.byte_offset, kind, shape)
        return self._with_changes(rows, accessor.sparse) if accessor.sparse else rows

    def _with_changes(self, rows: NDArray[Any], sparse: schema.Sparse) -> NDArray[Any]:
        where, what = sparse.indices, sparse.values
        places = self._rows(where.buffer_view, where.byte_offset, _COMPONENTS[where.component_type], (sparse.count, 1))
        values = self._rows(what.buffer_view, what.byte_offset, rows.dtype, (sparse.count, rows.shape[1]))
        if sparse.count > len(rows) or places.max(initial=0) >= len(rows):
            raise self.damaged(phrase("A sparse accessor changes a value that it lacks."))
        self._count_copy(rows.nbytes)
        changed = rows.copy()
        changed[places[:, 0]] = values
        return changed

    def _rows(self, view: int, offset: int, kind: np.dtype[Any], shape: tuple[int, int]) -> NDArray[Any]:
        data, row_bytes = self._view(view), shape[1] * kind.itemsize
        stride = self.json.buffer_views[view].byte_stride or row_bytes
        if offset + max((shape[0] - 1) * stride + row_bytes, 0) > len(data):
            raise self.damaged(phrase("An accessor runs past the end of bufferViews[{view}].", view=view))
        return np.ndarray(shape, kind, data, offset, (stride, kind.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.item(self.json.buffer_views, index, "bufferViews")
        buffer, end = self.item(self._buffers, view.buffer, "buffers"), view.byte_offset + view.byte_length
        if end > len(buffer):
            raise self.damaged(phrase("bufferViews[{index}] runs past the end of its buffer.", index=index))
        return buffer[view.byte_offset : end]

    def _data_in(self, uri: str) -> memoryview:
        if not uri.startswith("data:"):
            message = phrase(
                'It refers to the file "{uri}". Export it as one GLB that holds its meshes and images.', uri=uri[:100]
            )
            raise BuildError(message, self.file)
        try:
            return memoryview(b64decode(uri.partition(",")[2]))
        except ValueError:
            raise self.damaged(phrase("A data URI is not in Base64.")) from None

    def _count_copy(self, size: int) -> None:
        """Counts copied bytes against a limit, since a small file can refer to the same bytes any number of times."""
        self._copied_bytes += size
        limits.require(self._copied_bytes, limits.FILE_BYTES, phrase("bytes of images and sparse arrays"), self.file)


def _chunks(stream: Stream) -> tuple[memoryview, memoryview]:
    """Returns a GLB's JSON and its binary buffer."""
    stream.expect(b"glTF", phrase("a GLB"))
    version, size = stream.unpack("II")
    if version != 2:
        raise stream.error(phrase("this is version {version} of glTF. Export it as glTF 2.0.", version=version))
    body = stream.part(size - stream.position)

    def chunk(kind: bytes, what: Phrase) -> memoryview:
        length = body.u32()
        body.expect(kind, what)
        return body.take(length)

    return chunk(b"JSON", phrase("a GLB's JSON")), chunk(
        b"BIN\0", phrase("a GLB's buffer")
    ) if body.remaining else memoryview(b"")
