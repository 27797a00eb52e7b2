"""A .unitypackage is a gzipped tar. Each asset is a directory whose name is the asset's GUID."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from operator import attrgetter

import deflate

from pipeline.export.unity.folders import Entry

# Unity imports nothing, and says nothing, if the gzip header holds any other name.
_GZIP_HEADER = b"\x1f\x8b\x08\x08\0\0\0\0\0\xffarchtemp.tar\0"
_DENSE = (".jpg", ".png", ".mp3", ".ogg", ".wav")
_LONGEST_STORED = 0xFFFF
_BLOCK = 512
_FILE, _DIRECTORY = b"0", b"5"
_TAR_HEADER = struct.Struct("100s8s8s8s12s12s8sc100x8s247x")
_TIME = b"%011o" % 1_000_000_000


def unitypackage(entries: Iterable[Entry]) -> bytes:
    """Returns the package. Images and sounds come first and are not compressed again, which would double the time."""
    ordered = sorted(entries, key=attrgetter("guid"))
    dense = b"".join(_members(entry for entry in ordered if entry.path.endswith(_DENSE)))
    pieces, crc, size = [_GZIP_HEADER, *_stored_blocks(dense)], deflate.crc32(dense), len(dense)
    # libdeflate is faster than zlib, but cannot take its input in pieces.
    stream = zlib.compressobj(1, wbits=-zlib.MAX_WBITS)
    for late in (b"".join(_members([entry])) for entry in ordered if callable(entry.data)):
        crc, size = deflate.crc32(late, crc), size + len(late)
        pieces.append(stream.compress(late))
    others = (entry for entry in ordered if not (entry.path.endswith(_DENSE) or callable(entry.data)))
    rest = b"".join([*_members(others), bytes(2 * _BLOCK)])
    ending = struct.pack("<II", deflate.crc32(rest, crc), (size + len(rest)) % 2**32)
    return b"".join([*pieces, stream.flush(zlib.Z_SYNC_FLUSH), deflate.deflate_compress(rest, 1), ending])


def _stored_blocks(data: bytes) -> Iterator[bytes | memoryview]:
    """Yields uncompressed deflate blocks. No block is marked as the last, so any other stream can follow."""
    for start in range(0, len(data), _LONGEST_STORED):
        block = memoryview(data)[start : start + _LONGEST_STORED]
        yield from (struct.pack("<BHH", 0, len(block), len(block) ^ 0xFFFF), block)


def _members(entries: Iterable[Entry]) -> Iterator[bytes]:
    for entry in entries:
        yield _header(f"{entry.guid}/", _DIRECTORY, 0)
        content = entry.data() if callable(entry.data) else entry.data
        for name, data in (("asset", content), ("asset.meta", entry.meta), ("pathname", entry.path.encode())):
            if data is not None:
                yield from (_header(f"{entry.guid}/{name}", _FILE, len(data)), data, bytes(-len(data) % _BLOCK))


def _header(name: str, kind: bytes, size: int) -> bytes:
    """Returns a tar header in GNU's format. With `tarfile`, the headers would take a third of the export's time."""
    mode = b"0000755" if kind == _DIRECTORY else b"0000644"
    before, after = (name.encode(), mode, b"0000000", b"0000000", b"%011o" % size, _TIME), (kind, b"ustar  ")
    checksum = sum(b"".join((*before, b" " * 8, *after)))
    return _TAR_HEADER.pack(*before, b"%06o\0 " % checksum, *after)
