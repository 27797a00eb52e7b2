"""GMB: meshes in binary."""

from pipeline import limits
from pipeline.findings import zeroed
from pipeline.games.meteor.formats.mesh import FACE, VERTEX, MeshFile, MeshObject, Shader
from pipeline.io.stream import Stream
from pipeline.io.text import code_page

MAGIC = b"GMDL V1.00"


def read(data: bytes, file: str, encoding: str | None) -> MeshFile:
    stream = Stream(data, file, code_page(encoding))
    stream.expect(MAGIC, "a GMB")
    textures = [stream.string() for _ in range(stream.count("textures"))]
    shaders = [_read_shader(stream) for _ in range(stream.count("shaders"))]
    object_count = stream.count("objects")
    stream.take(12)  # Dummies and totals, which exporters get wrong.
    objects = [_read_object(stream) for _ in range(object_count)]
    # Zeros read as objects that have no name and no vertices, and they end before the file does.
    if objects and not (objects[-1].name or len(objects[-1].vertices)) and stream.remaining:
        raise zeroed("The last object", file)
    return MeshFile(textures, shaders, objects)


def _read_shader(stream: Stream) -> Shader:
    shader = Shader(stream.i32(), stream.string(), stream.take(1)[0] != 0, stream.string())
    stream.take(4)  # Opacity, which the game does not use.
    return shader


def _read_object(stream: Stream) -> MeshObject:
    offset, name = stream.position, stream.string()
    vertex_count, face_count = stream.count("vertices", limits.ELEMENTS), stream.count("faces", limits.ELEMENTS)
    return MeshObject(name, stream.array(VERTEX, vertex_count), stream.array(FACE, face_count), offset=offset)
