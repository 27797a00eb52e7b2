"""Mesh assets: one for each object, about its pivot, with a submesh for each material."""

import math
from functools import cached_property

import numpy as np

from pipeline.export.unity import importers, space, text
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.text import Reference
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import Geometry
from pipeline.scene.nodes import Box, Look, Primitive
from pipeline.scene.tree import Mesh

Bytes = bytes | bytearray
_EVERYWHERE = 1e5
"""Half the size of bounds that no camera leaves."""
_MOST_SHORT_INDICES = 0xFFFF
_CHANNEL_COUNT = 14
# The offset in bytes and the number of floats, by channel: position, normal, colour and UV.
_CHANNELS = {0: (0, 3), 1: (12, 3), 3: (24, 4), 4: (40, 2)}
_CHANNEL = "stream: 0\n      offset: %d\n      format: 0\n      dimension: %d"
_CHANNEL_LIST = text.items((_CHANNEL % _CHANNELS.get(number, (0, 0)) for number in range(_CHANNEL_COUNT)), "    ")
_ONLY_POSITIONS = text.items((_CHANNEL % (0, 0 if number else 3) for number in range(_CHANNEL_COUNT)), "    ")
_NO_FLOATS = "\n      m_NumItems: 0\n      m_Range: 0\n      m_Start: 0\n      m_Data: \n      m_BitSize: 0"
_NO_INTEGERS = "\n      m_NumItems: 0\n      m_Data: \n      m_BitSize: 0"


class Meshes:
    """The meshes of one asset."""

    def __init__(self, geometry: Geometry, folder: Folder) -> None:
        self._geometry, self._folder = geometry, folder

    def drawn(self, label: str, mesh: Mesh) -> Reference:
        return (self._folder / "Meshes").add(
            label, importers.MESH, lambda name: self._write(name, mesh.look, mesh.primitives)
        )

    @cached_property
    def _vertices(self) -> Array:
        """The colours stay in sRGB, since the shader multiplies them as the game does."""
        whole, signs = self._geometry, np.array(space.VECTOR_SIGNS, np.float32)
        u, v = whole.uvs.T
        columns: list[Array] = [whole.positions * signs, whole.normals * signs, whole.colours / 255, u, 1 - v]
        return np.column_stack(columns).astype("<f4")

    @cached_property
    def _clockwise(self) -> Array:
        return self._geometry.triangles.take((0, 2, 1), axis=1).astype(np.uint32)

    def _write(self, name: str, look: Look, primitives: list[Primitive]) -> bytes:
        is_long = sum(primitive.vertex_count for primitive in primitives) > _MOST_SHORT_INDICES
        index_type = "<u4" if is_long else "<u2"
        boxes = [_reach(look, primitive) for primitive in primitives]
        vertices, indices, submeshes, vertex_count = bytearray(), bytearray(), [], 0
        for primitive, box in zip(primitives, boxes, strict=True):
            submeshes.append(
                _submesh(len(indices), 3 * primitive.triangle_count, vertex_count, primitive.vertex_count, box)
            )
            vertices += self._vertices[primitive.vertices].tobytes()
            indices += (self._clockwise[primitive.triangles] + vertex_count).astype(index_type).tobytes()
            vertex_count += primitive.vertex_count
        xs, ys, zs = zip(*(corner for box in boxes for corner in box), strict=True)
        whole = (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))
        return _mesh_file(name, submeshes, is_long, indices, vertex_count, _CHANNEL_LIST, vertices, whole)


def collider_file(name: str, positions: Array, triangles: Array) -> bytes:
    """Unity's physics sees only the front of a face, so each face is there with its reverse."""
    both = np.concatenate([triangles[:, (0, 2, 1)], triangles])
    is_long, box = len(positions) > _MOST_SHORT_INDICES, transforms.box_of(positions)
    assert box
    vertices, indices = (positions * space.VECTOR_SIGNS).astype("<f4"), both.astype("<u4" if is_long else "<u2")
    submesh = _submesh(0, both.size, 0, len(positions), box)
    return _mesh_file(
        name, [submesh], is_long, indices.tobytes(), len(positions), _ONLY_POSITIONS, vertices.tobytes(), box
    )


