"""Scenes made in memory, for tests that need no game."""

import json

import msgspec
import numpy as np

from pipeline.export.described import described
from pipeline.export.gltf import collision
from pipeline.export.gltf.document import Document
from pipeline.export.gltf.writer import write_level
from pipeline.export.godot.levels import add_level
from pipeline.export.godot.output import Output
from pipeline.export.godot.parts import Parts
from pipeline.export.godot.place import Place
from pipeline.export.manifest import LevelFacts
from pipeline.export.obj.writer import obj_files
from pipeline.export.unity.library import Library
from pipeline.export.unity.writer import Package as PackageWriter
from pipeline.render import drawing
from pipeline.scene import geometry
from pipeline.scene.asset import Asset
from pipeline.scene.catalogue import Level
from pipeline.scene.materials import Material
from pipeline.scene.passes.billboards import with_one_pivot
from pipeline.scene.passes.start import at_start
from pipeline.scene.textures import Surface
from support import tscn
from support.gltf import Gltf
from support.unity import Package


def asset(kind, nodes, name="thing", material=None, **attributes):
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
    made = Asset(kind, name, nodes, [material or Material("plain")], built, "memory")
    made.surfaces = {key: Surface(material, None) for key, material in made.summary().surfaces}
    return made


def as_gltf(folder, name, write, *arguments):
    document = Document(f"{name}.gltf")
    write(document, *arguments)
    for path, data in document.as_gltf(name).items():
        (folder / path).write_bytes(data)
    return Gltf(folder / f"{name}.gltf")


class Written:
    """One scene through every writer, each read back with none of the code that wrote it."""

    def __init__(self, folder, scene, options, sounds=()):
        """`sounds` are the paths of the scene's sound files."""
        self.scene, self.folder, started = scene, folder, at_start(scene)
        self.gltf = as_gltf(folder, "drawn", write_level, started, {})
        self.collision = as_gltf(folder, "collision", collision.write, started, 0.05)
        self.json = json.loads(msgspec.json.encode(data := described(scene)))
        facts = LevelFacts("test", Level("1", "One", "stage"), 0.05, 1.65, {}, {})
        writer = PackageWriter(Library("test", 0.05, lambda _: b""), options.sun)
        writer.add_level(pivoted := with_one_pivot(scene, "1"), data, options, facts, [], None)
        (folder / "level.unitypackage").write_bytes(writer.packed())
        self.package = Package(folder / "level.unitypackage")
        self.unity = self.package.prefab()
        output = Output(Place("level"), sounds, {})
        add_level(Parts(output, 0.05, scene.sun), pivoted, facts.level, None, None)
        self.godot = tscn.instantiate(output.files, "level.tscn")
        self.drawing = drawing.of_scene(started, np.zeros(3), 1)

    @property
    def obj(self):
        return obj_files(at_start(self.scene), "level", None)

    def drawn(self, with_obj=True):
        """Returns, for each writer, the corners of all that it draws at the start. An OBJ has no effects."""
        return {
            "glTF": corners(self.gltf.all_triangles()),
            "Unity": corners([one.triangles() for one in self.unity.having("MeshRenderer")]),
            "Godot": corners([node.points() for node in self.godot.shown("MeshInstance3D")]),
            **({"OBJ": corners_of_obj(self.obj["level.obj"])} if with_obj else {}),
            "rasteriser": corners(self.drawing.positions[self.drawing.triangles]),
        }

    def solid(self):
        """Returns, for each writer, the corners of all that blocks at the start."""
        shapes = (node for node in self.godot.working("CollisionShape3D") if node.parent.kind != "Area3D")
        return {
            "glTF": corners(self.collision.all_triangles()),
            "Unity": corners([one.triangles("MeshCollider") for one in self.unity.having("MeshCollider")]),
            "Godot": corners([node.points() for node in shapes]),
            "checks": corners(at_start(self.scene).root.blocking_triangles()),
        }

    def harm(self):
        """Returns, for each writer, the damage of each object that hurts at the start."""
        volumes = (it for it in self.json["volumes"] if self.scene.mode in (None, *it["modes"]))
        extras = (node["extras"] for node in self.gltf.nodes)
        triggers = (one for one in self.unity.having("BoxCollider") if one.name.startswith("damage"))
        areas = (node.extras for node in self.godot.working("Area3D") if "volume" in node.extras)
        return {
            "level.json": {volume["name"]: volume["damage"] for volume in volumes},
            "glTF": {own["name"]: own["volume"]["damage"] for own in extras if "role" in own and "volume" in own},
            "Unity": {one.parent.parent.name: int(one.name.split()[1]) for one in triggers},
            "Godot": {own["name"]: own["volume"]["damage"] for own in areas},
        }


def corners(points):
    """Returns the different points among nested lists of them, to the millimetre."""
    rows = np.concatenate([np.zeros((0, 3)), *(np.reshape(part, (-1, 3)) for part in points)]).astype(float)
    return set(map(tuple, (rows.round(3) + 0.0).tolist()))


def corners_of_obj(data):
    return corners([list(map(float, line.split()[1:])) for line in data.splitlines() if line[:2] == b"v "])


def everywhere(results):
    """Returns the result on which all the writers agree."""
    first = next(iter(results.values()))
    assert results == dict.fromkeys(results, first)
    return first
