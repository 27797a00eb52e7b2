"""This module reads a .unitypackage back with tarfile, PyYAML and UnityPy, and with none of the code that wrote it."""

import re
import tarfile
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import SimpleNamespace

import numpy as np
import trimesh
import yaml
from UnityPy.classes import Mesh
from UnityPy.helpers.MeshHelper import MeshHandler

TO_GLTF = np.array([1, 1, -1])
_LOOP = "2"


def load_yaml(text):
    """Parses YAML, and keeps every scalar as a string. Otherwise hex that has only digits would become a number."""
    return yaml.load(text, yaml.CBaseLoader)


@dataclass
class Document:
    class_id: int
    class_name: str
    fields: dict


@lru_cache(maxsize=2000)
def documents(data):
    """Returns the documents of a Unity YAML file, by fileID."""
    _, *parts = re.split(r"^--- !u!(\d+) &(-?\d+)\n", data.decode("ascii"), flags=re.MULTILINE)
    found = {}
    for class_id, file_id, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        assert file_id not in found
        ((name, fields),) = load_yaml(body).items()
        found[file_id] = Document(int(class_id), name, fields)
    return found


def numbers(value):
    return np.array([value] if isinstance(value, str) else list(value.values()), float)


@dataclass
class Asset:
    guid: str
    path: str
    meta_text: bytes
    data: bytes | None

    @cached_property
    def meta(self):
        return load_yaml(self.meta_text)

    @property
    def documents(self):
        return documents(self.data) if self.data and self.data.startswith(b"%YAML") else {}

    @property
    def main(self):
        return self.documents[self.meta["NativeFormatImporter"]["mainObjectFileID"]].fields

    @cached_property
    def mesh(self):
        return _decoded_mesh(self.main)

    @cached_property
    def properties(self):
        """Returns a material's properties: references for textures, and arrays for the rest."""
        saved = self.main["m_SavedProperties"]
        textures = {key: value["m_Texture"] for item in saved["m_TexEnvs"] for key, value in item.items()}
        items = saved["m_Floats"] + saved["m_Colors"]
        return textures | {key: numbers(value) for item in items for key, value in item.items()}


def _decoded_mesh(fields):
    def integers(values):
        return SimpleNamespace(**{key: int(value) for key, value in values.items() if isinstance(value, str)})

    mesh, data = Mesh.__new__(Mesh), fields["m_VertexData"]
    vars(mesh).update(dict.fromkeys(Mesh.__annotations__))
    mesh.m_IndexFormat, mesh.m_IndexBuffer = int(fields["m_IndexFormat"]), bytes.fromhex(fields["m_IndexBuffer"])
    mesh.m_SubMeshes = list(map(integers, fields["m_SubMeshes"]))
    mesh.m_VertexData = SimpleNamespace(
        m_VertexCount=int(data["m_VertexCount"]),
        m_DataSize=bytes.fromhex(data["_typelessdata"]),
        m_Channels=list(map(integers, data["m_Channels"])),
    )
    assert len(mesh.m_VertexData.m_DataSize) == int(data["m_DataSize"])
    handler = MeshHandler(mesh, (2019, 4, 40, 1))
    handler.decompress_compressed_mesh = lambda: None
    handler.process()
    return SimpleNamespace(
        positions=np.array(handler.m_Vertices),
        normals=np.array(handler.m_Normals),
        colours=np.array(handler.m_Colors),
        uvs=np.array(handler.m_UV0),
        weights=np.array(handler.m_BoneWeights),
        joints=np.array(handler.m_BoneIndices),
        bind_poses=np.reshape([numbers(pose) for pose in fields["m_BindPose"]], (-1, 4, 4)),
        submeshes=list(map(np.array, handler.get_triangles())),
        centre=numbers(fields["m_LocalAABB"]["m_Center"]),
        extent=numbers(fields["m_LocalAABB"]["m_Extent"]),
    )


