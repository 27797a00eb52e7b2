"""A file's stamp: a short text that differs whenever its content may."""

import os
import sys
import time

from xxhash import xxh3_128

if sys.platform == "win32":
    from pipeline.engine.windows import change_time
else:

    def change_time(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns


_BY_CONTENT = "content "
_CLOCK_TICK_NS = 30_000_000


def stamp_of(path: str, by_content: bool = True) -> str | None:
    """Size, times and inode where those prove a file unchanged, and else the digest of the whole file."""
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
    """Of a file that we have just put in place. It holds only once `is_unchanged` has confirmed it."""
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
    whole = xxh3_128()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(2**20):
            whole.update(block)
    return _BY_CONTENT + whole.hexdigest()
