"""A GMB file holds the meshes and shaders of a stage or a model, in binary."""

import struct

from pipeline import limits
from pipeline.findings import zeroed
from pipeline.games.meteor.formats.mesh import FACE, VERTEX, MeshFile, MeshObject, Shader
from pipeline.io.stream import Stream, sized
from pipeline.io.text import code_page
from pipeline.phrases import phrase

MAGIC = b"GMDL V1.00"


def read(data: bytes, file: str, encoding: str | None) -> MeshFile:
    stream = Stream(data, file, code_page(encoding))
    stream.expect(MAGIC, phrase("a GMB"))
    textures = [stream.string() for _ in range(stream.count(phrase("textures")))]
    shaders = [_read_shader(stream) for _ in range(stream.count(phrase("shaders")))]
    object_count = stream.count(phrase("objects"))
    stream.take(12)  # This skips the count of dummies and the totals, which exporters get wrong.
    objects = [_read_object(stream) for _ in range(object_count)]
    # Zeroed bytes read as objects with no name and no vertices, and those objects end before the file does.
    if objects and not (objects[-1].name or len(objects[-1].vertices)) and stream.remaining:
        raise zeroed(phrase("The last object"), file)
    return MeshFile(textures, shaders, objects)


def _read_shader(stream: Stream) -> Shader:
    return Shader(stream.i32(), stream.string(), stream.take(1)[0] != 0, stream.string(), *stream.unpack("f"))


def _read_object(stream: Stream) -> MeshObject:
    offset, name = stream.position, stream.string()
    vertex_count, face_count = (
        stream.count(phrase("vertices"), limits.ELEMENTS),
        stream.count(phrase("faces"), limits.ELEMENTS),
    )
    return MeshObject(name, stream.array(VERTEX, vertex_count), stream.array(FACE, face_count), offset=offset)


def write(meshes: MeshFile, dummy_count: int = 0, encoding: str | None = None) -> bytes:
    def string(text: str) -> bytes:
        return sized(text.encode(code_page(encoding), "replace"))

    parts = [MAGIC, struct.pack("<i", len(meshes.textures)), *map(string, meshes.textures)]
    parts.append(struct.pack("<i", len(meshes.shaders)))
    for shader in meshes.shaders:
        parts += [struct.pack("<i", shader.texture), string(shader.mode), bytes([shader.two_sided])]
        parts += [string(shader.blend), struct.pack("<f", shader.opaque)]
    totals = sum(len(mesh.vertices) for mesh in meshes.objects), sum(len(mesh.faces) for mesh in meshes.objects)
    parts.append(struct.pack("<4i", len(meshes.objects), dummy_count, *totals))
    for mesh in meshes.objects:
        parts += [string(mesh.name), struct.pack("<2i", len(mesh.vertices), len(mesh.faces))]
        parts += [mesh.vertices.tobytes(), mesh.faces.tobytes()]
    return b"".join(parts)
