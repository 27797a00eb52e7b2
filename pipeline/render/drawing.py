"""A scene as one eye sees it at time 0: lit, turned and sorted, so that only triangles are left to draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from pipeline.scene import transforms
from pipeline.scene.arrays import Array, decode_array
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node
from pipeline.scene.options import names_object

# viewer/static/shaders.js has the same light.
_TO_SUN = np.array([0.36, 0.8, 0.48])
_AMBIENT, _SUNLIGHT = 0.3, 0.8
_UP = np.array([0.0, 1.0, 0.0])
_NEAR_SHARE = 1 / 100


class Shading(msgspec.Struct, frozen=True):
    material: Material
    texture: str | None
    strength: float


class Drawing(msgspec.Struct):
    positions: np.ndarray[Any, Any]
    """(v, 3), with the eye at the origin."""
    attributes: np.ndarray[Any, Any]
    """(v, 6): u, v, then sRGB and alpha from 0 to 1."""
    triangles: np.ndarray[Any, Any]
    """(t, 3). Those that blend are in the order of drawing, far to near."""
    triangle_surfaces: np.ndarray[Any, Any]
    surfaces: list[Shading]
    near: float

    def texture_paths(self) -> list[str]:
        return sorted({surface.texture for surface in self.surfaces if surface.texture})


loads = msgspec.msgpack.Decoder(Drawing, dec_hook=decode_array).decode


@dataclass
class _Batch:
    positions: Array
    attributes: Array
    triangles: Array
    surface: Shading
    distance: float


def of_level(level: LevelScene, eye: Array, size: float, leave_out: str | None = None) -> Drawing:
    """`size` is a length typical of what is near, such as the eye's height."""
    batches: list[_Batch] = []
    nodes = [n for n in level.nodes if not n.hidden and not (leave_out and names_object(leave_out, n.label))]
    for node, matrix in zip(nodes, level.stage.matrices(nodes), strict=True):
        matrix[:3, 3] -= eye
        if node.role == "static":
            batches += _batches(level.stage, node, matrix, level.options.shadow_strength)
        elif model := level.drawn_model_of(node):
            matrix[1, 3] += node.state.pickup.lift if node.state and node.state.pickup else 0
            batches += _model_batches(model, _oriented(node, matrix), level.options.shadow_strength)
    return _joined(batches, size)


def of_model(model: Asset, eye: Array, size: float) -> Drawing:
    matrix = np.eye(4)
    matrix[:3, 3] = -eye
    return _joined(list(_model_batches(model, matrix, shadow_strength=1)), size)


def _model_batches(model: Asset, matrix: Array, shadow_strength: float) -> Iterator[_Batch]:
    parts = model.nodes
    for part, own in zip(parts, model.matrices(parts), strict=True):
        yield from _batches(model, part, matrix @ own, shadow_strength)


def _oriented(node: Node, matrix: Array) -> Array:
    """A billboard faces the eye's position, not its view plane, so that it is the same on every face of a cube."""
    matrix = matrix.copy()
    if node.follows_camera:
        matrix[:3, 3] = 0
    if node.billboard:
        forward = transforms.unit(-matrix[:3, 3] * (1, node.billboard == "free", 1), (0, 0, 1))
        right = transforms.unit(np.cross(_UP, forward), (1, 0, 0))
        # The games' local +Z is glTF's local +Y.
        axes = np.stack([right, forward, -np.cross(forward, right)], axis=1)
        matrix[:3, :3] = axes * np.linalg.norm(matrix[:3, :3], axis=0)
    return matrix


def _batches(asset: Asset, node: Node, matrix: Array, shadow_strength: float) -> Iterator[_Batch]:
    whole, matrix = asset.geometry, _oriented(node, matrix)
    for primitive in node.drawn:
        surface = asset.surface_of(node, primitive)
        material = surface.material
        local = whole.positions[primitive.vertices]
        if node.wave:
            local = local + np.sin(local @ node.wave.gradient + node.wave.phase)[:, None] * node.wave.amplitude
        positions, uvs = transforms.apply(matrix, local), whole.uvs[primitive.vertices]
        colours = whole.colours[primitive.vertices] / 255 * material.colour
        if material.emissive or material.sphere_mapped:
            normals = transforms.unit(whole.normals[primitive.vertices] @ np.linalg.pinv(matrix[:3, :3]), _UP)
            if material.emissive:
                light = _AMBIENT + _SUNLIGHT * np.maximum(normals @ _TO_SUN, 0)
                colours[:, :3] = np.minimum(colours[:, :3] * light[:, None] + material.emissive, 1)
            if material.sphere_mapped:
                uvs = _sphere_map(positions, normals)
        triangles = whole.triangles[primitive.triangles]
        middle = transforms.apply(matrix, np.add(primitive.low, primitive.high) / 2)
        yield _Batch(
            positions,
            np.hstack([uvs, colours]),
            triangles[:, ::-1] if np.linalg.det(matrix) < 0 else triangles,
            Shading(material, surface.first_frame, shadow_strength if material.blend == "shadow" else 1),
            float(middle @ middle),
        )


def _sphere_map(positions: Array, normals: Array) -> Array:
    to_eye = transforms.unit(-positions, _UP)
    right = transforms.unit(np.cross(_UP, to_eye), (1, 0, 0))
    axes = np.stack([right, -np.cross(to_eye, right)], axis=1)
    uvs: Array = np.einsum("nk,nak->na", normals, axes) / 2 + 0.5
    return uvs


def _joined(batches: list[_Batch], size: float) -> Drawing:
    batches.sort(key=lambda batch: (1, -batch.distance) if batch.surface.material.factors else (0, 0))
    surfaces = {surface: index for index, surface in enumerate(dict.fromkeys(batch.surface for batch in batches))}
    vertex_counts = np.array([len(batch.positions) for batch in batches], int)
    triangle_counts = np.array([len(batch.triangles) for batch in batches], int)
    triangles = np.concatenate([np.zeros((0, 3), int), *(batch.triangles for batch in batches)])
    triangles += np.repeat(np.cumsum(vertex_counts) - vertex_counts, triangle_counts)[:, None]
    return Drawing(
        np.concatenate([np.zeros((0, 3)), *(batch.positions for batch in batches)], dtype=np.float32),
        np.concatenate([np.zeros((0, 6)), *(batch.attributes for batch in batches)], dtype=np.float32),
        triangles.astype(np.int32),
        np.repeat(np.array([surfaces[batch.surface] for batch in batches], np.int32), triangle_counts),
        list(surfaces),
        size * _NEAR_SHARE,
    )
