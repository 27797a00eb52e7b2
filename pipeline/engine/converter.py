"""The converter's version is a digest of our own files, and of the versions of libraries that affect the output."""

import os
import zlib
from functools import cache
from importlib.util import find_spec

from xxhash import xxh3_128

from pipeline.engine.storage import read_or_nothing

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_LIBRARIES = {"PIL": "pillow"} | {
    name: name for name in ("numpy", "deflate", "chardet", "msgspec", "lark", "jinja2", "trimesh")
}


@cache
def version() -> str:
    whole = xxh3_128(repr((_installed(), zlib.ZLIB_RUNTIME_VERSION)).encode())
    for folder, folders, names in os.walk(_PACKAGE):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            whole.update(os.fsencode(name))
            whole.update(read_or_nothing(f"{folder}/{name}"))
    return whole.hexdigest()


def _installed() -> list[str]:
    """Returns the libraries' folder names, such as numpy-2.4.6.dist-info.

    Importing a library, or parsing its metadata, is too slow for a build that has nothing to do.
    """
    specs = filter(None, map(find_spec, _LIBRARIES))
    homes = {os.path.dirname(os.path.dirname(spec.origin)) for spec in specs if spec.origin}
    prefixes = tuple(f"{name}-" for name in _LIBRARIES.values())
    return sorted(name for home in homes for name in os.listdir(home) if name.lower().startswith(prefixes))
