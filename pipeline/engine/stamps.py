"""A file's stamp is a short text that changes whenever the file's content may have changed."""

import os
import sys
import time
from hashlib import file_digest

from xxhash import xxh3_128

if sys.platform == "win32":
    from pipeline.engine.windows import change_time
else:

    def change_time(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns


_BY_CONTENT = "content "
_CLOCK_TICK_NS = 30_000_000


def stamp_of(path: str, by_content: bool = True) -> str | None:
    """Returns a file's size, times and inode if they can prove it unchanged, and otherwise a digest of its content.

    Returns None if the file cannot be read, or if a digest is needed and `by_content` is false.
    """
    try:
        status = os.stat(path)
        changed = change_time(path, status)
        # A file may change again within one tick of the clock, and FAT's clock ticks in whole seconds.
        if time.time_ns() - changed > _CLOCK_TICK_NS and changed % 10**7:
            return _of_status(status, changed)
        return _of_content(path) if by_content else None
    except OSError:
        return None


def stamp_of_written(path: str) -> str:
    """Returns the stamp of a file that we have just published. The stamp is valid only after `is_unchanged` agrees."""
    status = os.stat(path)
    return _of_status(status, change_time(path, status))


def is_unchanged(path: str, stamp: str | None) -> bool:
    if stamp and stamp.startswith(_BY_CONTENT):
        try:
            return _of_content(path) == stamp
        except OSError:
            return False
    return stamp_of(path, by_content=stamp is None) == stamp


def _of_status(status: os.stat_result, changed: int) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {changed} {status.st_ino}"


def _of_content(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return _BY_CONTENT + file_digest(file, xxh3_128).hexdigest()
