"""This module reads our files, and gives their geometry to Blender's own glTF importer."""

import json
import struct
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import bpy

from .words import UserError, translated

Json = dict[str, Any]
AnyPath = Path | zipfile.Path
_UNTOUCHED = {"COLOR_1": "COLOR_0", "TEXCOORD_1": "TEXCOORD_0"}
"""Each key is an attribute with the game's own values. It replaces the stand-in's attribute that its value names."""


@contextmanager
def reading(path: AnyPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = "Cannot read {path}: {cause}. Keep the whole build directory together."
        raise UserError(translated(message, path=error.filename, cause=error.strerror)) from error
    except (ValueError, LookupError, TypeError, AttributeError, struct.error, zipfile.BadZipFile) as error:
        raise UserError(translated("{path} is damaged, or was not built by meteor-pipeline.", path=path)) from error


class Gltf:
    """A .gltf or .glb is read with all the files it refers to, so a missing file is found before the scene changes."""

    def __init__(self, path: AnyPath) -> None:
        with reading(path):
            text, binary = split_glb(path.read_bytes())
            self.json: Json = json.loads(text)
            if self.json["asset"]["generator"] != "meteor-pipeline":
                raise ValueError
            self._buffers = [
                read_beside(path, buffer["uri"]) if "uri" in buffer else binary for buffer in self._list("buffers")
            ]
            self.images = [
                read_beside(path, image["uri"]) if "uri" in image else self._view(image["bufferView"])
                for image in self._list("images")
            ]
            sizes = zip(self._buffers, self._list("buffers"), strict=True)
            if any(len(data) < buffer["byteLength"] for data, buffer in sizes):
                raise ValueError

    def import_into(self, collection: Any) -> list[Any]:
        """Imports the geometry, and returns the new objects. Each material is blank, and has its "gltf_index"."""
        before = set(bpy.data.objects)
        with tempfile.TemporaryDirectory() as folder, in_scene_collection():
            for number, data in enumerate(self._buffers):
                Path(folder, f"{number}.bin").write_bytes(data)
            Path(folder, "level.gltf").write_text(json.dumps(self._without_stand_ins()))
            bpy.ops.import_scene.gltf(filepath=str(Path(folder, "level.gltf")))
        # The shape that bones are drawn with stays in its hidden collection.
        objects = [item for item in bpy.data.objects if item not in before and item.select_get()]
        for item in objects:
            move(item, collection)
        return objects

    def _without_stand_ins(self) -> Json:
        for mesh in self._list("meshes"):
            for attributes in (primitive["attributes"] for primitive in mesh["primitives"]):
                attributes |= {new: attributes.pop(old) for old, new in _UNTOUCHED.items() if old in attributes}
        for clip in self._list("animations"):
            clip["channels"] = [channel for channel in clip["channels"] if "node" in channel["target"]]
        return self.json | {
            "extensionsUsed": [],
            "buffers": [{"uri": f"{n}.bin", "byteLength": len(data)} for n, data in enumerate(self._buffers)],
            "materials": [
                {"name": material["name"], "extras": {"gltf_index": index}}
                for index, material in enumerate(self._list("materials"))
            ],
            "animations": [clip for clip in self._list("animations") if clip["channels"]],
        }

    def _view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        buffer: bytes = self._buffers[view["buffer"]]
        return buffer[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]

    def _list(self, key: str) -> list[Json]:
        return list(self.json.get(key, ()))


@contextmanager
def in_scene_collection() -> Iterator[None]:
    """Makes the scene's own collection active for a while.

    Blender's importer selects the objects that it adds to the active collection, and only the scene's own collection
    always allows that.
    """
    view_layer = bpy.context.view_layer
    active, view_layer.active_layer_collection = view_layer.active_layer_collection, view_layer.layer_collection
    try:
        yield
    finally:
        view_layer.active_layer_collection = active


def read_beside(path: AnyPath, uri: str) -> bytes:
    """Reads the file that a URI names. A path in a zip does not know "..", so the URI is followed part by part."""
    place: Any = path.parent
    for part in unquote(uri).split("/"):
        place = place.parent if part == ".." else place / part
    if type(place) is not type(path):
        raise ValueError(f"{uri} leads out of the zip file")
    return bytes(place.read_bytes())


def move(item: Any, collection: Any) -> None:
    for old in item.users_collection:
        old.objects.unlink(item)
    collection.objects.link(item)


def split_glb(data: bytes) -> tuple[bytes, bytes]:
    """Returns a file's JSON and its binary chunk. The chunk is empty if the file is not a GLB."""
    if not data.startswith(b"glTF"):
        return data, b""
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return data[20:end], data[end + 8 :]
