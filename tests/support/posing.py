"""This module plays a glTF animation, with none of the code that wrote the animation."""

import numpy as np
from trimesh.transformations import quaternion_slerp

from support.gltf import matrix


def _between(path, times, values, time):
    after = min(np.searchsorted(times, time), len(times) - 1)
    before = max(after - 1, 0)
    share = np.clip((time - times[before]) / (times[after] - times[before] or 1), 0, 1)
    if path == "rotation":
        return quaternion_slerp(values[before].astype(float), values[after].astype(float), share)
    return values[before] + share * (values[after] - values[before])


def posed(gltf, animation=None, time=0):
    """Returns each node's world matrix at one time of an animation."""
    nodes = [dict(node) for node in gltf.nodes]
    for target, _, times, values in gltf.channels(animation) if animation else ():
        if "node" in target:
            nodes[target["node"]][target["path"]] = _between(target["path"], times, values, time)
    matrices = np.zeros((len(nodes), 4, 4))
    waiting = [(root, np.eye(4)) for root in gltf.json["scenes"][0]["nodes"]]
    for index, parent in waiting:
        matrices[index] = parent @ matrix(nodes[index])
        waiting += [(child, matrices[index]) for child in nodes[index].get("children", ())]
    return matrices


def by_name(gltf, matrices):
    return {node["name"]: own for node, own in zip(gltf.nodes, matrices, strict=True)}


def pose_clip(gltf, number):
    return next(animation for animation in gltf.json["animations"] if animation["extras"].get("pose") == number)


def key_times(gltf, animation):
    return gltf.array(animation["samplers"][0]["input"])[:, 0]


def skinned_vertices(gltf, matrices):
    (skin,), body = gltf.json["skins"], next(node for node in gltf.nodes if "skin" in node)
    joints = matrices[skin["joints"]] @ gltf.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    parts = []
    for primitive in gltf.primitives(body):
        own = {name: gltf.array(index) for name, index in primitive["attributes"].items()}
        blended = np.einsum("vk,vkij->vij", own["WEIGHTS_0"], joints[own["JOINTS_0"]])
        moved = np.einsum("vij,vj->vi", blended[:, :3, :3], own["POSITION"]) + blended[:, :3, 3]
        parts.append(moved[gltf.array(primitive["indices"]).ravel()])
    return np.concatenate(parts)
