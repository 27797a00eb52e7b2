"""This module turns entities' meshes into the scene's geometry."""

from typing import Literal

import numpy as np
from msgspec.structs import replace

from pipeline import limits
from pipeline.games.ballance import facts, shading
from pipeline.games.ballance.formats import objects
from pipeline.phrases import phrase
from pipeline.scene import geometry, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import Geometry
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Pose

MIRROR_Z = np.array([1.0, 1.0, -1.0])
_SHEAR = 1e-4
Change = Literal["rail", "sky layer"] | None
"""The game's loader changes the meshes of these kinds of object."""


def placed(entity: objects.Entity, scale: float) -> tuple[Pose, Array | None]:
    """Returns an entity's pose, and any shear, which a glTF node cannot hold. The game's space is left-handed."""
    matrix = np.eye(4)
    matrix[:3, :3] = entity.matrix[:3].T * MIRROR_Z * MIRROR_Z[:, None]
    matrix[:3, 3] = entity.matrix[3] * MIRROR_Z * scale
    pose, rest = transforms.as_pose(matrix)
    return pose, rest[:3, :3] if np.abs(rest[:3, :3] - np.eye(3)).max() > _SHEAR else None


def _as_loaded(mesh: objects.Mesh, entity: objects.Entity, change: Change) -> objects.Mesh:
    if change == "sky layer":
        colours = np.tile(np.array([*[facts.SKY_LAYER_GREY] * 3, 255], np.uint8), (len(mesh.positions), 1))
        return replace(mesh, unlit=True, colours=colours)
    if change == "rail":  # A rail's reflection is computed once, as seen from the level's origin.
        to_eye = transforms.unit(-entity.matrix[3] @ np.linalg.pinv(entity.matrix[:3]) - mesh.positions, (0, 1, 0))
        normals = transforms.unit(np.nan_to_num(mesh.normals).astype(float), (0, 1, 0))
        reflected = 2 * np.einsum("ij,ij->i", normals, to_eye)[:, None] * normals - to_eye
        return replace(mesh, uvs=((reflected[:, ::2] + 1) / 2).round(5))
    return mesh


class Meshes:
    """This class collects the meshes that nodes use. A mesh that several nodes share stays shared."""

    def __init__(self, contents: objects.Contents, scale: float) -> None:
        self._contents, self._scale = contents, scale
        self._textures = shading.texture_names(contents)
        self._materials: dict[Material, int] = {}
        self._numbers: dict[object, int] = {}
        self._parts: list[tuple[Array, ...]] = []
        self._users: list[tuple[Node, int]] = []
        self._vertices = self._faces = 0

    def texture_name(self, texture: int) -> str | None:
        return self._textures.get(texture)

    def number_of(self, material: Material) -> int:
        return self._materials.setdefault(material, len(self._materials))

    def give(self, node: Node, entity: objects.Entity, shear: Array | None, change: Change = None) -> None:
        mesh = self._contents.meshes.get(entity.mesh)
        if mesh is None:
            return
        key = (entity.mesh, (change or shear is not None) and entity.index + 1)
        if key not in self._numbers:
            self._numbers[key] = len(self._parts)
            self._add(_as_loaded(mesh, entity, change), np.eye(3) if shear is None else shear, change)
        self._users.append((node, self._numbers[key]))

    def _add(self, mesh: objects.Mesh, shear: Array, change: Change) -> None:
        layers = 1 + len(mesh.passes)
        limits.require(
            self._vertices + len(mesh.positions) * layers, limits.ELEMENTS, phrase("vertices"), self._contents.file
        )
        limits.require(self._faces + len(mesh.faces) * layers, limits.ELEMENTS, phrase("faces"), self._contents.file)
        slots, face_slots = np.unique(mesh.faces[:, 3], return_inverse=True)
        sources = (mesh.materials[slot] if slot < len(mesh.materials) else objects.NONE for slot in slots.tolist())
        numbers = np.array([self.number_of(self._material(source, mesh.unlit, change)) for source in sources], int)
        materials = [numbers[face_slots]]
        for source, *factors in mesh.passes:
            first, second = map(shading.factor, factors)
            again = replace(self._material(source, unlit=True), factors=(first, second))
            materials.append(np.full(len(mesh.faces), self.number_of(again)))
        colours = mesh.colours[:, [2, 1, 0, 3]] if mesh.unlit else np.full(mesh.colours.shape, 255, np.uint8)
        with np.errstate(all="ignore"):
            normals = mesh.normals * MIRROR_Z @ np.linalg.pinv(shear)
        positions = mesh.positions * (MIRROR_Z * self._scale) @ shear.T
        faces = np.tile(mesh.faces[:, [0, 2, 1]] + self._vertices, (layers, 1))
        owners = np.full(len(faces), len(self._parts))
        self._parts.append((positions, normals, colours, mesh.uvs, faces, owners, np.concatenate(materials)))
        self._vertices, self._faces = self._vertices + len(positions), self._faces + len(faces)

    def _material(self, index: int, unlit: bool, change: Change = None) -> Material:
        source = self._contents.materials.get(index) or objects.Material("default")
        texture = self._textures.get(source.texture)
        keyed = texture is not None and self._contents.textures[source.texture].keyed
        material = shading.material(source, texture, keyed, unlit)
        if change == "sky layer" or source.name == facts.LANTERN_GLOW:
            return shading.as_glow(material)
        return shading.as_rail(material) if change == "rail" else material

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
            if materials[primitive.material].sphere_mapped:  # The fallback UVs give the view from above.
                built.uvs[primitive.vertices] = built.normals[primitive.vertices, ::2] / 2 + 0.5
        used = {material.texture for material in materials}
        images = {
            name: self._contents.textures[index].embedded for index, name in self._textures.items() if name in used
        }
        return built, materials, {name: image for name, image in images.items() if image}
