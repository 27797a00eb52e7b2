"""NTFS records when a file last changed, even if a program restores the old date. os.stat() omits that time."""

import ctypes
import os
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _FOLDERS_TOO = 0x80, 7, 3, 0x02000000
_BASIC_INFO, _CHANGE_TIME = 0, 3
_TICKS_BEFORE_1970, _TICK_NS = 116_444_736_000_000_000, 100

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateFileW.restype = wintypes.HANDLE


def change_time(path: str, status: os.stat_result) -> int:
    """Returns a file's change time in nanoseconds, or 0 if the file system keeps no such time."""
    handle = wintypes.HANDLE(
        _kernel.CreateFileW(path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None)
    )
    basic_info = (ctypes.c_int64 * 5)()
    _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFO, basic_info, ctypes.sizeof(basic_info))
    _kernel.CloseHandle(handle)
    return max(int(basic_info[_CHANGE_TIME]) - _TICKS_BEFORE_1970, 0) * _TICK_NS
