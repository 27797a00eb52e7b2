"""The converter's version: a digest of our own files and of the libraries that shape the output."""

import os
from functools import cache
from importlib.util import find_spec

from xxhash import xxh3_128

from pipeline.engine.storage import read_or_nothing

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# Read as files, since importing these libraries takes longer than a no-op build may.
_VERSION_FILES = {"numpy": "version.py", "PIL": "_version.py", "chardet": "_version.py", "msgspec": "_version.py"}


@cache
def version() -> str:
    paths = []
    for folder, folders, names in os.walk(_PACKAGE):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        paths += [f"{folder}/{name}" for name in sorted(names) if name.endswith((".py", ".html"))]
    for library, name in _VERSION_FILES.items():
        spec = find_spec(library)
        assert spec and spec.origin, f"{library} is not installed"
        paths.append(f"{os.path.dirname(spec.origin)}/{name}")
    whole = xxh3_128()
    for path in paths:
        whole.update(read_or_nothing(path))
    return whole.hexdigest()
