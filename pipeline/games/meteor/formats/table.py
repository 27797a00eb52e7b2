"""FubenBase.txt: the Unity remake's level table, as Excel or Notepad saved it."""

import csv
import io
import re
from collections.abc import Iterator

from msgspec import Struct

from pipeline import limits
from pipeline.findings import BuildError, Finding

_ID, _NAME, _STAGE = ("fubenid", "id"), ("name",), ("goodlist", "sceneitems")
_HEADER_WITHIN = 20
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(?:[.,]0*)?")


class Row(Struct):
    id: str
    name: str
    stage: str
    columns: dict[str, str]
    """The other cells that hold something, by their headings in lower case."""


def read(text: str, file: str, findings: list[Finding]) -> list[Row]:
    header, lines = _find_header(text, file)
    found: dict[str, tuple[int, Row]] = {}
    for line, cells in lines:
        columns = {heading: cell for heading, cell in zip(header, cells, strict=False) if heading and cell}
        level_id, name, stage = (_take(columns, headings) for headings in (_ID, _NAME, _STAGE))
        if cells[0].startswith(("#", "//", ";")) or stage.lower() in _STAGE:
            continue
        if not stage:
            if level_id[:1].isdigit():  # Anything else is a note.
                message, remedy = f'The row "{level_id[:40]}" has no stage.', "Put one separator between its cells."
                findings.append(Finding("warning", "table-row", file, line, message, "It is left out.", remedy))
            continue
        if not level_id:
            raise BuildError(f'The row for stage "{stage}" has no FuBenID. Give it one.', file, line)
        number = _WHOLE_NUMBER.fullmatch(level_id)
        row = Row(
            str(int(number[1])) if number else level_id.lower(), name, stage.lower(), dict(sorted(columns.items()))
        )
        first_line, first = found.setdefault(row.id, (line, row))
        if first != row:
            raise BuildError(f"Level {row.id} is on line {first_line} too. Give each level its own id.", file, line)
        limits.require(len(found), limits.OBJECTS, "levels", file, line)
    return [row for _, row in found.values()]


def _find_header(text: str, file: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header may be under title rows, and tells which separator the file uses."""
    for separator in "\t,;":
        lines = _lines(text, separator, file)
        for _, (line, cells) in zip(range(_HEADER_WITHIN), lines, strict=False):
            header = [re.sub(r"[\s_]", "", cell.lower()) for cell in cells]
            if set(header) & set(_ID) and set(header) & set(_STAGE):
                if twice := [heading for heading in (*_ID, *_NAME, *_STAGE) if header.count(heading) > 1]:
                    raise BuildError(f'Two columns are headed "{twice[0]}". Rename one.', file, line)
                return header, lines
    raise BuildError("No row names the columns FuBenID (or Id) and goodList (or sceneItems).", file, 1)


def _lines(text: str, separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    # A quote that never closes would silently swallow every later row, this last one included.
    end = "\ue000"
    reader = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                raise BuildError('A cell opens a quote (") that is never closed.', file, line)
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise BuildError(f"This row cannot be read: {error}.", file, line) from None


def _take(columns: dict[str, str], headings: tuple[str, ...]) -> str:
    return next(filter(None, [columns.pop(heading, "") for heading in headings]), "")
