"""This module compares two builds of a level, object by object, from their outputs alone."""

import json

import numpy as np

from support.gltf import Gltf

_METRES = 5e-4
"""Blender's matrices have 32 bits, and some scenery is 500 m from its pivot."""
_TOLERANCES = {"COLOR_0": 1e-5, "TEXCOORD_0": 1e-4}


def snapshot(build, level_id):
    """Returns all that a built level says of each object, by its unique name, in the level's order."""
    manifest = json.loads((build / f"levels/{level_id}/level.json").read_bytes())
    stage = Gltf(build / f"stages/{manifest['stage']}.gltf")
    found = {}
    for node in (node for node in stage.nodes if "mesh" in node):
        parts = [_primitive(stage, primitive) for primitive in stage.primitives(node)]
        found.setdefault(_label(node), {})["drawn"] = [_pose(node), sorted(parts, key=lambda part: part["material"])]
    level, collision = (Gltf(build / f"levels/{level_id}/{name}.gltf") for name in ("level", "collision"))
    for node in (node for node in level.nodes if "role" in node.get("extras", {})):
        found.setdefault(_label(node), {})["at_start"] = _plain(node["extras"], {})
    for node in collision.nodes:
        triangles = collision.triangles(node)
        found.setdefault(node["name"].removesuffix("-colonly"), {})["blocks"] = [
            triangles.min((0, 1)),
            triangles.max((0, 1)),
        ]
    names = {item["entry"]: item.get("label", item["name"]) for item in manifest["placements"]}
    for kind in ("placements", "spawns", "volumes"):
        for item in manifest[kind]:
            found.setdefault(item.get("label", item["name"]), {}).setdefault(kind, []).append(_plain(item, names))
    for number, point in enumerate(manifest["waypoints"]):
        links = [[link["target"], link["kind"]] for link in point["links"]]
        found[f"waypoint {number}"] = point | {"links": links}
    return found | {"the level": {key: manifest[key] for key in ("name", "modes", "weather")}}


def changed(one, other):
    """Returns the names whose objects differ between two snapshots."""
    return {name for name in one.keys() | other.keys() if not _is_same(one.get(name), other.get(name))}


def _label(node):
    return node["extras"].get("label", node["extras"]["name"])


def _pose(node):
    return {"position": node.get("translation", [0, 0, 0]), "rotation": node.get("rotation", [0, 0, 0, 1])}


def _plain(item, names):
    """Returns an item without its entry numbers, which shift when a mesh is added."""
    kept = {key: value for key, value in item.items() if key not in ("entry", "container", "loot")}
    return kept | {"container": names.get(item.get("container"))}


def _primitive(gltf, primitive):
    material, corners = gltf.json["materials"][primitive["material"]], gltf.array(primitive["indices"])[:, 0]
    image = material["pbrMetallicRoughness"].get("baseColorTexture")
    extras = material["extras"]
    looks = [extras.get(key) for key in ("name", "factors", "cutoff", "scroll")]
    frames = [frame and frame["uri"] for frame in extras.get("flipbook", {}).get("frames", ())]
    described = [*looks, frames, material.get("doubleSided"), image and gltf.texture_file(image).name]
    attributes = {name: gltf.array(index)[corners] for name, index in primitive["attributes"].items()}
    return {"material": repr(described), **attributes}


def _is_same(one, other, key=""):
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_same(one[name], other[name], name) for name in one)
    if key == "rotation":  # A quaternion and its negative are one rotation.
        return np.allclose(one, np.multiply(other, np.sign(np.dot(one, other))), atol=1e-5)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(_is_same(*pair, key) for pair in zip(one, other, strict=True))
    if key == "NORMAL":  # Blender stores a normal by its angles to a face, which fails beside a face without area.
        return one.shape == other.shape and np.median(np.abs(one - other).max(axis=1)) < 0.01
    if isinstance(one, np.ndarray | float) and isinstance(other, np.ndarray | float | int):
        return np.shape(one) == np.shape(other) and np.allclose(one, other, 1e-6, _TOLERANCES.get(key, _METRES))
    return one == other
