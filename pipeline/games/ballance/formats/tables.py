"""An NMO's arrays, which are tables with named columns."""

from math import isfinite

from pipeline.games.ballance.formats import container
from pipeline.games.ballance.formats.identifiers import Table
from pipeline.io.stream import Stream

Cell = int | float | str | None


def rows(table: container.Object) -> list[dict[str, Cell]]:
    sections = table.sections()
    if Table.COLUMNS not in sections or Table.ROWS not in sections:
        return []
    columns = [_column(sections[Table.COLUMNS]) for _ in range(sections[Table.COLUMNS].count("columns"))]
    cells = sections[Table.ROWS]
    return [{name: _cell(cells, kind) for name, kind in columns} for _ in range(cells.count("rows"))]


def _column(stream: Stream) -> tuple[str, int]:
    name, kind = container.string(stream), stream.u32()
    stream.take(8 if kind == Table.PARAMETER else 0)
    return name, kind


def _cell(stream: Stream, kind: int) -> Cell:
    if kind == Table.STRING:
        return container.string(stream)
    value: int | float = stream.unpack("f" if kind == Table.FLOAT else "i")[0]
    return value if isfinite(value) else None
