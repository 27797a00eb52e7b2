"""This module reads an NMO's scripts, tables and attributes. It runs no script, and reads only blocks' constants."""

import math
import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.ballance.formats import container
from pipeline.games.ballance.formats.container import Object
from pipeline.games.ballance.formats.identifiers import Attributes, Entity, Script, Sound, Table
from pipeline.io.stream import Stream
from pipeline.names import base_name
from pipeline.phrases import phrase

NONE = -1
_ENTITIES = container.FRAME, container.OBJECT


class Value(Struct):
    """A value is a parameter. If a block computes it while the game runs, it has neither bytes nor a reference."""

    index: int
    file: str
    data: bytes = b""
    reference: int = NONE
    encoding: str = "cp1252"

    def numbers(self, count: int) -> tuple[float, ...]:
        found = struct.unpack(f"<{count}f", self.data[: 4 * count].ljust(4 * count, b"\0"))
        if not all(math.isfinite(number) and abs(number) <= limits.COORDINATE for number in found):
            raise BuildError(
                phrase("The value of object {index} is not a number, or is too large.", index=self.index), self.file
            )
        return tuple(round(number, 6) for number in found)

    @property
    def number(self) -> float:
        return self.numbers(1)[0]

    @property
    def vector(self) -> tuple[float, float, float]:
        x, y, z = self.numbers(3)
        return x, y, z

    @property
    def integer(self) -> int:
        return int.from_bytes(self.data[:4], "little", signed=True)

    @property
    def text(self) -> str:
        return self.data.partition(b"\0")[0].decode(self.encoding, "replace")


class Block(Struct):
    index: int
    name: str
    guid: str
    target: int
    """This input names what the block acts on. A block without a target acts on the owner of its script."""
    lists: dict[str, list[int]]
    owner: int = NONE


