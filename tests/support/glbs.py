"""This module makes a stage's GLB as another program would, changes a GLB's JSON, and reads the game's files back."""

import io
import json
import struct

import numpy as np
import trimesh
from PIL import Image
from trimesh.transformations import rotation_matrix, translation_matrix
from trimesh.visual.material import PBRMaterial

from pipeline.games.meteor.formats import des, gmb
from pipeline.games.meteor.glb import reading


def ordinary(texture_kind="PNG"):
    """Returns trimesh's GLB of a floor, a mirrored pillar in a scaled group, and two spawns. It has Z up inside."""
    picture = io.BytesIO()
    Image.new("RGB", (4, 4), (10, 200, 30)).save(picture, texture_kind)
    floor, pillar = trimesh.creation.box((10, 10, 1)), trimesh.creation.box((1, 1, 2))
    road = PBRMaterial("asphalt", baseColorTexture=Image.open(picture))
    floor.visual = trimesh.visual.TextureVisuals(floor.vertices[:, :2], road)
    pillar.visual = trimesh.visual.TextureVisuals(material=PBRMaterial("red", baseColorFactor=(255, 0, 0, 255)))
    scene = trimesh.Scene()
    scene.graph.update("Z up", matrix=rotation_matrix(-np.pi / 2, (1, 0, 0)))
    scene.graph.update("Group", "Z up", matrix=translation_matrix((3, 0, 0)) @ np.diag([2, 2, 2, 1]))
    scene.add_geometry(floor, "Floor", parent_node_name="Z up", transform=translation_matrix((0, 0, -0.5)))
    mirrored = translation_matrix((0, 1, 1)) @ np.diag([-1, 1, 1, 1])
    scene.add_geometry(pillar, "Big pillar", parent_node_name="Group", transform=mirrored)
    scene.graph.update(
        "D_user01", "Z up", matrix=translation_matrix((-1, 0, 0.1)) @ rotation_matrix(np.pi / 2, (0, 0, 1))
    )
    scene.add_geometry(trimesh.creation.box(), "teamA01.001", parent_node_name="Z up")
    return changed(scene.export(file_type="glb"), lambda document: document["images"][0].update(name="asphalt.png"))


def split(glb):
    (length,) = struct.unpack_from("<I", glb, 12)
    return json.loads(glb[20 : 20 + length]), glb[28 + length :]


def joined(document, data):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def changed(glb, change):
    document, data = split(glb)
    change(document)
    return joined(document, data)


def node(document, name):
    return next(node for node in document["nodes"] if node.get("name") == name)


def add_node(document, **keys):
    document["scenes"][0]["nodes"].append(len(document["nodes"]))
    document["nodes"].append(keys)


def read(glb, stage="sn30"):
    return reading.read(glb, "f.glb", stage)


def game_files(folder, stage):
    """Reads a stage's GMB and DES, and returns their contents."""
    stem = folder / stage / stage
    text = stem.with_suffix(".des").read_text("gb18030")
    return gmb.read(stem.with_suffix(".gmb").read_bytes(), "f", None), des.read(text, "f")
