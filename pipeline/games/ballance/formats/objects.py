"""This module reads the objects of an NMO that make a level or a model, in the game's own axes and units."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import DTypeLike
from PIL import Image

from pipeline import limits
from pipeline.games.ballance.formats import container
from pipeline.games.ballance.formats import identifiers as ids
from pipeline.games.ballance.formats.container import Object
from pipeline.games.ballance.formats.scripts import NONE as NONE
from pipeline.games.ballance.formats.scripts import Scripts
from pipeline.io import images
from pipeline.io.stream import Stream
from pipeline.names import base_name
from pipeline.phrases import phrase
from pipeline.scene.arrays import Array
from pipeline.scene.geometry import require_finite

_VECTOR, _UV = np.dtype(("<f4", 3)), np.dtype(("<f4", 2))
_COLOUR, _FACE = np.dtype(("u1", 4)), np.dtype(("<u2", 4))


class Entity(Struct):
    index: int
    name: str
    matrix: Array
    """The (4, 3) matrix has the X, Y and Z axes and the position. It is in world space, even under a parent."""
    mesh: int
    parent: int
    hidden: bool
    is_sprite: bool = False
    """A sprite faces the camera. Its mesh has the same index as the sprite."""


class Mesh(Struct):
    unlit: bool
    materials: list[int]
    positions: Array
    colours: Array
    """The colours are (v, 4): blue, green, red and alpha."""
    normals: Array
    uvs: Array
    faces: Array
    """The faces are (f, 4): three vertices and an index into `materials`."""
    passes: list[tuple[int, int, int]] = []
    """Each pass draws the faces again. It has a material and two blend factors."""


class Material(Struct):
    name: str
    diffuse: int = 0xFFFFFFFF
    emissive: int = 0
    texture: int = NONE
    modes: int = 0
    switches: int = 0
    reflects: bool = False


class Texture(Struct):
    file: str
    keyed: bool
    embedded: bytes | None
    """These are the bytes of an image file that is stored in the NMO."""


class Contents(Struct):
    """The contents are an NMO's objects, sorted by kind. Each is keyed by its index, but a group by its name."""

    file: str
    object_count: int
    scripts: Scripts
    groups: dict[str, list[int]] = {}
    entities: dict[int, Entity] = {}
    meshes: dict[int, Mesh] = {}
    materials: dict[int, Material] = {}
    textures: dict[int, Texture] = {}

    def members(self, group: str) -> list[Entity]:
        return [self.entities[index] for index in dict.fromkeys(self.groups.get(group, ())) if index in self.entities]


def read(data: bytes, file: str, code_page: str | None) -> Contents:
    items = container.read(data, file, code_page)
    contents = Contents(file, len(items), Scripts(items, file))
    for item in items:
        if item.kind == container.GROUP:
            members = item.sections().get(ids.Group.MEMBERS)
            contents.groups.setdefault(item.name, container.refs(members) if members else [])
        elif item.kind in (container.FRAME, container.OBJECT):
            contents.entities[item.index] = _read_entity(item, file)
        elif item.kind == container.SPRITE and (stream := item.sections().get(ids.Entity.SPRITE)):
            place = _read_entity(item, file)
            matrix = np.vstack([np.eye(3) * np.linalg.norm(place.matrix[0]), place.matrix[3]])
            contents.entities[item.index] = replace(place, matrix=matrix, mesh=item.index, is_sprite=True)
            contents.meshes[item.index] = _read_sprite(stream, item.name)
        elif item.kind == container.MESH:
            contents.meshes[item.index] = _read_mesh(item, file)
        elif item.kind == container.MATERIAL:
            contents.materials[item.index] = _read_material(item)
        elif item.kind == container.TEXTURE:
            contents.textures[item.index] = _read_texture(item)
    if by_name := [texture for texture in contents.textures.values() if texture.file and not texture.embedded]:
        wanted = {base_name(texture.file) for texture in by_name}
        included = container.included_files(data, file, items[0].chunk.encoding, wanted)
        for texture in by_name:
            texture.embedded = included.get(base_name(texture.file)) or None
    return contents


def _read_entity(item: Object, file: str) -> Entity:
    sections = item.sections()
    mesh = sections[ids.Entity.MESH].i32() if ids.Entity.MESH in sections else NONE
    hidden = ids.Entity.HIDDEN in sections or ids.Entity.HIDDEN_BY_PARENT in sections
    entity = Entity(item.index, item.name, np.eye(4, 3), mesh, NONE, hidden)
    if stream := sections.get(ids.Entity.TRANSFORM):
        flags, *matrix = stream.unpack("I4x12f")
        entity.matrix = np.reshape(matrix, (4, 3))
        require_finite(entity.matrix, phrase('The matrix of "{item}"', item=item.name), file)
        stream.take(4 if flags & ids.Entity.HAS_PLACE else 0)
        entity.parent = stream.i32() if flags & ids.Entity.HAS_PARENT else NONE
    return entity