def _mesh_file(
    name: str,
    submeshes: list[str],
    is_long: bool,
    indices: Bytes,
    vertex_count: int,
    channels: str,
    vertices: Bytes,
    whole: Box,
) -> bytes:
    return f"""\
{importers.MESH.start("Mesh")}
{text.OBJECT_FIELDS}
  m_Name: {text.string(name)}
  serializedVersion: 10
  m_SubMeshes:{text.items(submeshes)}
  m_Shapes:
    vertices: []
    shapes: []
    channels: []
    fullWeights: []
  m_BindPose: []
  m_BoneNameHashes:\x20
  m_RootBoneNameHash: 0
  m_BonesAABB: []
  m_VariableBoneCountWeights:
    m_Data:\x20
  m_MeshCompression: 0
  m_IsReadable: 1
  m_KeepVertices: 1
  m_KeepIndices: 1
  m_IndexFormat: {is_long:d}
  m_IndexBuffer: {indices.hex()}
  m_VertexData:
    serializedVersion: 3
    m_VertexCount: {vertex_count}
    m_Channels:{channels}
    m_DataSize: {len(vertices)}
    _typelessdata: {vertices.hex()}
  m_CompressedMesh:
    m_Vertices:{_NO_FLOATS}
    m_UV:{_NO_FLOATS}
    m_Normals:{_NO_FLOATS}
    m_Tangents:{_NO_FLOATS}
    m_Weights:{_NO_INTEGERS}
    m_NormalSigns:{_NO_INTEGERS}
    m_TangentSigns:{_NO_INTEGERS}
    m_FloatColors:{_NO_FLOATS}
    m_BoneIndices:{_NO_INTEGERS}
    m_Triangles:{_NO_INTEGERS}
    m_UVInfo: 0
  m_LocalAABB:{_bounds(whole, "    ")}
  m_MeshUsageFlags: 0
  m_BakedConvexCollisionMesh:\x20
  m_BakedTriangleCollisionMesh:\x20
  m_MeshMetrics[0]: 1
  m_MeshMetrics[1]: 1
  m_MeshOptimizationFlags: 1
  m_StreamData:
    offset: 0
    size: 0
    path:\x20
""".encode()


def _submesh(first_byte: int, index_count: int, first_vertex: int, vertex_count: int, box: Box) -> str:
    return f"""serializedVersion: 2
    firstByte: {first_byte}
    indexCount: {index_count}
    topology: 0
    baseVertex: 0
    firstVertex: {first_vertex}
    vertexCount: {vertex_count}
    localAABB:{_bounds(box, "      ")}"""


def _reach(look: Look, primitive: Primitive) -> Box:
    """Wherever the shader may put its vertices. Unity does not draw a mesh whose bounds are out of sight."""
    (x0, y0, z0), (x1, y1, z1) = primitive.low, primitive.high
    if look.wave:
        x, y, z = map(abs, look.wave.amplitude)
        x0, y0, z0, x1, y1, z1 = x0 - x, y0 - y, z0 - z, x1 + x, y1 + y, z1 + z
    if look.follows_camera or look.billboard:
        radius = _EVERYWHERE if look.follows_camera else math.hypot(max(-x0, x1), max(-y0, y1), max(-z0, z1))
        return (-radius, -radius, -radius), (radius, radius, radius)
    return (x0, y0, z0), (x1, y1, z1)


def _bounds(box: Box, indent: str) -> str:
    centre, (x, y, z) = space.centre_and_size(box)
    return f"\n{indent}m_Center: {text.vector(centre)}\n{indent}m_Extent: {text.vector((x / 2, y / 2, z / 2))}"
