"""This module writes an NMO's scripts, tables and attributes. It is the inverse of scripts.py."""

import struct
from collections.abc import Sequence

from msgspec import Struct

from pipeline.games.ballance.formats import container
from pipeline.games.ballance.formats.identifiers import Attributes, Blocks, Entity, Script, Sound, Table
from pipeline.games.ballance.formats.scripts import NONE
from pipeline.games.ballance.sample.writer import Nmo, blob, refs

_ENTRY = 9


class To(Struct):
    """`To(index)` is a reference to the object with that index."""

    index: int


Constant = int | float | str | tuple[float, ...] | To | None


class ScriptedNmo(Nmo):
    def _bytes_of(self, constant: int | float | str | tuple[float, ...]) -> bytes:
        match constant:
            case str():
                return constant.encode(self.encoding) + b"\0"
            case tuple():
                return struct.pack(f"<{len(constant)}f", *constant)
            case _:
                return struct.pack("<i" if isinstance(constant, int) else "<f", constant)

    def value(self, constant: Constant) -> int:
        if constant is None or isinstance(constant, To):
            stored = struct.pack("<8xIi", Script.REFERENCE, constant.index if constant else NONE)
        else:
            stored = struct.pack("<8xI", Script.BYTES) + blob(self._bytes_of(constant))
        return self.add(container.VALUE, "", {Script.VALUE: stored})

    def input(self, source: int) -> int:
        return self.add(container.INPUT, "", {Script.SOURCES[0]: struct.pack("<8xi", source)})

    def block(self, guid: str, target: int, inputs: Sequence[Constant], settings: Sequence[Constant] = ()) -> int:
        """Adds a block, with a link into its first entry."""
        entry, sources = self.add(_ENTRY, "", {}), [self.input(self.value(constant)) for constant in inputs]
        self.add(container.LINK, "", {Script.LINK: struct.pack("<I2i", 0, NONE, entry)})
        lists = {"inputs": sources, "settings": list(map(self.value, settings)), "entries": [entry]}
        halves, mask = (int(half, 16) for half in guid.split()), sum(bit for name, bit in Script.LISTS if name in lists)
        head = struct.pack(
            "<3I4xiI", Script.HAS_GUID | Script.HAS_TARGET, *halves, self.input(self.value(To(target))), mask
        )
        return self.add(container.BLOCK, "", {Script.BLOCK: head + b"".join(map(refs, lists.values()))})

    def body(self, part: int, hull: int, mass: float | None, group: str = "", frozen: bool = False) -> int:
        """A body without a mass is fixed."""
        values: list[Constant] = [
            mass is None,
            0.6,
            0.3,
            mass or 1.0,
            group,
            frozen,
            True,
            False,
            0.2,
            0.5,
            "",
            To(hull),
        ]
        return self.block(Blocks.BODY, part, values, [1, 0, 0, (0, 0, 0)])

    def set_attributes(self, entity: int, values: dict[str, Constant]) -> None:
        names = [Attributes.HIT, Attributes.ROLL, Attributes.BALL]
        listed = b"".join(struct.pack("<I", 1) + self.string(name) + bytes(20) for name in names)
        self.managers[Attributes.MANAGER] = {Attributes.NAMES: struct.pack("<2I", 0, len(names)) + listed}
        numbers = struct.pack(f"<I8x{len(values)}i", len(values), *map(names.index, values))
        self.sections_of(entity)[Entity.ATTRIBUTES] = refs(list(map(self.value, values.values()))) + numbers

    def sound(self, name: str) -> int:
        return self.add(container.SOUND, name, {Sound.FILE_NAME: bytes(4) + self.string(f"{name}.wav")})

    def array(self, name: str, rows: Sequence[dict[str, Constant]]) -> int:
        def kind_of(cell: Constant) -> int:
            return {int: Table.INTEGER, float: Table.FLOAT, str: Table.STRING}.get(type(cell), Table.PARAMETER)

        def stored(cell: Constant) -> bytes:
            if isinstance(cell, str):
                return self.string(cell)
            return self._bytes_of(
                cell if isinstance(cell, int | float) and type(cell) is not bool else self.value(cell)
            )

        kinds = {key: kind_of(cell) for key, cell in rows[0].items()}
        columns = (
            self.string(key) + struct.pack("<I", kind) + bytes(8 * (kind == Table.PARAMETER))
            for key, kind in kinds.items()
        )
        sections = {
            Table.COLUMNS: struct.pack("<I", len(kinds)) + b"".join(columns),
            Table.ROWS: struct.pack("<I", len(rows)) + b"".join(stored(cell) for row in rows for cell in row.values()),
        }
        return self.add(container.ARRAY, name, sections)
