"""This module reads our glTF files back, with none of the code that wrote them."""

import json
import shutil
import struct
import subprocess
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import numpy as np
import pytest
import trimesh

from support.project import CHECKOUT, lacking, pixels

_DTYPES = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Gltf:
    def __init__(self, path):
        self.path = Path(path)
        data = self.path.read_bytes()
        if data[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", data, 12)
            self.json, self.buffers = json.loads(data[20 : 20 + length]), [data[28 + length :]]
        else:
            self.json = json.loads(data)
            self.buffers = [self.file(buffer["uri"]).read_bytes() for buffer in self.json.get("buffers", ())]
        self.nodes = self.json.get("nodes", [])

    def file(self, uri):
        return (self.path.parent / unquote(uri)).resolve()

    def array(self, index):
        accessor = self.json["accessors"][index]
        view, width = self.json["bufferViews"][accessor["bufferView"]], _WIDTHS[accessor["type"]]
        offset = view["byteOffset"] + accessor.get("byteOffset", 0)
        values = np.frombuffer(
            self.buffers[view["buffer"]], _DTYPES[accessor["componentType"]], accessor["count"] * width, offset
        )
        return values.reshape(-1, width) / 65535 if accessor.get("normalized") else values.reshape(-1, width)

    def node(self, name):
        return next(node for node in self.nodes if node["name"] == name)

    def with_role(self, role):
        return [node for node in self.nodes if node.get("extras", {}).get("role") == role]

    def primitives(self, node):
        return self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []

    def materials(self, name):
        return [self.json["materials"][primitive["material"]] for primitive in self.primitives(self.node(name))]

    def attribute(self, name, attribute):
        return self.array(self.primitives(self.node(name))[0]["attributes"][attribute])

    def texture_file(self, info):
        return self.file(self.json["images"][self.json["textures"][info["index"]]["source"]]["uri"])

    def base_file(self, name):
        return self.texture_file(self.materials(name)[0]["pbrMetallicRoughness"]["baseColorTexture"])

    def base_pixels(self, name):
        return pixels(self.base_file(name))

    def triangles(self, node):
        """Returns a node's triangles as (n, 3, 3), in the space of the node's parent."""
        parts = [
            self.array(p["attributes"]["POSITION"])[self.array(p["indices"]).reshape(-1, 3)]
            for p in self.primitives(node)
        ]
        return trimesh.transform_points(np.concatenate(parts).reshape(-1, 3), matrix(node)).reshape(-1, 3, 3)

    def all_triangles(self):
        """Yields the triangles of each mesh, in the file's space."""
        waiting = [(self.nodes[index], np.eye(4)) for index in self.json["scenes"][0].get("nodes", ())]
        for node, outer in waiting:
            waiting += [(self.nodes[index], outer @ matrix(node)) for index in node.get("children", ())]
            if "mesh" in node:
                yield trimesh.transform_points(self.triangles(node).reshape(-1, 3), outer).reshape(-1, 3, 3)

    def animation(self, name):
        return next(animation for animation in self.json["animations"] if animation["name"] == name)

    def channels(self, animation):
        """Yields each channel of an animation as (target, interpolation, times, values)."""
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            yield (
                channel["target"],
                sampler["interpolation"],
                self.array(sampler["input"])[:, 0],
                self.array(sampler["output"]),
            )

    def pointed_at(self, target):
        value = self.json
        for key in target["extensions"]["KHR_animation_pointer"]["pointer"].split("/")[1:]:
            value = value[int(key) if isinstance(value, list) else key]
        return value


def matrix(node):
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    result = trimesh.transformations.quaternion_matrix([w, x, y, z]) @ np.diag([*node.get("scale", (1, 1, 1)), 1])
    result[:3, 3] = node.get("translation", (0, 0, 0))
    return result


def _closed(schema):
    """Returns a schema that refuses unknown keys. Users must allow for new keys, but we must describe all of ours."""
    if not isinstance(schema, dict):
        return schema
    return {key: _closed(value) for key, value in schema.items()} | (
        {"additionalProperties": False} if "required" in schema else {}
    )


_EXTRAS = jsonschema.Draft202012Validator(
    _closed(json.loads((CHECKOUT / "pipeline/schemas/extras.schema.json").read_bytes()))
)


def _assert_extras_are_described(gltf):
    def kind_of(item):
        return repr(
            {
                key: type(value) if key in ("name", "properties") or type(value) is int else value
                for key, value in item.get("extras", {}).items()
            }
        )

    lists = ("scenes", "nodes", "materials", "animations")
    distinct = {name: list({kind_of(item): item for item in gltf.json.get(name, ())}.values()) for name in lists}
    _EXTRAS.validate(distinct | {"asset": gltf.json["asset"]})


def validate(files):
    """Asserts that the Khronos validator finds no error or warning in the glTF files."""
    if shutil.which("node") and (CHECKOUT / "node_modules/gltf-validator").is_dir():
        script = Path(__file__).with_name("validate.cjs")
        run = subprocess.run(
            ["node", script], input=json.dumps(list(map(str, files))), capture_output=True, text=True, check=True
        )
        assert json.loads(run.stdout) == {"checked": len(files), "issues": []}
    else:
        lacking.append("only the Khronos validation was left out: run `npm install`")


def assert_valid(folder):
    """Asserts that every glTF and JSON file in a folder is valid. Returns how many glTF files there are."""
    files = [str(path) for pattern in ("*.gltf", "*.glb") for path in Path(folder).rglob(pattern)]
    validate(files)
    for name in ("catalogue", "index", "level"):
        schema = json.loads((CHECKOUT / f"pipeline/schemas/{name}.schema.json").read_text())
        for path in Path(folder).rglob(f"{name}.json"):
            jsonschema.validate(json.loads(path.read_bytes()), schema)
    for file in files:
        gltf = Gltf(file)
        for kind in ("nodes", "meshes", "materials"):
            names = [item["name"] for item in gltf.json.get(kind, ())]
            assert len(set(names)) == len(names), (file, kind)
        assert "extensionsRequired" not in gltf.json
        _assert_extras_are_described(gltf)
        for animation in gltf.json.get("animations", ()):
            for target, _, _, values in gltf.channels(animation):
                if target["path"] == "pointer":  # The validator accepts one that points at nothing.
                    assert gltf.pointed_at(target) == pytest.approx(values[0].tolist(), abs=1e-6)
    return len(files)
