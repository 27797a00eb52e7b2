"""This module writes an NMO for the sample game and for tests. It is the inverse of container.py and objects.py."""

import struct
import zlib

import numpy as np
from PIL import Image

from pipeline.games.ballance.formats import container
from pipeline.games.ballance.formats import identifiers as ids
from pipeline.games.ballance.formats.objects import NONE
from pipeline.io import images
from pipeline.scene.arrays import Array

OPAQUE = 0x06
_ENGINE_DATE = 0x13022002
_REPEATING_ALPHA_BLEND = 0x1326_5262


def blob(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data + bytes(-len(data) % 4)


def refs(indices: list[int]) -> bytes:
    return struct.pack(f"<I{len(indices)}i", len(indices), *indices)


def _chunk(kind: int, sections: dict[int, bytes]) -> bytes:
    body = bytearray()
    for left, (identifier, payload) in zip(range(len(sections) - 1, -1, -1), sections.items(), strict=True):
        body += struct.pack("<2I", identifier, (len(body) + 8 + len(payload)) // 4 if left else 0) + payload
    return struct.pack("<I4BI", 8 + len(body), 10, kind, 7, 8, len(body) // 4) + body


class Nmo:
    """This class builds an NMO. A method that adds an object returns the index by which other objects refer to it."""

    def __init__(self, encoding: str = "gb18030") -> None:
        self.encoding = encoding
        self._objects: list[tuple[int, str, dict[int, bytes]]] = []
        self._included = b""
        self.managers: dict[str, dict[int, bytes]] = {}

    def string(self, text: str) -> bytes:
        return blob(text.encode(self.encoding) + b"\0")

    def add(self, kind: int, name: str, sections: dict[int, bytes]) -> int:
        self._objects.append((kind, name, sections))
        return len(self._objects) - 1

    def sections_of(self, index: int) -> dict[int, bytes]:
        return self._objects[index][2]

    def group(self, name: str, members: list[int]) -> int:
        return self.add(container.GROUP, name, {ids.Group.MEMBERS: refs(members)} if members else {})

    def texture(self, file: str, embedded: Image.Image | None = None, keyed: bool = False, name: str = "") -> int:
        sections = {
            ids.Texture.FILE_NAMES: struct.pack("<I", 1) + self.string(file),
            ids.Texture.OPTIONS: struct.pack(
                "<4B2I", 0, ids.Texture.HAS_FORMAT | ids.Texture.KEYED * keyed, 0, 0, 0, 1
            ),
        }
        if embedded:
            red, green, blue, alpha = embedded.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM).split()
            planes = b"".join(blob(plane.tobytes()) for plane in (blue, green, red, alpha))
            sections[ids.Texture.PLANES] = struct.pack("<4I16xI", 1, 32, *embedded.size, 0) + planes
        return self.add(container.TEXTURE, name or file, sections)

    def included_texture(self, file: str, data: bytes) -> int:
        """Adds a texture that was saved as "include original file"."""
        name = file.encode(self.encoding)
        self._included += struct.pack("<I", len(name)) + name + struct.pack("<I", len(data)) + data
        return self.texture(file)

    def bitmap_texture(self, file: str, image: Image.Image) -> int:
        """Adds a texture that was saved as "image format": a BMP, and then its alpha."""
        alpha = image.getchannel("A").tobytes()
        values = len(set(alpha))
        stored = struct.pack("<5I4s8x", 1, *image.size, 32, ids.Texture.ALPHA_FOLLOWS, b"bmp")
        stored += blob(images.encode(image.convert("RGB"), "BMP")) + struct.pack("<I", values)
        stored += struct.pack("<I", alpha[0]) if values == 1 else blob(alpha)
        names = struct.pack("<I", 1) + self.string(file)
        return self.add(container.TEXTURE, file, {ids.Texture.IMAGE_FILE: stored, ids.Texture.FILE_NAMES: names})

    def material(self, name: str, texture: int, diffuse: int = 0xFFB0B0B0, switches: int = OPAQUE) -> int:
        values = struct.pack("<4IfiIII", diffuse, 0, 0, 0xFF484848, 0, texture, 0, _REPEATING_ALPHA_BLEND, switches)
        return self.add(container.MATERIAL, name, {ids.Material.VALUES: values})

    def mesh(
        self, name: str, positions: Array, uvs: Array, faces: Array, material: int = NONE, normals: Array | None = None
    ) -> int:
        arrays = [positions.astype("<f4").tobytes(), b"\xff" * 4, bytes(4)]
        arrays += [array.astype("<f4").tobytes() for array in (normals, uvs) if array is not None]
        flags, rest = (
            ids.Mesh.ONE_COLOUR | ids.Mesh.ONE_SPECULAR | ids.Mesh.NO_NORMALS * (normals is None),
            b"".join(arrays),
        )
        slotted = np.column_stack([faces, np.ones(len(faces))]).astype("<u2")
        sections = {
            ids.Mesh.FLAGS: struct.pack("<I", 0),
            ids.Mesh.MATERIALS: struct.pack("<Ii4xi4x", 2, NONE, material),
            ids.Mesh.FACES: struct.pack("<I", len(faces)) + slotted.tobytes(),
            ids.Mesh.VERTICES: struct.pack("<3I", len(positions), flags, len(rest) // 4 + 1) + rest,
        }
        return self.add(container.MESH, name, sections)

    def entity(self, name: str, matrix: Array, mesh: int = NONE, parent: int = NONE, hidden: bool = False) -> int:
        """`matrix` is (4, 3): three axes and the position."""
        placing = struct.pack("<2I12f", ids.Entity.HAS_PARENT * (parent != NONE), 2 * (not hidden), *matrix.ravel())
        sections = {ids.Entity.TRANSFORM: placing + struct.pack("<i", parent) * (parent != NONE)}
        sections |= {ids.Entity.MESH: struct.pack("<iI", mesh, 0)} if mesh != NONE else {}
        sections |= {ids.Entity.HIDDEN: b""} if hidden else {}
        return self.add(container.FRAME if mesh == NONE else container.OBJECT, name, sections)

    def save(self, compressed: bool = True) -> bytes:
        names = [name.encode(self.encoding) for _, name, _ in self._objects]
        table_size = sum(16 + len(name) for name in names) + 12
        table, data = bytearray(), bytearray()
        for guid, sections in self.managers.items():
            data += struct.pack("<2I", *(int(half, 16) for half in guid.split())) + _chunk(0, sections)
        for number, ((kind, _, sections), name) in enumerate(zip(self._objects, names, strict=True)):
            table += struct.pack("<4I", number + 1, kind, 64 + table_size + len(data), len(name)) + name
            data += _chunk(kind, sections)
        table += struct.pack("<3I", 0, 4, 0)
        stored = zlib.compress(data) if compressed else bytes(data)
        counts = (table_size, len(stored), len(data), len(self.managers), len(names), len(names), 0, 0, table_size)
        rest = struct.pack("<13I", _ENGINE_DATE, container.VERSION, 0, 8 * compressed, *counts) + table + stored
        checksum = zlib.adler32(container.MAGIC + bytes(4) + rest, 0)
        return container.MAGIC + struct.pack("<I", checksum) + rest + self._included
