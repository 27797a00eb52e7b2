"""The journal is an append-only file of the steps' records. Each record is one line of JSON with a checksum.

A line is written as its step ends, so a kill loses nothing that was finished. A damaged line is dropped. This is safe
even if an older line for the step then counts, since a record is only believed while the files still match it.
"""

from io import FileIO

import msgspec

from pipeline.engine.steps import Record
from pipeline.engine.storage import read_or_nothing, sealed, unsealed, write_whole

FILE = "steps"


class Journal:
    def __init__(self, state: str, writable: bool) -> None:
        self._path = f"{state}/{FILE}"
        self._writable = writable
        self._file: FileIO | None = None
        self.records: dict[str, Record] = {}
        lines = read_or_nothing(self._path).splitlines()
        decode = msgspec.json.Decoder(Record).decode
        for line in lines:
            try:
                record = decode(unsealed(line))
            except ValueError:
                continue
            self.records[record.name] = record
        if writable and len(lines) > 2 * len(self.records) + 100:
            self.replace(self.records)

    def add(self, record: Record) -> None:
        if self._writable:
            self._file = self._file or FileIO(self._path, "ab")
            data = _encode(record)
            while data:  # A full disk first shortens a write, and raises at the next.
                data = data[self._file.write(data) :]
        self.records[record.name] = record

    def replace(self, records: dict[str, Record]) -> None:
        self.close()
        write_whole(self._path, b"".join(map(_encode, records.values())))
        self.records = records

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None


def _encode(record: Record) -> bytes:
    # The line break comes first, so that a line torn by a crash does not spoil the next.
    return b"\n" + sealed(msgspec.json.encode(record))
