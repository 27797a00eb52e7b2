"""This module writes a mesh asset's text. It is given arrays in Unity's space, but boxes in the scene's space."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec import Struct

from pipeline.export.unity import importers, space, text
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Box

POSITION, NORMAL, COLOUR, UV, WEIGHTS, JOINTS = 0, 1, 3, 4, 12, 13
Stream = dict[int, Array]
"""A stream has an array of shape (vertices, width) for each channel. Each value has four bytes."""

_CHANNEL_COUNT, _FLOAT, _INTEGER = 14, 0, 10
_MOST_SHORT_INDICES, _STREAM_ALIGNMENT = 0xFFFF, 16
_NO_FLOATS = "\n      m_NumItems: 0\n      m_Range: 0\n      m_Start: 0\n      m_Data: \n      m_BitSize: 0"
_NO_INTEGERS = "\n      m_NumItems: 0\n      m_Data: \n      m_BitSize: 0"


class Submesh(Struct):
    triangles: Array
    """The indices count from the submesh's first vertex."""
    vertex_count: int
    box: Box


def mesh_file(
    name: str,
    streams: Sequence[Stream],
    parts: Sequence[Submesh],
    is_readable: bool = False,
    bind_poses: Sequence[str] = (),
    bone_boxes: Sequence[str] = (),
) -> bytes:
    """Returns a mesh asset.

    If `is_readable` is set, Unity keeps a second copy of the mesh for physics and particles.
    """
    is_long = sum(part.vertex_count for part in parts) > _MOST_SHORT_INDICES
    vertices, indices, submeshes, vertex_count = bytearray(), bytearray(), [], 0
    for part in parts:
        submeshes.append(_submesh(len(indices), vertex_count, part))
        indices += (part.triangles.astype(np.uint32) + vertex_count).astype("<u4" if is_long else "<u2").tobytes()
        vertex_count += part.vertex_count
    for stream in streams:
        columns = [
            it.astype("<u4") if number == JOINTS else it.astype("<f4").view("<u4") for number, it in stream.items()
        ]
        vertices += bytes(-len(vertices) % _STREAM_ALIGNMENT) + np.concatenate(columns, axis=1).tobytes()
    shapes = tuple(tuple((number, values.shape[1]) for number, values in stream.items()) for stream in streams)
    xs, ys, zs = zip(*(corner for part in parts for corner in part.box), strict=True)
    whole = (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))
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
  m_BindPose:{text.items(bind_poses)}
  m_BoneNameHashes:\x20
  m_RootBoneNameHash: 0
  m_BonesAABB:{text.items(bone_boxes)}
  m_VariableBoneCountWeights:
    m_Data:\x20
  m_MeshCompression: 0
  m_IsReadable: {is_readable:d}
  m_KeepVertices: {is_readable:d}
  m_KeepIndices: {is_readable:d}
  m_IndexFormat: {is_long:d}
  m_IndexBuffer: {indices.hex()}
  m_VertexData:
    serializedVersion: 3
    m_VertexCount: {vertex_count}
    m_Channels:{_channel_list(shapes)}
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
  m_LocalAABB:{bounds(whole, "    ")}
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


@cache
def _channel_list(shapes: tuple[tuple[tuple[int, int], ...], ...]) -> str:
    channels = [(0, 0, _FLOAT, 0)] * _CHANNEL_COUNT
    for stream, widths in enumerate(shapes):
        offset = 0
        for number, width in widths:
            channels[number] = stream, offset, _INTEGER if number == JOINTS else _FLOAT, width
            offset += 4 * width
    template = "stream: %d\n      offset: %d\n      format: %d\n      dimension: %d"
    return text.items((template % channel for channel in channels), "    ")


def _submesh(first_byte: int, first_vertex: int, part: Submesh) -> str:
    return f"""serializedVersion: 2
    firstByte: {first_byte}
    indexCount: {part.triangles.size}
    topology: 0
    baseVertex: 0
    firstVertex: {first_vertex}
    vertexCount: {part.vertex_count}
    localAABB:{bounds(part.box, "      ")}"""


def bounds(box: Box, indent: str) -> str:
    centre, (x, y, z) = space.centre_and_size(box)
    return f"\n{indent}m_Center: {text.vector(centre)}\n{indent}m_Extent: {text.vector((x / 2, y / 2, z / 2))}"
