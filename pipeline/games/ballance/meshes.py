"""Entities' meshes as the scene's geometry."""

import numpy as np

from pipeline import limits
from pipeline.games.ballance import shading
from pipeline.games.ballance.formats import objects
from pipeline.scene import geometry, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import Geometry
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Pose

_MIRROR_Z = np.array([1.0, 1.0, -1.0])
_SHEAR = 1e-4


def placed(entity: objects.Entity, scale: float) -> tuple[Pose, Array | None]:
    """Its pose, and the shear that a glTF node cannot hold. The game's space is left-handed."""
    matrix = np.eye(4)
    matrix[:3, :3] = entity.matrix[:3].T * _MIRROR_Z * _MIRROR_Z[:, None]
    matrix[:3, 3] = entity.matrix[3] * _MIRROR_Z * scale
    pose, rest = transforms.as_pose(matrix)
    return pose, rest[:3, :3] if np.abs(rest[:3, :3] - np.eye(3)).max() > _SHEAR else None


class Meshes:
    """Collects the meshes that nodes use. One that several share stays shared."""

    def __init__(self, contents: objects.Contents, scale: float) -> None:
        self._contents, self._scale = contents, scale
        self._textures = shading.texture_names(contents)
        self._materials: dict[Material, int] = {}
        self._numbers: dict[object, int] = {}
        self._parts: list[tuple[Array, ...]] = []
        self._users: list[tuple[Node, int]] = []
        self._vertices = self._faces = 0

    def give(self, node: Node, entity: objects.Entity, shear: Array | None, sphere_mapped: bool = False) -> None:
        mesh = self._contents.meshes.get(entity.mesh)
        if mesh is None:
            return
        key = (entity.mesh, sphere_mapped, shear is not None and entity.index + 1)
        if key not in self._numbers:
            self._numbers[key] = len(self._parts)
            self._add(mesh, np.eye(3) if shear is None else shear, sphere_mapped)
        self._users.append((node, self._numbers[key]))

    def _add(self, mesh: objects.Mesh, shear: Array, sphere_mapped: bool) -> None:
        limits.require(self._vertices + len(mesh.positions), limits.ELEMENTS, "vertices", self._contents.file)
        limits.require(self._faces + len(mesh.faces), limits.ELEMENTS, "faces", self._contents.file)
        slots, face_slots = np.unique(mesh.faces[:, 3], return_inverse=True)
        materials = np.array([self._material(mesh, slot, sphere_mapped) for slot in slots.tolist()], int)
        colours = mesh.colours[:, [2, 1, 0, 3]] if mesh.unlit else np.full(mesh.colours.shape, 255, np.uint8)
        with np.errstate(all="ignore"):
            normals = mesh.normals * _MIRROR_Z @ np.linalg.pinv(shear)
        positions = mesh.positions * (_MIRROR_Z * self._scale) @ shear.T
        faces, owners = mesh.faces[:, [0, 2, 1]] + self._vertices, np.full(len(mesh.faces), len(self._parts))
        self._parts.append((positions, normals, colours, mesh.uvs, faces, owners, materials[face_slots]))
        self._vertices, self._faces = self._vertices + len(positions), self._faces + len(faces)

    def _material(self, mesh: objects.Mesh, slot: int, sphere_mapped: bool) -> int:
        source = self._contents.materials.get(mesh.materials[slot]) if slot < len(mesh.materials) else None
        source = source or objects.Material("default")
        texture = self._textures.get(source.texture)
        keyed = texture is not None and self._contents.textures[source.texture].keyed
        material = shading.material(source, texture, keyed, mesh.unlit, sphere_mapped)
        return self._materials.setdefault(material, len(self._materials))

    def finish(self) -> tuple[Geometry, list[Material], dict[str, bytes]]:
        """Gives each node its primitives. Returns the geometry, the materials and the embedded images."""
        nothing = (*(np.zeros((0, width)) for width in (3, 3, 4, 2)), np.zeros((0, 3), int), *np.zeros((2, 0), int))
        with np.errstate(all="ignore"):
            positions, normals, colours, uvs, *faces = map(np.concatenate, zip(nothing, *self._parts, strict=True))
        attributes = {"position": positions, "normal": normals, "uv": uvs, "colour": colours.astype(np.uint8)}
        built, primitives = geometry.assemble(geometry.SourceMeshes(attributes, *faces), len(self._parts))
        materials = list(self._materials)
        for node, number in self._users:
            node.primitives = primitives[number]
        for primitive in (primitive for mesh in primitives for primitive in mesh):
            if materials[primitive.material].sphere_mapped:  # As seen from above, for consumers that cannot map.
                built.uvs[primitive.vertices] = built.normals[primitive.vertices, ::2] / 2 + 0.5
        used = {material.texture for material in materials}
        images = {
            name: self._contents.textures[index].embedded for index, name in self._textures.items() if name in used
        }
        return built, materials, {name: image for name, image in images.items() if image}
