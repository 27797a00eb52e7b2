"""The Unity remake's level table is FubenBase.txt, as Excel or Notepad saved it, or the later Level.json."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from pipeline import limits
from pipeline.findings import BuildError, Finding
from pipeline.phrases import phrase

_ID, _NAME, _STAGE = ("fubenid", "id"), ("name",), ("goodlist", "sceneitems")
_HEADER_WITHIN = 20
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(?:[.,]0*)?")


class Row(Struct):
    id: str
    name: str
    stage: str
    columns: dict[str, str]
    """These are the row's other cells that are not empty, keyed by their headings in lower case."""


class _JsonTable(Struct):
    rows: dict[str, dict[str, Any]] | list[dict[str, Any]] = msgspec.field(name="LevelData")


def read(text: str, file: str, findings: list[Finding]) -> list[Row]:
    found: dict[str, tuple[int | None, Row]] = {}
    for line, columns in _json_rows(text, file) if text.lstrip().startswith(("{", "[")) else _text_rows(text, file):
        level_id, name, stage = (_take(columns, headings) for headings in (_ID, _NAME, _STAGE))
        if stage.lower() in _STAGE:
            continue
        if not stage:
            if level_id[:1].isdigit():  # Anything else is a note.
                message, remedy = (
                    phrase('The row "{level_id}" has no stage.', level_id=level_id[:40]),
                    phrase("Put one separator between its cells."),
                )
                findings.append(Finding("warning", "table-row", file, line, message, phrase("It is left out."), remedy))
            continue
        if not level_id:
            raise BuildError(
                phrase('The row for stage "{stage}" has no FuBenID. Give it one.', stage=stage), file, line
            )
        number = _WHOLE_NUMBER.fullmatch(level_id)
        row = Row(
            str(int(number[1])) if number else level_id.lower(), name, stage.lower(), dict(sorted(columns.items()))
        )
        first_line, first = found.setdefault(row.id, (line, row))
        if first != row:
            where = phrase("on line {line} too", line=first_line) if first_line else phrase("there twice")
            raise BuildError(
                phrase("Level {row} is {where}. Give each level its own id.", row=row.id, where=where), file, line
            )
        limits.require(len(found), limits.OBJECTS, phrase("levels"), file, line)
    return [row for _, row in found.values()]


def _text_rows(text: str, file: str) -> Iterator[tuple[int | None, dict[str, str]]]:
    header, lines = _find_header(text, file)
    for line, cells in lines:
        if not cells[0].startswith(("#", "//", ";")):
            yield line, {heading: cell for heading, cell in zip(header, cells, strict=False) if heading and cell}


def _json_rows(text: str, file: str) -> Iterator[tuple[int | None, dict[str, str]]]:
    try:
        rows = msgspec.convert(json.loads(text), _JsonTable).rows
    except json.JSONDecodeError as error:
        raise BuildError(phrase("This is not JSON: {msg}.", msg=error.msg), file, error.lineno) from None
    except (ValueError, RecursionError):
        raise BuildError(
            phrase('Expected {{"LevelData": {{"1": {{"Id": 1, "sceneItems": "sn14"}}}}}} or the like.'), file
        ) from None
    for key, row in rows.items() if isinstance(rows, dict) else (("", row) for row in rows):
        cells = {
            _heading(name): cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
            for name, cell in row.items()
            if cell is not None
        }
        yield (
            None,
            {"id": _printable(key)}
            | {heading: _printable(cell).strip() for heading, cell in cells.items() if cell.strip()},
        )


def _printable(cell: str) -> str:
    return cell.encode(errors="replace").decode()


def _heading(cell: str) -> str:
    return re.sub(r"[\s_]", "", _printable(cell).lower())


def _find_header(text: str, file: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header may be under title rows, and tells which separator the file uses."""
    for separator in "\t,;":
        lines = _lines(text, separator, file)
        for _, (line, cells) in zip(range(_HEADER_WITHIN), lines, strict=False):
            header = list(map(_heading, cells))
            if set(header) & set(_ID) and set(header) & set(_STAGE):
                if twice := [heading for heading in (*_ID, *_NAME, *_STAGE) if header.count(heading) > 1]:
                    raise BuildError(
                        phrase('Two columns are headed "{twice}". Rename one.', twice=twice[0]), file, line
                    )
                return header, lines
    raise BuildError(phrase("No row names the columns FuBenID (or Id) and goodList (or sceneItems)."), file, 1)


def _lines(text: str, separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    # A quote that never closes would silently take in every later row. This extra last row detects that.
    end = "\ue000"
    reader = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                raise BuildError(phrase('A cell opens a quote (") that is never closed.'), file, line)
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise BuildError(phrase("This row cannot be read: {error}.", error=error), file, line) from None


def _take(columns: dict[str, str], headings: tuple[str, ...]) -> str:
    return next(filter(None, [columns.pop(heading, "") for heading in headings]), "")
