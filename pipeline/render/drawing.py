"""A scene as one eye sees it at time 0: lit, turned and sorted, so that only triangles are left to draw."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import numpy as np

from pipeline.render.coverage import cross
from pipeline.scene import transforms
from pipeline.scene.arrays import Array, decode_array
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Primitive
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


class _Part(msgspec.Struct):
    """One primitive in its place."""

    asset: Asset
    node: Node
    primitive: Primitive
    matrix: Array


def of_level(level: LevelScene, eye: Array, size: float, leave_out: str | None = None) -> Drawing:
    """`size` is a length typical of what is near, such as the eye's height."""
    parts = []
    for asset, node, matrix in _meshes(level, eye, leave_out):
        oriented = _oriented(node, matrix)
        parts += [_Part(asset, node, primitive, oriented) for primitive in node.drawn]
    return _drawing(parts, size, level.options.shadow_strength)


def points_of(level: LevelScene) -> Array:
    """(n, 3): every vertex that is drawn."""
    runs = (
        transforms.apply(matrix, asset.geometry.positions[primitive.vertices])
        for asset, node, matrix in _meshes(level, np.zeros(3))
        for primitive in node.drawn
    )
    return _joined(runs, 3, float)


def _meshes(level: LevelScene, eye: Array, leave_out: str | None = None) -> Iterator[tuple[Asset, Node, Array]]:
    """The stage's own, and those of its models and effects, each with its matrix."""
    nodes = [node for node in level.nodes if node.drawn or node.model or node.effect]
    nodes = [node for node in nodes if not (leave_out and names_object(leave_out, node.label))]
    for node, matrix in zip(nodes, level.stage.matrices(nodes), strict=True):
        matrix[:3, 3] -= eye
        if node.drawn:
            yield level.stage, node, matrix
        if node.model or node.effect:
            matrix[1, 3] += node.state.pickup.lift if node.state and node.state.pickup else 0
            oriented = _oriented(node, matrix)
            yield from ((asset, part, oriented @ own) for asset, part, own in level.drawn_parts(node))


def _oriented(node: Node, matrix: Array) -> Array:
    """A billboard faces the eye's position, not its view plane, so that it is the same on every face of a cube."""
    matrix = matrix.copy()
    if node.follows_camera:
        matrix[:3, 3] = 0
    if node.billboard:
        forward = transforms.unit(-matrix[:3, 3] * (1, node.billboard == "free", 1), (0, 0, 1))
        right = transforms.unit(cross(_UP, forward), (1, 0, 0))
        # The games' local +Z is glTF's local +Y.
        axes = np.stack([right, forward, -cross(forward, right)], axis=1)
        matrix[:3, :3] = axes * np.linalg.norm(matrix[:3, :3], axis=0)
    return matrix


def _drawing(parts: list[_Part], size: float, shadow_strength: float) -> Drawing:
    parts = _in_drawing_order(parts)
    surfaces = [part.asset.surface_of(part.node, part.primitive) for part in parts]
    shadings = [
        Shading(s.material, s.first_frame, shadow_strength if s.material.blend == "shadow" else 1) for s in surfaces
    ]
    numbers = {shading: number for number, shading in enumerate(dict.fromkeys(shadings))}
    matrices = np.array([part.matrix for part in parts]).reshape(-1, 4, 4)
    vertex_counts = np.array([part.primitive.vertex_count for part in parts], int)
    triangle_counts = np.array([part.primitive.triangle_count for part in parts], int)

    positions = transforms.apply_to_runs(
        matrices, _joined(map(_local_positions, parts), 3, float), vertex_counts.tolist()
    )
    uvs = _joined((part.asset.geometry.uvs[part.primitive.vertices] for part in parts), 2, np.float32)
    colours = _joined((part.asset.geometry.colours[part.primitive.vertices] for part in parts), 4, np.float32)
    colours *= np.repeat(np.reshape([s.material.colour for s in surfaces], (-1, 4)) / 255, vertex_counts, axis=0)
    starts = np.cumsum(vertex_counts) - vertex_counts
    for part, surface, start in zip(parts, surfaces, starts.tolist(), strict=True):
        if surface.material.emissive or surface.material.sphere_mapped:
            own = slice(start, start + part.primitive.vertex_count)
            _apply_normals(part, surface.material, positions[own], uvs[own], colours[own])

    runs = (part.asset.geometry.triangles[part.primitive.triangles] for part in parts)
    is_mirrored = (np.linalg.det(matrices) < 0).tolist()
    triangles = _joined(
        (run[:, ::-1] if flip else run for run, flip in zip(runs, is_mirrored, strict=True)), 3, np.int32
    )
    triangles += np.repeat(starts, triangle_counts)[:, None]
    triangle_surfaces = np.repeat(np.array([numbers[shading] for shading in shadings], np.int32), triangle_counts)
    attributes = np.hstack([uvs, colours])
    return Drawing(
        positions.astype(np.float32), attributes, triangles, triangle_surfaces, list(numbers), size * _NEAR_SHARE
    )


def _in_drawing_order(parts: list[_Part]) -> list[_Part]:
    """Solid things in the file's order, then what blends, from far to near."""

    def rank(part: _Part) -> float:
        if not part.asset.surface_of(part.node, part.primitive).material.factors:
            return -np.inf
        middle = transforms.apply(part.matrix, np.add(part.primitive.low, part.primitive.high) / 2)
        return -float(middle @ middle)

    return sorted(parts, key=rank)


def _joined(arrays: Iterable[Array], columns: int, kind: type) -> Array:
    return np.concatenate([np.zeros((0, columns), kind), *arrays], dtype=kind, casting="unsafe")


def _local_positions(part: _Part) -> Array:
    points: Array = part.asset.geometry.positions[part.primitive.vertices]
    if wave := part.node.wave:
        points = points + np.sin(points @ wave.gradient + wave.phase)[:, None] * wave.amplitude
    return points


def _apply_normals(part: _Part, material: Material, positions: Array, uvs: Array, colours: Array) -> None:
    """Lights the colours and makes the UVs, in place, where the material asks for that."""
    local = part.asset.geometry.normals[part.primitive.vertices]
    normals = transforms.unit(local @ np.linalg.pinv(part.matrix[:3, :3]), _UP)
    if material.emissive:
        light = _AMBIENT + _SUNLIGHT * np.maximum(normals @ _TO_SUN, 0)
        colours[:, :3] = np.minimum(colours[:, :3] * light[:, None] + material.emissive, 1)
    if material.sphere_mapped:
        to_eye = transforms.unit(-positions, _UP)
        right = transforms.unit(np.cross(_UP, to_eye), (1, 0, 0))
        axes = np.stack([right, -np.cross(to_eye, right)], axis=1)
        uvs[:] = np.einsum("nk,nak->na", normals, axes) / 2 + 0.5