class Package:
    def __init__(self, path):
        with tarfile.open(path) as tar:
            files = {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}
        self.by_guid = {
            guid: Asset(
                guid, files[f"{guid}/pathname"].decode(), files[f"{guid}/asset.meta"], files.get(f"{guid}/asset")
            )
            for guid in sorted({name.partition("/")[0] for name in files})
        }
        self.by_path = {asset.path: asset for asset in self.by_guid.values()}

    def __getitem__(self, reference):
        return self.by_guid[reference["guid"]]

    def find(self, ending):
        (found,) = (asset for path, asset in self.by_path.items() if path.endswith(ending))
        return found

    def prefab(self, ending=None, seconds=None):
        """Returns the root of a prefab, by default the level's. With `seconds`, its clips have played for that long."""
        ending = ending or next(path for path in self.by_path if re.search(r"/Levels/.*\.prefab$", path))
        found = self.find(ending).documents
        (top,) = (d for d in found.values() if d.class_name == "Transform" and d.fields["m_Father"]["fileID"] == "0")
        root = GameObject.of(self, found, top.fields, None)
        for game_object in root.walk() if seconds is not None else ():
            game_object.play(seconds)
        return root


@dataclass(eq=False)
class GameObject:
    package: Package
    name: str
    active: bool
    components: dict
    parent: "GameObject | None"
    values: dict
    """Clips can change these values: the object's pose, and properties such as material._Tint.x."""
    children: list = field(default_factory=list)
    fields: dict = field(default_factory=dict)

    @classmethod
    def of(cls, package, found, transform, parent):
        own = found[transform["m_GameObject"]["fileID"]].fields
        listed = [found[item["component"]["fileID"]] for item in own["m_Component"]]
        pose = {key: numbers(transform[f"m_Local{key}"]) for key in ("Position", "Rotation", "Scale")}
        components = {}
        for document in listed:  # A body may have several joints of one class.
            components[document.class_name + f" {len(components)}" * (document.class_name in components)] = (
                document.fields
            )
        made = cls(package, own["m_Name"], own["m_IsActive"] == "1", components, parent, pose)
        made.fields = own
        made.children = [
            cls.of(package, found, found[child["fileID"]].fields, made) for child in transform["m_Children"]
        ]
        return made

    def __getitem__(self, path):
        """Returns the descendant at a path, as Unity's Transform.Find does."""
        name, _, rest = path.partition("/")
        return next(child for child in self.children if child.name == name)[rest] if path else self

    @property
    def names(self):
        return [child.name for child in self.children]

    def walk(self, inactive=False):
        if self.active or inactive:
            yield self
            for child in self.children:
                yield from child.walk(inactive)

    def having(self, component, inactive=False):
        """Returns the objects, among this one and its descendants, in which the component is enabled."""
        return [one for one in self.walk(inactive) if one.components.get(component, {}).get("m_Enabled") == "1"]

    @property
    def matrix(self):
        x, y, z, w = self.values["Rotation"]
        own = trimesh.transformations.quaternion_matrix([w, x, y, z]) @ np.diag([*self.values["Scale"], 1])
        own[:3, 3] = self.values["Position"]
        return self.parent.matrix @ own if self.parent else own

    @property
    def materials(self):
        (renderer,) = (fields for name, fields in self.components.items() if name.endswith("Renderer"))
        return [self.package[reference] for reference in renderer["m_Materials"]]

    def skinned_vertices(self):
        """Returns the vertices of a SkinnedMeshRenderer as its bones now stand, in Unity's space."""
        mesh, bones = self.mesh("SkinnedMeshRenderer"), self.bones("m_Bones")
        moves = np.array([bone.matrix for bone in bones]) @ mesh.bind_poses
        points = np.c_[mesh.positions, np.ones(len(mesh.positions))]
        return np.einsum("vw,vwij,vj->vi", mesh.weights, moves[mesh.joints], points)[:, :3]

    def bones(self, field):
        by_id = {one.fields["m_Component"][0]["component"]["fileID"]: one for one in self.parent.walk()}
        listed = self.components["SkinnedMeshRenderer"][field]
        return [by_id[bone["fileID"]] for bone in (listed if isinstance(listed, list) else [listed])]

    @property
    def states(self):
        """Returns the clip of each state of the object's Animator, by the state's name."""
        found = self.package[self.components["Animator"]["m_Controller"]].documents.values()
        return {it.fields["m_Name"]: self.package[it.fields["m_Motion"]] for it in found if it.class_id == 1102}

    def mesh(self, component="MeshFilter"):
        return self.package[self.components[component]["m_Mesh"]].mesh

    def triangles(self, component="MeshFilter"):
        """Returns the mesh's triangles as (n, 3, 3) in the level's space, with glTF's axes and winding."""
        mesh = self.mesh(component)
        return (trimesh.transform_points(mesh.positions, self.matrix) * TO_GLTF)[
            np.vstack(mesh.submeshes)[:, [0, 2, 1]]
        ]

    def trigger_bounds(self):
        """Returns the trigger's bounds as (2, 3) in the level's space, with glTF's axes."""
        box = self.components["BoxCollider"]
        assert box["m_IsTrigger"] == "1"
        centre, half = numbers(box["m_Center"]), numbers(box["m_Size"]) / 2
        corners = (
            trimesh.transform_points(trimesh.bounds.corners([centre - half, centre + half]), self.matrix) * TO_GLTF
        )
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    def curves(self, clip):
        """Yields each curve of a clip as its target, the name of its value, and its keys."""
        for kind in ("Position", "Rotation", "Scale", "Float"):
            for curve in clip[f"m_{kind}Curves"]:
                yield self[curve["path"]], curve.get("attribute", kind), curve["curve"]["m_Curve"]

    def play(self, seconds, name=None):
        """Plays the clip or the state of that name, or else the clip that starts by itself."""
        animation = self.components.get("Animation", {})
        if "Animator" in self.components and name:
            self._sample(self.states[name].main, seconds)
        elif name:
            clips = (self.package[reference].main for reference in animation["m_Animations"])
            self._sample(next(clip for clip in clips if clip["m_Name"] == name), seconds)
        elif animation.get("m_PlayAutomatically") == "1":
            self._sample(self.package[animation["m_Animation"]].main, seconds)

    def _sample(self, clip, seconds):
        curves, settings = list(self.curves(clip)), clip["m_AnimationClipSettings"]
        loops = clip["m_WrapMode"] == _LOOP if clip["m_Legacy"] == "1" else settings["m_LoopTime"] == "1"
        length = max(float(keys[-1]["time"]) for _, _, keys in curves)
        for target, name, keys in curves:
            target.values[name] = value = _value_at(keys, seconds % length if loops else seconds)
            if name == "m_IsActive":
                target.active = bool(value[0])
            elif name == "m_Enabled" and "MeshRenderer" in target.components:
                target.components["MeshRenderer"] = target.components["MeshRenderer"] | {name: f"{value[0]:.0f}"}


def _value_at(keys, time):
    """Returns the value of a cubic Hermite curve at a time. An infinite slope makes a step."""
    later = int(np.searchsorted([float(key["time"]) for key in keys], time, "right"))
    if later in (0, len(keys)):
        return numbers(keys[max(later - 1, 0)]["value"])
    a, b = keys[later - 1 : later + 1]
    start, end, leaving, arriving = map(numbers, (a["value"], b["value"], a["outSlope"], b["inSlope"]))
    if not np.isfinite([leaving, arriving]).all():
        return start
    span = float(b["time"]) - float(a["time"])
    t = (time - float(a["time"])) / span
    return start + (end - start) * t * t * (3 - 2 * t) + span * t * (1 - t) * (leaving * (1 - t) - arriving * t)


def package_of(project, subject, **options):
    project.result = project.must_build(f"unity:{subject}", **options)
    return Package(project.out / f"unity/{str(subject).replace('/', 's/')}.unitypackage")
