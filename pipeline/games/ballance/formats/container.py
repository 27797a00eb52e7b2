"""An NMO is a Virtools file. It holds a table of objects, and each object holds numbered sections."""

import zlib
from collections.abc import Collection

from msgspec import Struct

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.ballance.formats.identifiers import Texture
from pipeline.io import text
from pipeline.io.stream import Stream
from pipeline.names import base_name
from pipeline.phrases import phrase

MAGIC = b"Nemo Fi\0"
VERSION = 8
GROUP, MATERIAL, TEXTURE, MESH, FRAME, OBJECT, ARRAY = 23, 30, 31, 32, 33, 41, 52
INPUT, VALUE, LINK, BLOCK, SOUND, SPRITE, LIGHT, LOCAL_VALUE = 2, 3, 6, 8, 25, 37, 39, 45
MANAGER = -1
"""A manager is not in the table of objects. `read` lists managers after the objects, with their GUIDs as names."""
_NAMED = (GROUP, MATERIAL, TEXTURE, MESH, FRAME, OBJECT, ARRAY)
_COMPRESSED = 8 | 1
_REFERENCES = phrase("references")
_CHECKSUM = slice(8, 12)


class Object(Struct):
    index: int
    """The index is the object's position in the table. Other objects refer to the object by this number."""
    kind: int
    name: str
    chunk: Stream

    def sections(self) -> dict[int, Stream]:
        """Returns the chunk's sections.

        Each starts with its identifier and the offset of the next section, in words.
        """
        chunk, sections = self.chunk, {}
        chunk.position = 0
        if not chunk.remaining:
            return {}
        (words,) = chunk.unpack("4xI")
        body = chunk.part(words * 4)
        while body.remaining:
            identifier, following = body.unpack("2I")
            if following and following * 4 < body.position:
                raise body.error(phrase('a section of "{name}" links backwards. The file is damaged.', name=self.name))
            sections[identifier] = body.part(following * 4 - body.position if following else body.remaining)
        return sections


def read(data: bytes, file: str, stated: str | None) -> list[Object]:
    stream = Stream(data, file)
    stream.expect(MAGIC, phrase("an NMO"))
    checksum, version, mode, table_stored, data_stored, data_size, managers, count, table_size = stream.unpack(
        "I4xI4x6I12xI"
    )
    if version != VERSION:
        raise BuildError(
            phrase(
                "At offset 16: its file version is {version}, and Ballance uses {wanted}.",
                version=version,
                wanted=VERSION,
            ),
            file,
        )
    stream.within(count, phrase("objects"))
    stream.within(managers, phrase("managers"))
    table, body = stream.take(table_stored), stream.take(data_stored)

    # The checksum is Adler-32 from 0, over all but the checksum itself. Virtools 5 sums only the data block.
    whole = zlib.adler32(data[_CHECKSUM.stop : stream.position], zlib.adler32(data[: _CHECKSUM.start] + bytes(4), 0))
    if checksum not in (whole, zlib.adler32(body, 0)):
        raise BuildError(phrase("At offset 8: its checksum does not match. The file is damaged; save it again."), file)

    table_stream = Stream(_unpacked(table, table_size, file) if table_size != table_stored else table, file, start=64)
    entries = [_read_entry(table_stream) for _ in range(count)]
    chunks = Stream(_unpacked(body, data_size, file) if mode & _COMPRESSED else body, file, start=64 + table_size)
    managed = [Object(-1, MANAGER, guid(chunks), chunks.part(chunks.u32())) for _ in range(managers)]
    objects = [Object(index, kind, "", chunks.part(chunks.u32())) for index, (kind, _) in enumerate(entries)]

    # Scripts' names are sometimes junk, so they are not used to detect the encoding.
    names = [name for kind, name in entries if kind in _NAMED]
    encoding = _encoding_of(names + [texture_file(item.sections()) for item in objects if item.kind == TEXTURE], stated)
    for item, (_, name) in zip(objects, entries, strict=True):
        item.name, item.chunk.encoding = name.decode(encoding, "replace"), encoding
    return objects + managed


def _read_entry(table: Stream) -> tuple[int, bytes]:
    """Returns an object's class and its name."""
    kind, length = table.unpack("4xI4xI")
    return kind, bytes(table.take(length)).partition(b"\0")[0]


def _encoding_of(names: list[bytes], stated: str | None) -> str:
    """Returns the names' encoding.

    Retail names are Western. Fans' names are in UTF-8 or a code page, and a stated code page wins over UTF-8.
    """
    foreign = b" ".join(name for name in names if not name.isascii())
    unicode = () if stated and text.is_valid_in(foreign, stated) else ("utf-8",)
    return text.encoding_of(foreign, *unicode, "cp1252", text.code_page(stated)) if foreign else text.code_page(stated)


def texture_file(sections: dict[int, Stream]) -> bytes:
    """Returns the name of a texture's image file, not yet decoded."""
    names = sections.get(Texture.FILE_NAMES)
    return blob(names).partition(b"\0")[0] if names and names.u32() else b""


def included_files(data: bytes, file: str, encoding: str, wanted: Collection[str]) -> dict[str, bytes]:
    """Returns the files that follow the table and the data block, if their base names are in `wanted`.

    These files have no count and no checksum, so bytes that are not such a file just end the list.
    """
    stream, found = Stream(data, file, encoding), dict[str, bytes]()
    stream.take(sum(stream.unpack("28x2I28x")))
    for _ in range(limits.OBJECTS):
        try:
            name, size = base_name(stream.string()), stream.u32()
        except BuildError:
            break
        content = stream.take(size if name in wanted else min(size, stream.remaining))
        if name in wanted:
            found.setdefault(name, bytes(content))
    return found


def _unpacked(block: memoryview, size: int, file: str) -> bytes:
    limits.require(size, limits.FILE_BYTES, phrase("bytes unpacked"), file)
    try:
        data = zlib.decompressobj().decompress(block, size + 1)
    except zlib.error as error:
        raise BuildError(phrase("A compressed block is damaged: {error}.", error=error), file) from None
    if len(data) != size:
        raise BuildError(
            phrase("A compressed block does not unpack to the {size:,} bytes that the header states.", size=size), file
        )
    return data


def guid(stream: Stream) -> str:
    return "{:08x} {:08x}".format(*stream.unpack("2I"))


def refs(stream: Stream) -> list[int]:
    count = stream.count(_REFERENCES)
    return list(stream.unpack(f"{count}i"))


def blob(stream: Stream) -> bytes:
    data = bytes(stream.take(stream.u32()))
    stream.take(-len(data) % 4)
    return data


def string(stream: Stream) -> str:
    return blob(stream).partition(b"\0")[0].decode(stream.encoding, "replace")
