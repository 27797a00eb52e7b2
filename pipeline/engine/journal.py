"""The build directory's memory: an append-only file with one sealed line of JSON per fact.

A line is written as its step ends, so a kill loses nothing that was finished. A damaged line is dropped. That is safe
even if it uncovers an older line, since a record is only believed while the files still match it.
"""

from io import FileIO

import msgspec

from pipeline.engine.steps import Record
from pipeline.engine.storage import read_or_nothing, sealed, unsealed, write_whole

FILE = "journal-1"


class _Note(msgspec.Struct, tag="note"):
    key: str
    value: list[str]


class _Owned(msgspec.Struct, tag="owned"):
    """Files that we wrote and that no record lists any more."""

    paths: list[str]


_Line = Record | _Note | _Owned


class Journal:
    def __init__(self, state: str, writable: bool) -> None:
        self._path = f"{state}/{FILE}"
        self._writable = writable
        self._file: FileIO | None = None
        self.records: dict[str, Record] = {}
        self.notes: dict[str, list[str]] = {}
        self.owned: set[str] = set()
        """Every file that we wrote and have not removed: the only ones that we may remove."""
        lines = read_or_nothing(self._path).splitlines()
        decode = msgspec.json.Decoder(_Line).decode
        for line in lines:
            try:
                self._apply(decode(unsealed(line)))
            except ValueError:
                continue
        if len(lines) > 3 * len(self.records) + 1000:
            self.rewrite()

    def add(self, record: Record) -> None:
        self._append(record)

    def note(self, key: str, value: list[str]) -> None:
        if self.notes.get(key, []) != value:
            self._append(_Note(key, value))

    def rewrite(self) -> None:
        """Replace the file with what is known now: the only way in which something is forgotten."""
        if not self._writable:
            return
        self.close()
        listed = {path for record in self.records.values() for path in record.outputs}
        notes = [_Note(key, value) for key, value in self.notes.items() if value]
        lines: list[_Line] = [_Owned(sorted(self.owned - listed)), *notes, *self.records.values()]
        write_whole(self._path, b"".join(map(_encode, lines)))

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _append(self, line: _Line) -> None:
        if self._writable:
            self._file = self._file or FileIO(self._path, "ab")
            data = _encode(line)
            while data:  # A full disk first shortens a write, and raises at the next.
                data = data[self._file.write(data) :]
        self._apply(line)

    def _apply(self, line: _Line) -> None:
        if isinstance(line, Record):
            self.records[line.name] = line
            self.owned.update(line.outputs)
        elif isinstance(line, _Note):
            self.notes[line.key] = line.value
        else:
            self.owned.update(line.paths)


def _encode(line: _Line) -> bytes:
    # The break comes first, so that a line torn by a crash does not spoil the next.
    return b"\n" + sealed(msgspec.json.encode(line))
