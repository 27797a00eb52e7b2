"""A drawing is a scene as one eye sees it at time 0. It is lit, turned and sorted, so only triangles are left."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import numpy as np

from pipeline.render.coverage import cross
from pipeline.scene import transforms
from pipeline.scene.arrays import Array, decode_array
from pipeline.scene.materials import Material, Sun
from pipeline.scene.nodes import Look, Primitive
from pipeline.scene.options import names_object
from pipeline.scene.tree import Copy, Mesh, Scene

_UP = np.array([0.0, 1.0, 0.0])
_NEAR_SHARE = 1 / 100


class Shading(msgspec.Struct, frozen=True):
    material: Material
    texture: str | None
    strength: float


class Drawing(msgspec.Struct):
    positions: np.ndarray[Any, Any]
    """The positions are (v, 3), with the eye at the origin."""
    attributes: np.ndarray[Any, Any]
    """The attributes are (v, 6): u, v, and then sRGB and alpha from 0 to 1."""
    triangles: np.ndarray[Any, Any]
    """The triangles are (t, 3). Blended triangles are in the order of drawing, from far to near."""
    triangle_surfaces: np.ndarray[Any, Any]
    surfaces: list[Shading]
    near: float
    on_screen: np.ndarray[Any, Any]
    """This (n, 7) array has the index, pivot and offset of each vertex of the billboards parallel to the screen."""

    def texture_paths(self) -> list[str]:
        return sorted({surface.texture for surface in self.surfaces if surface.texture})


loads = msgspec.msgpack.Decoder(Drawing, dec_hook=decode_array).decode


class _Part(msgspec.Struct):
    """A part is a primitive of a mesh, with the matrix that puts it in place."""

    mesh: Mesh
    primitive: Primitive
    matrix: Array


def of_scene(scene: Scene, eye: Array, size: float, leave_out: str | None = None) -> Drawing:
    """`scene` is at its start. `size` is a length typical of what is near, such as the eye's height."""
    from_eye = np.eye(4)
    from_eye[:3, 3] = -eye
    meshes = _meshes(scene.root, from_eye, leave_out)
    return _drawing([_Part(mesh, own, matrix) for mesh, matrix in meshes for own in mesh.primitives], size, scene.sun)


def points_of(scene: Scene) -> Array:
    """Returns the (n, 3) vertices that are drawn."""
    meshes = ((instance.mesh, matrix) for instance, matrix in scene.root.walk() if instance.mesh)
    runs = (
        transforms.apply(m, mesh.asset.geometry.positions[p.vertices]) for mesh, m in meshes for p in mesh.primitives
    )
    return _joined(runs, 3, float)


def _meshes(copy: Copy, outer: Array, leave_out: str | None = None) -> Iterator[tuple[Mesh, Array]]:
    for instance in copy.instances:
        node, model, effect = instance.node, instance.model, instance.effect
        if (instance.mesh or model or effect) and not (leave_out and names_object(leave_out, node.label)):
            matrix = _oriented(node.look, outer @ copy.matrices[node.entry])
            yield from [(instance.mesh, matrix)] if instance.mesh else []
            yield from _meshes(model, instance.lifted(matrix)) if model else []
            yield from _meshes(effect, matrix) if effect else []


def _oriented(look: Look, matrix: Array) -> Array:
    """Turns a billboard to face the eye. If it is parallel to the screen, each camera turns it the rest of the way."""
    if look.follows_camera:
        matrix[:3, 3] = 0
    if look.billboard:
        forward = transforms.unit(-matrix[:3, 3] * (1, look.billboard != "upright", 1), (0, 0, 1))
        right = transforms.unit(cross(_UP, forward), (1, 0, 0))
        # The games' local +Z is glTF's local +Y.
        axes = np.stack([right, forward, -cross(forward, right)], axis=1)
        matrix[:3, :3] = axes * np.linalg.norm(matrix[:3, :3], axis=0)
    return matrix


