"""A document is a glTF file that is being built. It has its lists and its own buffer, and is saved as glTF or GLB."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh3_128_hexdigest

from pipeline.export.gltf.shared_files import SharedFile
from pipeline.io.glb.writing import container
from pipeline.names import UniqueNames, uri
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Pose

Json = dict[str, Any]
VERTICES, INDICES = 34962, 34963
COMPONENT_TYPES = {np.dtype(np.uint16): 5123, np.dtype(np.uint32): 5125, np.dtype(np.float32): 5126}
_SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
_LINEAR, _TRILINEAR = 9729, 9987
_AT_REST = Pose()
# Godot would turn a node called "cart_wheel" into a VehicleWheel3D, and drop one called "x_noimp".
_GODOT_HINTS = (
    "col|convcol|colonly|convcolonly|occ|occonly|navmesh|vehicle|wheel|rigid|noimp|alpha|vcol|loop|loop_mode|cycle"
)
# Godot reads each of .:@/"% as _, and then skips digits, spaces and _ at a name's end.
_HINT_AT_THE_END = re.compile(rf'[-_.:@/"%]({_GODOT_HINTS})[\d\0- _.:@/"%]*$', re.IGNORECASE)
_HINT_ANYWHERE = re.compile(rf"\$(?={_GODOT_HINTS})", re.IGNORECASE)
_LOOPS_BY_NAME = re.compile(r"^(?=loop|cycle)|(?:(?<=loop)|(?<=cycle))$", re.IGNORECASE)
_SMALLEST_SCALE = 1e-6
"""No scale is exactly 0, since an importer that keeps a node as a matrix could not find the node's rotation."""