def _read_mesh(item: Object, file: str) -> Mesh:
    sections = item.sections()
    unlit = ids.Mesh.FLAGS in sections and bool(sections[ids.Mesh.FLAGS].u32() & ids.Mesh.UNLIT)
    slots = sections.get(ids.Mesh.MATERIALS)
    materials = [slots.unpack("i4x")[0] for _ in range(slots.count(phrase("materials")))] if slots else []
    mesh = Mesh(
        unlit, materials, np.zeros((0, 3)), np.zeros((0, 4)), np.zeros((0, 3)), np.zeros((0, 2)), np.zeros((0, 4), int)
    )
    if (stream := sections.get(ids.Mesh.VERTICES)) and (count := stream.count(phrase("vertices"), limits.ELEMENTS)):
        (flags,) = stream.unpack("I4x")
        if flags & ids.Mesh.NO_POSITIONS:
            raise stream.error(phrase('the mesh "{item}" has no positions. Export it again.', item=item.name))
        mesh.positions = stream.array(_VECTOR, count)
        mesh.colours = _per_vertex(stream, _COLOUR, count, one_for_all=flags & ids.Mesh.ONE_COLOUR)
        _specular = _per_vertex(stream, _COLOUR, count, one_for_all=flags & ids.Mesh.ONE_SPECULAR)
        mesh.normals = np.zeros((count, 3), np.float32) if flags & ids.Mesh.NO_NORMALS else stream.array(_VECTOR, count)
        mesh.uvs = _per_vertex(stream, _UV, count, one_for_all=flags & ids.Mesh.ONE_UV)
        require_finite(mesh.positions, phrase('A vertex of "{item}"', item=item.name), file)
    if stream := sections.get(ids.Mesh.FACES):
        mesh.faces = stream.array(_FACE, stream.count(phrase("faces"), limits.ELEMENTS)).astype(int)
        if (mesh.faces[:, :3] >= len(mesh.positions)).any():
            raise stream.error(
                phrase('a face of "{item}" names a vertex which it lacks. Export it again.', item=item.name)
            )
    if stream := sections.get(ids.Mesh.MORE_PASSES):
        for _ in range(stream.count(phrase("passes"), limits.MATERIAL_PASSES)):
            material, flags, source, destination = stream.unpack("i3I")
            stream.take(_UV.itemsize * stream.count(phrase("vertices"), limits.ELEMENTS))
            mesh.passes += [(material, source, destination)] * bool(flags & ids.Mesh.PASS_IS_ON)
    return mesh


def _read_sprite(stream: Stream, name: str) -> Mesh:
    """Returns a square that faces +Y, as the scene's billboards do."""
    half_width, half_height, left, top, right, bottom, material = stream.unpack("4x2f8x4fi")
    require_finite(np.array([half_width, half_height]), phrase('The size of "{name}"', name=name), stream.file)
    positions = np.array([(-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)]) * (half_width, 0, half_height)
    uvs = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    white, up = np.full((4, 4), 255, np.uint8), np.tile((0.0, 1.0, 0.0), (4, 1))
    return Mesh(True, [material], positions, white, up, uvs, np.array([(0, 1, 2, 0), (0, 2, 3, 0)]))


def _per_vertex(stream: Stream, dtype: DTypeLike, count: int, one_for_all: int) -> Array:
    values = stream.array(dtype, 1 if one_for_all else count)
    return np.broadcast_to(values, (count, values.shape[1]))


def _read_material(item: Object) -> Material:
    sections = item.sections()
    stream, reflects = sections.get(ids.Material.VALUES), ids.Material.EFFECT in sections
    # The ambient colour, the specular colour and power, and the border colour are skipped.
    material = Material(item.name, *stream.unpack("I8xI4xi4xII")) if stream else Material(item.name)
    return replace(material, reflects=reflects)


def _read_texture(item: Object) -> Texture:
    sections = item.sections()
    file = container.texture_file(sections).decode(item.chunk.encoding, "replace")
    options = sections.get(ids.Texture.OPTIONS) or sections.get(ids.Texture.LATER_OPTIONS)
    keyed = bool(options and options.remaining >= 8 and options.unpack("xB")[0] & ids.Texture.KEYED)
    planes, whole = sections.get(ids.Texture.PLANES), sections.get(ids.Texture.IMAGE_FILE)
    embedded = _read_planes(planes, item.name) if planes else None
    embedded = embedded or (_read_image_file(whole, item.name) if whole else None)
    return Texture(file or (item.name if embedded else ""), keyed, embedded)


def _read_planes(stream: Stream, name: str) -> bytes | None:
    if not stream.u32() or not stream.u32():  # There is no image, or it has 0 bits per pixel.
        return None
    width, height, compression = stream.unpack("II16xI")
    stream.within(max(width, height), phrase("pixels a side"), limits.IMAGE_SIDE)
    if compression & ids.Texture.COMPRESSION_BITS:
        raise stream.error(
            phrase('the texture "{name}" is stored as JPEG planes. Save the map with raw image data.', name=name)
        )
    blue, green, red, alpha = (container.blob(stream) for _ in range(4))
    planes = [red, green, blue, alpha] if alpha else [red, green, blue]
    if not red or any(len(plane) != width * height for plane in planes):
        raise stream.error(
            phrase(
                'the pixels of the texture "{name}" do not fill its {width} × {height}.',
                name=name,
                width=width,
                height=height,
            )
        )
    image = Image.merge("RGBA"[: len(planes)], [Image.frombytes("L", (width, height), plane) for plane in planes])
    return images.png(image.transpose(Image.Transpose.FLIP_TOP_BOTTOM))


def _read_image_file(stream: Stream, name: str) -> bytes | None:
    if not stream.unpack("I12x")[0] or not (kind := stream.u32()):
        return None
    stream.take(12)  # This skips the image's extension, and the plug-in that reads it.
    data = container.blob(stream)
    if not data or kind != ids.Texture.ALPHA_FOLLOWS:
        return data or None
    image = images.decode(data, stream.file)
    if stream.u32() == 1:  # This is the number of different alpha values.
        image.putalpha(stream.u32() & 0xFF)
    elif len(alpha := container.blob(stream)) == image.width * image.height:
        image.putalpha(Image.frombytes("L", image.size, alpha))  # Unlike in the planes, the top row comes first.
    else:
        raise stream.error(
            phrase(
                'the alpha of the texture "{name}" does not fill its {width} × {height}.',
                name=name,
                width=image.width,
                height=image.height,
            )
        )
    return images.png(image)
