"""`Stream` reads the bytes of every binary format. It checks bounds and limits, and puts the offset in messages."""

from __future__ import annotations

import struct
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.phrases import Phrase, phrase

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


@lru_cache(256)
def _compiled(layout: str) -> struct.Struct:
    return struct.Struct("<" + layout)


class Stream:
    """A stream reads little-endian values in the file's order."""

    __slots__ = ("_data", "_start", "encoding", "file", "position")

    def __init__(self, data: bytes | memoryview, file: str, encoding: str = "latin-1", start: int = 0) -> None:
        self._data = memoryview(data)
        self._start = start
        self.file = file
        self.encoding = encoding
        self.position = 0

    @property
    def remaining(self) -> int:
        return len(self._data) - self.position

    def error(self, message: Phrase) -> BuildError:
        return BuildError(
            phrase("At offset {start}: {message}", start=self._start + self.position, message=message), self.file
        )

    def take(self, size: int) -> memoryview:
        start, end = self.position, self.position + size
        if not start <= end <= len(self._data):
            raise self.error(
                phrase(
                    "{size:,} bytes should follow, but {remaining:,} do. It is cut short or damaged.",
                    size=size,
                    remaining=self.remaining,
                )
            )
        self.position = end
        return self._data[start:end]

    def part(self, size: int) -> Stream:
        """Reads the next `size` bytes, and returns them as a separate stream."""
        start = self._start + self.position
        return Stream(self.take(size), self.file, self.encoding, start)

    def expect(self, magic: bytes, kind: Phrase) -> None:
        if not self._data:
            raise BuildError(
                phrase("The file is empty, but should be {kind}. Copy or export it again.", kind=kind), self.file
            )
        if self._data[self.position : self.position + len(magic)] != magic:
            raise self.error(
                phrase(
                    "this is not {kind}, which begins with {magic!r}.", kind=kind, magic=magic.rstrip(bytes(1)).decode()
                )
            )
        self.position += len(magic)

    def unpack(self, layout: str) -> tuple[Any, ...]:
        compiled = _compiled(layout)
        return compiled.unpack(self.take(compiled.size))

    def i32(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def u32(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def count(self, what: Phrase, limit: int = limits.OBJECTS) -> int:
        return self.within(self.u32(), what, limit)

    def within(self, count: int, what: Phrase, limit: int = limits.OBJECTS) -> int:
        if count > limit:
            raise self.error(
                phrase(
                    "{count:,} {what} is past the limit of {limit:,}. The file may be damaged.",
                    count=count,
                    what=what,
                    limit=limit,
                )
            )
        return count

    def sized(self) -> bytes:
        """Reads a byte count and then that many bytes. Returns the bytes before the first NUL."""
        return bytes(self.take(self.u32())).partition(b"\0")[0]

    def string(self) -> str:
        return self.sized().decode(self.encoding, "replace")

    def array(self, dtype: DTypeLike, count: int) -> NDArray[Any]:
        import numpy as np  # Level tables use this class too, and are read without numpy.

        return np.frombuffer(self.take(np.dtype(dtype).itemsize * count), dtype)


def sized(data: bytes) -> bytes:
    """Returns `data` after its byte count, which is the form that `Stream.sized` reads."""
    return struct.pack("<I", len(data)) + data