class Document:
    def __init__(self, path: str, embed: Callable[[str], bytes] | None = None) -> None:
        """With `embed`, which reads a file of the build directory, images go into the document's own buffer."""
        self.path = path
        self.extensions: set[str] = set()
        self._roots: list[int] = []
        self.lists: defaultdict[str, list[Any]] = defaultdict(list)
        self.names: defaultdict[str, UniqueNames] = defaultdict(UniqueNames)
        self.scene_extras: Json = {}
        self._embed = embed
        self._data = bytearray()
        self._own_buffer: int | None = None
        self._shared: dict[tuple[str, ...], int] = {}

    def add(self, kind: str, item: object) -> int:
        items = self.lists[kind]
        items.append(item)
        return len(items) - 1

    def add_node(self, name: str, pose: Pose, extras: Json) -> tuple[int, Json]:
        node: Json = {"name": name}
        if pose.position != _AT_REST.position:
            node["translation"] = pose.position
        if pose.rotation != _AT_REST.rotation:
            node["rotation"] = pose.rotation
        if pose.scale != _AT_REST.scale:
            node["scale"] = [part or _SMALLEST_SCALE for part in pose.scale]
        node["extras"] = extras
        return self.add("nodes", node), node

    def attach(self, node: int, parent: int | None = None) -> None:
        siblings = self._roots if parent is None else self.lists["nodes"][parent].setdefault("children", [])
        siblings.append(node)

    def append(self, data: bytes) -> tuple[int, int]:
        """Adds bytes to the document's own buffer. Returns the buffer's index and the offset of the bytes."""
        if self._own_buffer is None:
            self._own_buffer = self.add("buffers", {})
        offset = len(self._data)
        self._data += data
        self._data += bytes(-len(data) % 4)
        return self._own_buffer, offset

    def view(self, data: bytes, **keys: int) -> int:
        buffer, offset = self.append(data)
        return self.add("bufferViews", {"buffer": buffer, "byteOffset": offset, "byteLength": len(data), **keys})

    def accessor(self, array: Array, target: int | None = None, bounded: bool = False) -> int:
        """Adds an accessor for (n,) or (n, k) values. Integers in a vertex attribute are normalised."""
        columns = array.reshape(len(array), -1)
        accessor: Json = {
            "bufferView": self.view(array.tobytes(), **({"target": target} if target else {})),
            "componentType": COMPONENT_TYPES[array.dtype],
            "count": len(array),
            "type": _SHAPES[columns.shape[1]],
        }
        if target == VERTICES and array.dtype.kind == "u":
            accessor["normalized"] = True
        if bounded:
            accessor["min"], accessor["max"] = columns.min(axis=0).tolist(), columns.max(axis=0).tolist()
        return self.add("accessors", accessor)

    def texture(self, path: str, wrap: str = "repeat") -> int:
        def sampler() -> Json:
            return {"magFilter": _LINEAR, "minFilter": _TRILINEAR, "wrapS": _WRAPS[wrap], "wrapT": _WRAPS[wrap]}

        def image() -> Json:
            name = self.names["images"].claim(path.rpartition("/")[2])
            if self._embed is None:
                return {"name": name, "uri": uri(path, self.path)}
            kind = "image/png" if path.endswith(".png") else "image/jpeg"
            return {"name": name, "mimeType": kind, "bufferView": self.view(self._embed(path))}

        def texture() -> Json:
            return {"sampler": self._once(sampler, "samplers", wrap), "source": self._once(image, "images", path)}

        return self._once(texture, "textures", path, wrap)

    def texture_reference(self, path: str, wrap: str = "repeat") -> Json:
        """Returns a texture's index for `extras`. Importers resolve no index there, so a file's URI is given too."""
        return {"index": self.texture(path, wrap)} | ({} if self._embed else {"uri": uri(path, self.path)})

    def file_reference(self, path: str) -> Json:
        """Returns a file's URI for `extras`. In a pack, it returns the buffer view that holds the file."""
        if self._embed is None:
            return {"uri": uri(path, self.path)}
        if ("file", path) not in self._shared:
            self._shared["file", path] = self.view(self._embed(path))
        return {"buffer_view": self._shared["file", path]}

    def shared_data(self, file: SharedFile) -> tuple[int, int]:
        """Returns the buffer and offset of another file's bytes. A pack copies the bytes into its own buffer."""
        if self._embed:
            return self.append(self._embed(file.path))
        return self.add("buffers", self._buffer_in(file)), 0

    def _buffer_in(self, file: SharedFile) -> Json:
        # Godot imports a glTF again only if the .gltf itself has changed, so the .gltf holds each buffer's digest.
        return {"uri": uri(file.path, self.path), "byteLength": file.size, "extras": {"digest": file.digest}}

    def as_gltf(self, name: str) -> dict[str, bytes]:
        """Returns the files to write, by path."""
        buffer = SharedFile(self.path.removesuffix(".gltf") + ".bin", len(self._data), xxh3_128_hexdigest(self._data))
        files = {self.path: self._json(name, self._buffer_in(buffer), {})}
        return {buffer.path: bytes(self._data)} | files if self._data else files

    def as_glb(self, name: str, extras: Json) -> bytes:
        return container(self._json(name, {}, {"extras": extras} if extras else {}), bytes(self._data))

    def _once(self, make: Callable[[], Json], kind: str, *key: str) -> int:
        if (kind, *key) not in self._shared:
            self._shared[kind, *key] = self.add(kind, make())
        return self._shared[kind, *key]

    def _json(self, name: str, own_buffer: Json, asset: Json) -> bytes:
        if self._own_buffer is not None:
            self.lists["buffers"][self._own_buffer] = own_buffer | {"byteLength": len(self._data)}
        extras = {"extras": self.scene_extras} if self.scene_extras else {}
        # glTF allows no empty list.
        lists = {"extensionsUsed": sorted(self.extensions), **self.lists}
        return msgspec.json.encode(
            {
                "asset": {"version": "2.0", "generator": "meteor-pipeline", **asset},
                "scene": 0,
                "scenes": [{"name": name} | ({"nodes": self._roots} if self._roots else {}) | extras],
                **{kind: items for kind, items in lists.items() if items},
            }
        )


def inert(name: str) -> str:
    """Returns a name that no importer takes for an instruction."""
    name = _HINT_ANYWHERE.sub("$ ", name)
    return f"{name}#1" if _HINT_AT_THE_END.search(name[-100:]) else name


def inert_clip(name: str) -> str:
    """Returns a clip's name in a form that Godot loops only if it has our own ending, -loop."""
    return name if name.endswith("-loop") else _LOOPS_BY_NAME.sub("#", inert(name))
