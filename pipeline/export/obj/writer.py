"""This module writes a scene as an OBJ with its MTL and images. Y is up, and each object is one group."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from trimesh import Trimesh
from trimesh.exchange.obj import export_obj
from trimesh.util import append_faces
from trimesh.visual import TextureVisuals

from pipeline import layout
from pipeline.export.obj.materials import MaterialLibrary
from pipeline.export.obj.names import PlainNames
from pipeline.findings import BuildError
from pipeline.phrases import phrase
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Primitive
from pipeline.scene.tree import Copy, Instance, Mesh, Scene

_Part = tuple[Mesh, Primitive, Array]
"""A part is a primitive of a mesh, with the matrix that puts it in place."""
_MARKER = b"meteor-pipeline made this folder, and never reads it as a part of the game.\n"


def obj_files(scene: Scene, name: str, read: Callable[[str], bytes]) -> dict[str, bytes]:
    """Returns the files by name, the OBJ first. `read` returns the image at a path of the build directory."""
    objects = [(label, parts) for label, parts in _objects(scene) if parts]
    if not objects:
        raise BuildError(phrase("The game draws nothing of {name}, so there is nothing to pack.", name=name))
    # trimesh has no groups, and its scenes lose the normals. So it writes one mesh, whose faces are then divided.
    written = export_obj(_joined([part for _, parts in objects for part in parts]), include_normals=True, digits=6)
    stem, materials, groups = PlainNames().claim(name), MaterialLibrary(read), PlainNames()
    lines = [f"mtllib {stem}.mtl", *(line for line in written.splitlines() if line.startswith("v"))]
    faces = (line for line in written.splitlines() if line.startswith("f "))
    for label, parts in objects:
        group = groups.claim(label)
        lines += [f"o {group}", f"g {group}"]  # Blender reads objects, and 3ds Max reads groups.
        for mesh, primitive, _ in parts:
            lines += [
                f"usemtl {materials.name_of(mesh.surface_of(primitive))}",
                *islice(faces, primitive.triangle_count),
            ]
    texts = {f"{stem}.obj": [*lines, ""], f"{stem}.mtl": materials.lines}
    return (
        {file: "\n".join(rows).encode() for file, rows in texts.items()} | materials.images | {layout.MARKER: _MARKER}
    )


def _objects(scene: Scene) -> Iterator[tuple[str, list[_Part]]]:
    """Returns each object's label and parts."""

    def parts(copy: Copy, instance: Instance, outer: Array) -> Iterator[_Part]:
        matrix = outer @ copy.matrices[instance.node.entry]
        if mesh := instance.mesh:
            yield from ((mesh, primitive, matrix) for primitive in mesh.primitives)
        if model := instance.model:
            yield from (part for inner in model.instances for part in parts(model, inner, instance.lifted(matrix)))

    return ((it.node.label, list(parts(scene.root, it, np.eye(4)))) for it in scene.root.instances)


def _joined(parts: list[_Part]) -> Trimesh:
    positions, normals, uvs, faces = [], [], [], []
    for mesh, primitive, matrix in parts:
        geometry, vertices = mesh.asset.geometry, primitive.vertices
        positions.append(transforms.apply(matrix, geometry.positions[vertices]))
        normals.append(transforms.unit(geometry.normals[vertices] @ np.linalg.pinv(matrix[:3, :3]), (0, 1, 0)))
        uvs.append(geometry.uvs[vertices] * (1, -1) + (0, 1))
        triangles = geometry.triangles[primitive.triangles].astype(int)
        faces.append(triangles[:, ::-1] if np.linalg.det(matrix) < 0 else triangles)
    points, triangles = append_faces(positions, faces)
    return Trimesh(
        points.round(6) + 0.0,
        triangles,
        vertex_normals=np.concatenate(normals).round(6) + 0.0,
        visual=TextureVisuals(np.concatenate(uvs)),
        process=False,
    )
