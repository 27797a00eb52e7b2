"""Meteor.res: the game's table of weapons, items, moves and stages."""

from msgspec import Struct

from pipeline.io.stream import Stream
from pipeline.io.text import code_page

WEAPON, ITEM, MOVE, GOODS, STAGE = 1, 2, 3, 4, 5
MODES_KEY, MUSIC_KEY, STORY_KEY = 11, 12, 1
MAGIC = b"MTTM Meteor Resource file"
EFFECT_LAYOUT = "8x2i4x2i12x"
_COUNT_OFFSET = 52
# The mainland release translated the other categories.
_BIG5_CATEGORIES = (WEAPON, MOVE)


class Effect(Struct):
    """What a record does to a fighter."""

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
    stream.expect(MAGIC, "a Meteor resource file")
    stream.take(_COUNT_OFFSET - len(MAGIC))
    (count,) = stream.unpack("H6x")
    return [_read_resource(stream) for _ in range(count)]


def _read_resource(stream: Stream) -> Resource:
    category, number = stream.i32(), stream.i32()
    title = stream.sized().decode("big5" if category in _BIG5_CATEGORIES else stream.encoding, "replace")
    model, _unused = stream.string(), stream.sized()
    values = dict(stream.unpack("ii4x") for _ in range(stream.count("values")))
    effects = [Effect(*stream.unpack(EFFECT_LAYOUT)) for _ in range(stream.count("combat effects"))]
    return Resource(category, number, title, model, values, effects)
