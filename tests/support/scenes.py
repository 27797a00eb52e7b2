"""Scenes made in memory, for tests that need no game."""

import numpy as np

from pipeline.export.gltf.document import Document
from pipeline.scene import geometry
from pipeline.scene.asset import Asset
from pipeline.scene.materials import Material
from pipeline.scene.textures import Surface
from support.gltf import Gltf


def asset(kind, nodes, name="thing", **attributes):
    """Each static node gets one triangle, with its corners on the three axes."""
    drawn = [node for node in nodes if node.role == "static"]
    corners = {"position": np.eye(3), "normal": np.zeros((3, 3)), "uv": np.zeros((3, 2))}
    corners |= {"colour": np.full((3, 4), 255, np.uint8), **attributes}
    rows = {key: np.tile(values, (len(drawn), 1)) for key, values in corners.items()}
    faces, owners = np.arange(3 * len(drawn)).reshape(-1, 3), np.arange(len(drawn))
    built, primitives = geometry.assemble(geometry.SourceMeshes(rows, faces, owners, owners * 0), len(drawn))
    for node, own in zip(drawn, primitives, strict=True):
        node.primitives = own
    for node in nodes:
        node.label = node.name
    made = Asset(kind, name, nodes, [Material("plain")], built, "memory")
    made.surfaces = {key: Surface(material, None) for key, material in made.summary().surfaces}
    return made


def as_gltf(folder, write, *arguments):
    document = Document("scene.gltf")
    write(document, *arguments)
    for path, data in document.as_gltf("scene").items():
        (folder / path).write_bytes(data)
    return Gltf(folder / "scene.gltf")