def _drawing(parts: list[_Part], size: float, sun: Sun | None) -> Drawing:
    parts = _in_drawing_order(parts)
    surfaces = [part.mesh.surface_of(part.primitive) for part in parts]
    shadings = [Shading(surface.material, surface.first_frame, surface.strength) for surface in surfaces]
    numbers = {shading: number for number, shading in enumerate(dict.fromkeys(shadings))}
    matrices = np.array([part.matrix for part in parts]).reshape(-1, 4, 4)
    vertex_counts = np.array([part.primitive.vertex_count for part in parts], int)
    triangle_counts = np.array([part.primitive.triangle_count for part in parts], int)

    positions = transforms.apply_to_runs(
        matrices, _joined(map(_local_positions, parts), 3, float), vertex_counts.tolist()
    )
    uvs = _joined((part.mesh.asset.geometry.uvs[part.primitive.vertices] for part in parts), 2, np.float32)
    colours = _joined((part.mesh.asset.geometry.colours[part.primitive.vertices] for part in parts), 4, np.float32)
    colours *= np.repeat(np.reshape([s.material.colour for s in surfaces], (-1, 4)) / 255, vertex_counts, axis=0)
    starts = np.cumsum(vertex_counts) - vertex_counts
    on_screen = [np.zeros((0, 7))]
    for part, surface, start in zip(parts, surfaces, starts.tolist(), strict=True):
        own = slice(start, start + part.primitive.vertex_count)
        if surface.material.emissive or surface.material.sphere_mapped:
            _apply_normals(part, surface.material, sun, positions[own], uvs[own], colours[own])
        if part.mesh.look.billboard == "screen":
            offsets = _local_positions(part) * np.linalg.norm(part.matrix[:3, :3], axis=0)
            on_screen.append(
                np.column_stack([np.arange(own.start, own.stop), 0 * offsets + part.matrix[:3, 3], offsets])
            )
    runs = (part.mesh.asset.geometry.triangles[part.primitive.triangles] for part in parts)
    is_mirrored = (np.linalg.det(matrices) < 0).tolist()
    triangles = _joined(
        (run[:, ::-1] if flip else run for run, flip in zip(runs, is_mirrored, strict=True)), 3, np.int32
    )
    triangles += np.repeat(starts, triangle_counts)[:, None]
    triangle_surfaces = np.repeat(np.array([numbers[shading] for shading in shadings], np.int32), triangle_counts)
    attributes = np.hstack([uvs, colours])
    near, turned = size * _NEAR_SHARE, np.concatenate(on_screen).round(6)
    return Drawing(positions.astype(np.float32), attributes, triangles, triangle_surfaces, list(numbers), near, turned)


def _in_drawing_order(parts: list[_Part]) -> list[_Part]:
    """Returns the solid parts in the file's order, and then the blended parts from far to near."""

    def rank(part: _Part) -> float:
        if not part.mesh.surface_of(part.primitive).material.factors:
            return -np.inf
        middle = transforms.apply(part.matrix, np.add(part.primitive.low, part.primitive.high) / 2)
        return -float(middle @ middle)

    return sorted(parts, key=rank)


def _joined(arrays: Iterable[Array], columns: int, kind: type) -> Array:
    return np.concatenate([np.zeros((0, columns), kind), *arrays], dtype=kind, casting="unsafe")


def _local_positions(part: _Part) -> Array:
    points: Array = part.mesh.asset.geometry.positions[part.primitive.vertices]
    if wave := part.mesh.look.wave:
        points = points + np.sin(points @ wave.gradient + wave.phase)[:, None] * wave.amplitude
    return points


def _apply_normals(
    part: _Part, material: Material, sun: Sun | None, positions: Array, uvs: Array, colours: Array
) -> None:
    """Lights the colours of a lit material, and makes the UVs of a sphere-mapped material. Both change in place."""
    local = part.mesh.asset.geometry.normals[part.primitive.vertices]
    normals = transforms.unit(local @ np.linalg.pinv(part.matrix[:3, :3]), _UP)
    if material.emissive and sun:
        light = sun.ambient + np.maximum(normals @ sun.direction, 0)[:, None] * sun.light
        colours[:, :3] = np.minimum(colours[:, :3] * light + material.emissive, 1)
    if material.sphere_mapped:
        to_eye = transforms.unit(-positions, _UP)
        right = transforms.unit(np.cross(_UP, to_eye), (1, 0, 0))
        axes = np.stack([right, -np.cross(to_eye, right)], axis=1)
        uvs[:] = np.einsum("nk,nak->na", normals, axes) / 2 + 0.5
