"""A scene as an OBJ with its MTL and images. Y is up, and each object is one group."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image
from trimesh import Geometry, Trimesh
from trimesh import Scene as TrimeshScene
from trimesh.exchange.obj import export_obj
from trimesh.visual import TextureVisuals
from trimesh.visual.material import SimpleMaterial

from pipeline import layout
from pipeline.findings import BuildError
from pipeline.io import images
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Primitive
from pipeline.scene.passes.moment import posed_at
from pipeline.scene.textures import Surface
from pipeline.scene.tree import Copy, Instance, Mesh, Scene

_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_.-]")


def obj_files(scene: Scene, name: str, read: Callable[[str], bytes]) -> dict[str, bytes]:
    """By file name, the OBJ first. `read` gives the image at a path of the build directory."""
    materials, groups, whole = _Materials(read), _PlainNames(), _MeshList()
    for label, parts in _objects(scene):
        meshes = [_mesh(mesh, primitive, matrix, materials) for mesh, matrix in parts for primitive in mesh.primitives]
        whole.meshes += meshes
        if meshes:  # The meshes that follow have no name, and so go on in this group with their own materials.
            meshes[0].metadata["name"] = groups.claim(label)
    if not whole.meshes:
        raise BuildError(f"The game draws nothing of {name}, so there is nothing to pack.")
    stem = _PlainNames().claim(name)
    text, files = export_obj(
        whole, include_normals=True, mtl_name=f"{stem}.mtl", header=None, digits=6, return_texture=True
    )
    # 3ds Max knows groups, and Blender objects.
    text = re.sub(r"(?m)^o (.*)$", r"o \1\ng \1", text)
    marker = b"meteor-pipeline made this folder, and never reads it as a part of the game.\n"
    return {f"{stem}.obj": text.encode(), **files, **materials.images, layout.MARKER: marker}


def _objects(scene: Scene) -> Iterator[tuple[str, list[tuple[Mesh, Array]]]]:
    """An effect on its own is shown halfway through, since at its start there is often nothing to see."""

    def meshes(copy: Copy, instance: Instance, outer: Array) -> Iterator[tuple[Mesh, Array]]:
        matrix = outer @ copy.matrices[instance.node.entry]
        yield from [(instance.mesh, matrix)] if instance.mesh else []
        if model := instance.model:
            yield from (pair for part in model.instances for pair in meshes(model, part, matrix))

    root = posed_at(scene, timeline.duration / 2).root if (timeline := scene.root.asset.timeline) else scene.root
    return ((instance.node.label, list(meshes(root, instance, np.eye(4)))) for instance in root.instances)


def _mesh(mesh: Mesh, primitive: Primitive, matrix: Array, materials: "_Materials") -> Trimesh:
    geometry, vertices = mesh.asset.geometry, primitive.vertices
    faces = geometry.triangles[primitive.triangles]
    normals = transforms.unit(geometry.normals[vertices] @ np.linalg.pinv(matrix[:3, :3]), (0, 1, 0))
    visual = TextureVisuals(geometry.uvs[vertices] * (1, -1) + (0, 1), materials.of(mesh.surface_of(primitive)))
    return Trimesh(
        transforms.apply(matrix, geometry.positions[vertices]).round(6) + 0.0,
        faces[:, ::-1] if np.linalg.det(matrix) < 0 else faces,
        vertex_normals=normals.round(6) + 0.0,
        visual=visual,
        process=False,
    )


class _MeshList(TrimeshScene):
    """trimesh's own scene would copy and rename each mesh and material."""

    def __init__(self) -> None:
        super().__init__()
        self.meshes: list[Geometry] = []

    def dump(self, concatenate: bool = False) -> list[Geometry]:
        return self.meshes


class _PlainNames:
    """OBJ has no quoting and no encoding, and Windows ignores case. So names are ASCII words."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, name: str) -> str:
        plain = _NOT_PLAIN.sub(lambda match: "_" if match[0].isascii() else f"u{ord(match[0]):04x}", name)[-100:]
        while plain.lower() in self._taken or not plain:
            plain = f"{len(self._taken)}_{plain}"
        self._taken.add(plain.lower())
        return plain


class _Materials:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._made: dict[Surface, SimpleMaterial] = {}
        self._maps: dict[str, dict[str, str]] = {}
        self._names, self._file_names = _PlainNames(), _PlainNames()
        self.images: dict[str, bytes] = {}

    def of(self, surface: Surface) -> SimpleMaterial:
        if surface not in self._made:
            material, texture = surface.material, surface.texture
            path = texture and (texture.baked or texture.frames)[0]
            colour = np.array(material.colour) * (1 if material.blend not in ("shadow", "multiply") else (0, 0, 0, 1))
            maps = self._maps_of(path) if path else {}
            self._made[surface] = _Material(self._names.claim(material.name), colour, maps)
        return self._made[surface]

    def _maps_of(self, path: str) -> dict[str, str]:
        if path not in self._maps:
            name, data = self._file_names.claim(path.rpartition("/")[2]), self._read(path)
            self._maps[path], self.images[name] = {"map_Kd": name}, data
            if path.endswith(".png") and (image := images.decode(data, path)).mode == "RGBA":
                # 3ds Max takes opacity from an image's brightness, and Blender from its alpha. This has both.
                mask = self._maps[path]["map_d"] = self._file_names.claim(f"{name.removesuffix('.png')}.opacity.png")
                self.images[mask] = images.png(Image.merge("LA", [image.getchannel("A")] * 2))
        return self._maps[path]


class _Material(SimpleMaterial):
    """trimesh's own would encode each image again, and has no opacity."""

    def __init__(self, name: str, colour: Array, maps: dict[str, str]) -> None:
        SimpleMaterial.__init__(self, name=name)
        red, green, blue, alpha = colour.tolist()
        self._lines = [f"Kd {red:g} {green:g} {blue:g}", "Ks 0 0 0", f"d {alpha:g}", *map(" ".join, maps.items())]

    def __hash__(self) -> int:
        return hash(self.name)

    def to_obj(self, name: str | None = None) -> tuple[dict[str, bytes], str]:
        return {f"{self.name}.mtl": "\n".join([f"newmtl {self.name}", *self._lines]).encode()}, str(self.name)