class Scripts:
    def __init__(self, objects: list[Object], file: str) -> None:
        self._objects, self.file = {item.index: item for item in objects if item.index >= 0}, file
        self._manager = next((item for item in objects if item.name == Attributes.MANAGER), None)

    def named(self, kind: int, name: str) -> Object | None:
        return next((item for item in self._objects.values() if item.kind == kind and item.name == name), None)

    def rows(self, *tables: str) -> Iterator[dict[str, Value]]:
        """Yields the rows of the named tables, and skips missing tables. A missing column has empty values."""
        for table in filter(None, (self.named(container.ARRAY, name) for name in tables)):
            sections, empty = table.sections(), Value(table.index, self.file)
            if (heads := sections.get(Table.COLUMNS)) and (cells := sections.get(Table.ROWS)):
                columns = [_read_column(heads) for _ in range(heads.count(phrase("columns")))]
                for _ in range(cells.count(phrase("rows"))):
                    row = {name: self._cell(cells, kind, table.index) for name, kind in columns}
                    yield defaultdict(partial(replace, empty), row)

    def _cell(self, cells: Stream, kind: int, table: int) -> Value:
        if kind == Table.PARAMETER:
            return self.value(cells.i32())
        data = container.blob(cells) if kind == Table.STRING else bytes(cells.take(4))
        return Value(table, self.file, data, encoding=cells.encoding)

    def sound_files(self) -> dict[str, str]:
        """Returns the file of each sound, in lower case, by the sound's name."""
        found = {}
        for item in (item for item in self._objects.values() if item.kind == container.SOUND):
            if stream := item.sections().get(Sound.FILE_NAME):
                stream.take(4)
                found[item.name] = base_name(container.string(stream))
        return found

    @cached_property
    def blocks(self) -> dict[int, Block]:
        found = {index: _read_block(item) for index, item in self._objects.items() if item.kind == container.BLOCK}
        for item in (item for item in self._objects.values() if item.kind in _ENTITIES):
            waiting = container.refs(listed) if (listed := item.sections().get(Entity.SCRIPTS)) else []
            for block in (found[index] for index in waiting if index in found and found[index].owner == NONE):
                block.owner = item.index
                waiting += block.lists.get("children", ())
        return found

    def started(self, guid: str) -> Iterator[Block]:
        """Yields the blocks of one kind whose first entry has a link into it. Any other entry undoes a block's work."""
        wanted = (block for block in self.blocks.values() if block.guid == guid)
        return (block for block in wanted if not self._entered.isdisjoint(block.lists.get("entries", ())[:1]))

    @cached_property
    def _entered(self) -> set[int]:
        links = (item.sections().get(Script.LINK) for item in self._objects.values() if item.kind == container.LINK)
        return {link.unpack("8xi")[0] for link in links if link}

    def values(self, block: Block, count: int, listed: str = "inputs") -> list[Value]:
        """Returns `count` of a block's inputs or settings. Empty values stand in for any that the block lacks."""
        indices = block.lists.get(listed, [])[:count]
        return [self.value(index, block.owner) for index in indices + [NONE] * (count - len(indices))]

    def targets(self, block: Block) -> list[int]:
        """Returns the objects that a block acts on. There are several if another block picks the target from a list."""
        target = self.value(block.target, block.owner) if block.target != NONE else Value(NONE, "", b"", block.owner)
        if picker := self._makers.get(target.index):
            return [self.value(index, picker.owner).reference for index in picker.lists.get("inputs") or [NONE]]
        return [target.reference]

    @cached_property
    def _makers(self) -> dict[int, Block]:
        return {output: block for block in self.blocks.values() for output in block.lists.get("outputs", ())}

    def value(self, index: int, owner: int = NONE) -> Value:
        for _ in range(limits.CALL_DEPTH):
            sections = item.sections() if (item := self._objects.get(index)) else {}
            if not item or item.kind != container.INPUT:
                break
            source = next(filter(None, map(sections.get, Script.SOURCES)), None)
            index = source.unpack("8xi")[0] if source else NONE
        else:
            raise BuildError(
                phrase(
                    "Object {index} takes its value through more than {limit} others.",
                    index=index,
                    limit=limits.CALL_DEPTH,
                ),
                self.file,
            )
        value = Value(index, self.file)
        if index in self._makers:  # A block's output holds only what was left from the script's last run.
            return value
        if item and item.kind == container.LOCAL_VALUE and Script.OWNER in sections:
            value.reference = owner
        elif item and item.kind in (container.VALUE, container.LOCAL_VALUE) and (stream := sections.get(Script.VALUE)):
            mode = stream.unpack("8xI")[0]
            value.data = container.blob(stream) if mode == Script.BYTES else b""
            value.reference = stream.i32() if mode == Script.REFERENCE else NONE
        return value

    def attributes(self, entity: int) -> dict[str, Value]:
        if (stream := self._objects[entity].sections().get(Entity.ATTRIBUTES)) is None:
            return {}
        values = container.refs(stream)
        count = stream.count(phrase("attributes"))
        numbers = stream.unpack(f"8x{count}i")
        return {
            self._attribute_names.get(number, ""): self.value(index)
            for number, index in zip(numbers, values, strict=False)
        }

    @cached_property
    def _attribute_names(self) -> dict[int, str]:
        """Returns each attribute's name by its number. The numbers differ from file to file."""
        stream, names = self._manager.sections().get(Attributes.NAMES) if self._manager else None, dict[int, str]()
        counts = (stream.count(phrase("categories")), stream.count(phrase("attributes"))) if stream else ()
        for count, words in zip(counts, (1, 5), strict=False):
            assert stream
            names = {}
            for number in (number for number in range(count) if stream.u32()):
                names[number] = container.string(stream)
                stream.take(4 * words)
        return names


def _read_column(stream: Stream) -> tuple[str, int]:
    name, kind = container.string(stream), stream.u32()
    stream.take(8 if kind == Table.PARAMETER else 0)
    return name, kind


def _read_block(item: Object) -> Block:
    block = Block(item.index, item.name, "", NONE, {})
    if stream := item.sections().get(Script.BLOCK):
        if (flags := stream.u32()) & Script.HAS_GUID:
            block.guid, _version = container.guid(stream), stream.u32()
        stream.take(4 * bool(flags & Script.HAS_PRIORITY) + 4 * bool(flags & Script.HAS_CLASS))
        block.target, mask = stream.i32() if flags & Script.HAS_TARGET else NONE, stream.u32()
        block.lists = {name: container.refs(stream) for name, bit in Script.LISTS if mask & bit}
    return block
