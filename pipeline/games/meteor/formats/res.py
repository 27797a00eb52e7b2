"""Meteor.res is the game's table of weapons, items, moves and stages."""

import struct

from msgspec import Struct
from msgspec.structs import astuple

from pipeline.io.stream import Stream, sized
from pipeline.io.text import code_page
from pipeline.phrases import phrase

WEAPON, ITEM, MOVE, GOODS, STAGE = 1, 2, 3, 4, 5
MODES_KEY, MUSIC_KEY, STORY_KEY = 11, 12, 1
MAGIC = b"MTTM Meteor Resource file"
_EFFECT_LAYOUT = "8x2i4x2i12x"
_COUNT_OFFSET = 52
# The mainland release translated the other categories.
_BIG5_CATEGORIES = (WEAPON, MOVE)


class Effect(Struct):
    """An effect is what a record does to a fighter."""

    property: int
    seconds_between: int
    is_percentage: int
    value: int


class Resource(Struct):
    category: int
    id: int
    title: str
    model: str
    values: dict[int, int]
    effects: list[Effect] = []


def read(data: bytes, file: str, encoding: str | None) -> list[Resource]:
    stream = Stream(data, file, code_page(encoding))
    stream.expect(MAGIC, phrase("a Meteor resource file"))
    stream.take(_COUNT_OFFSET - len(MAGIC))
    (count,) = stream.unpack("H6x")
    return [_read_resource(stream) for _ in range(count)]


def _read_resource(stream: Stream) -> Resource:
    category, number = stream.i32(), stream.i32()
    title = stream.sized().decode(_encoding_of(category, stream.encoding), "replace")
    model, _unused = stream.string(), stream.sized()
    values = dict(stream.unpack("ii4x") for _ in range(stream.count(phrase("values"))))
    effects = [Effect(*stream.unpack(_EFFECT_LAYOUT)) for _ in range(stream.count(phrase("combat effects")))]
    return Resource(category, number, title, model, values, effects)


def _encoding_of(category: int, usual: str) -> str:
    return "big5" if category in _BIG5_CATEGORIES else usual


def write(resources: list[Resource]) -> bytes:
    return with_records((MAGIC + b" Version 1.0").ljust(_COUNT_OFFSET + 8, b"\0"), resources)


def with_records(data: bytes, resources: list[Resource], encoding: str | None = None) -> bytes:
    """Returns Meteor.res with more records at its end. Old bytes are kept, since the reader skips some fields."""
    whole = bytearray(data)
    (count,) = struct.unpack_from("<H", whole, _COUNT_OFFSET)
    struct.pack_into("<H", whole, _COUNT_OFFSET, count + len(resources))
    for resource in resources:
        own = _encoding_of(resource.category, code_page(encoding))
        whole += struct.pack("<2i", resource.category, resource.id)
        whole += b"".join(sized(text.encode(own, "replace") + b"\0") for text in (resource.title, resource.model, ""))
        whole += struct.pack("<i", len(resource.values))
        whole += b"".join(struct.pack("<ii4x", *pair) for pair in resource.values.items())
        whole += struct.pack("<i", len(resource.effects))
        whole += b"".join(struct.pack(f"<{_EFFECT_LAYOUT}", *astuple(effect)) for effect in resource.effects)
    return bytes(whole)
