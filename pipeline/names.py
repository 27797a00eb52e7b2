"""This module turns names from users' files into file names, URIs and unique labels."""

import os
import re
from collections.abc import Iterable
from functools import cache
from urllib.parse import quote

from xxhash import xxh32_hexdigest

# These match what Windows refuses in a file name, and a leading dot, which hides a file from Unity.
_DEVICE = r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)"
_UNSAFE = re.compile(rf'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]|^[. ]|[. ]$|^(?={_DEVICE})|^$')
_LONGEST = 160


def base_name(path: str) -> str:
    """Returns the last part of a Windows or Unix path in lower case, which is how the games look a file up."""
    return path.replace("\\", "/").rpartition("/")[2].strip().lower()


def map_name(path: str) -> str:
    """Returns the name under which a file from outside the game is built."""
    return os.path.splitext(os.path.basename(path))[0].lower().encode(errors="replace").decode()


@cache
def file_name(name: str) -> str:
    """Returns `name` as one part of a path that is safe on every system. A name that had to change stays distinct."""
    name = name.lower()
    safe = _UNSAFE.sub("_", name).encode()[:_LONGEST].decode(errors="ignore")
    return safe if safe == name else marked(safe, name)


def marked(changed: str, original: str) -> str:
    return f"{changed}~{xxh32_hexdigest(original.encode(errors='replace'))}"


def uri(path: str, start: str) -> str:
    """Returns the relative URI of `path` as seen from the file `start`. Both are paths in the build directory."""
    *folders, _ = start.split("/")
    parts, shared = path.split("/"), 0
    while shared < min(len(folders), len(parts) - 1) and folders[shared] == parts[shared]:
        shared += 1
    return "../" * (len(folders) - shared) + quote("/".join(parts[shared:]))


class UniqueNames:
    """This class makes names unique: the first claim gets `Box84`, and the second gets `Box84#2`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def claim(self, name: str) -> str:
        unique = name = name or "unnamed"
        while unique in self._uses:
            self._uses[name] += 1
            unique = f"{name}#{self._uses[name]}"
        self._uses[unique] = 1
        return unique
