"""`GlbWriter` writes a GLB for users to edit.

The Blender extension holds a copy of this module, so the module imports only numpy and Python's own library.
"""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
NO_MATERIAL = -1
JPEG_START, PNG_START = b"\xff\xd8", b"\x89PNG"
UNLIT = "KHR_materials_unlit"
_COMPONENT_TYPES = {"u2": 5123, "u4": 5125, "f4": 5126}
_VERTICES, _INDICES = 34962, 34963


@dataclass
class Mesh:
    """A mesh is in its node's space, with Y up."""

    positions: NDArray[Any]
    normals: NDArray[Any]
    uvs: NDArray[Any]
    colours: NDArray[Any] | None
    """The colours are linear, from 0 to 1, and have the shape (v, 4)."""
    faces: NDArray[Any]
    materials: NDArray[Any]
    """This holds each face's material, or `NO_MATERIAL`."""


@dataclass
class Material:
    name: str
    extras: Json
    texture: int | None = None
    colour: Sequence[float] = (1, 1, 1, 1)
    alpha_mode: str = "OPAQUE"
    two_sided: bool = False
    is_unlit: bool = False


class GlbWriter:
    def __init__(self) -> None:
        self._lists: defaultdict[str, list[Any]] = defaultdict(list)
        self._data = bytearray()

    def add_texture(self, name: str, image: bytes) -> int:
        """Adds a texture, and returns its index. `image` is a JPEG or a PNG."""
        kind = "image/jpeg" if image.startswith(JPEG_START) else "image/png"
        source = self._add("images", {"name": name, "mimeType": kind, "bufferView": self._view(image)})
        return self._add("textures", {"source": source})

    def add_material(self, material: Material) -> int:
        surface: Json = {"baseColorFactor": list(material.colour), "metallicFactor": 0}
        if material.texture is not None:
            surface["baseColorTexture"] = {"index": material.texture}
        written: Json = {"name": material.name, "pbrMetallicRoughness": surface, "alphaMode": material.alpha_mode}
        written |= {"doubleSided": material.two_sided, "extras": material.extras}
        if material.is_unlit:
            written["extensions"], self._lists["extensionsUsed"] = {UNLIT: {}}, [UNLIT]
        return self._add("materials", written)

    def add_node(self, name: str, pose: Sequence[Sequence[float]], extras: Json, mesh: Mesh | None = None) -> None:
        """Adds a node. `pose` is the position, the rotation as x, y, z, w, and the scale."""
        position, rotation, scale = map(list, pose)
        node: Json = {"name": name, "translation": position, "rotation": rotation, "scale": scale, "extras": extras}
        if mesh and len(mesh.faces):
            primitives = [self._primitive(mesh, material) for material in np.unique(mesh.materials).tolist()]
            node["mesh"] = self._add("meshes", {"name": name, "primitives": primitives})
        self._add("nodes", node)

    def finish(self, name: str, extras: Json) -> bytes:
        roots = list(range(len(self._lists["nodes"])))
        if self._data:
            self._add("buffers", {"byteLength": len(self._data)})
        document = {
            "asset": {"version": "2.0", "generator": "meteor-pipeline"},
            "scene": 0,
            "scenes": [{"name": name, "extras": extras} | ({"nodes": roots} if roots else {})],
            **{kind: items for kind, items in self._lists.items() if items},  # glTF allows no empty list.
        }
        return container(json.dumps(document, separators=(",", ":"), allow_nan=False).encode(), bytes(self._data))

    def _primitive(self, mesh: Mesh, material: int) -> Json:
        used, faces = _own_vertices(mesh.faces[mesh.materials == material])
        attributes = {
            "POSITION": self._accessor(mesh.positions[used], "f4", _VERTICES, is_bounded=True),
            "NORMAL": self._accessor(mesh.normals[used], "f4", _VERTICES),
            "TEXCOORD_0": self._accessor(mesh.uvs[used], "f4", _VERTICES),
        }
        if mesh.colours is not None:  # With 8 linear bits, dark colours would change.
            attributes["COLOR_0"] = self._accessor((mesh.colours[used].clip(0, 1) * 65535).round(), "u2", _VERTICES)
        primitive = {"attributes": attributes, "indices": self._accessor(faces.ravel(), "u4", _INDICES)}
        return primitive if material == NO_MATERIAL else primitive | {"material": material}

    def _accessor(self, values: NDArray[Any], kind: str, target: int, is_bounded: bool = False) -> int:
        values = values.astype(f"<{kind}")
        accessor = {
            "bufferView": self._view(values.tobytes(), target=target),
            "componentType": _COMPONENT_TYPES[kind],
            "count": len(values),
            "type": "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}",
        }
        if kind == "u2":
            accessor["normalized"] = True
        if is_bounded:
            accessor |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        return self._add("accessors", accessor)

    def _view(self, data: bytes, **keys: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(data), **keys}
        self._data += data + bytes(-len(data) % 4)
        return self._add("bufferViews", view)

    def _add(self, kind: str, item: Json) -> int:
        self._lists[kind].append(item)
        return len(self._lists[kind]) - 1


def container(text: bytes, data: bytes) -> bytes:
    """Returns the GLB that holds a glTF's JSON and its buffer."""
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", data)]
    body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks if chunk)
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def _own_vertices(faces: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the vertices that the faces use, and the faces with indices into that list of vertices.

    Blender drops a face that names one vertex twice, or the same three vertices as another face, as a back face often
    does. So such a face gets copies of its vertices.
    """
    used, renumbered = np.unique(faces, return_inverse=True)
    renumbered = renumbered.reshape(-1, 3)
    corners = np.sort(renumbered, axis=1)
    order = np.lexsort(corners.T)
    is_dropped = (corners[:, 1:] == corners[:, :-1]).any(axis=1)
    is_dropped[order[1:]] |= (corners[order[1:]] == corners[order[:-1]]).all(axis=1)
    copies = faces[is_dropped].ravel()
    renumbered[is_dropped] = len(used) + np.arange(len(copies)).reshape(-1, 3)
    return np.concatenate([used, copies]), renumbered
