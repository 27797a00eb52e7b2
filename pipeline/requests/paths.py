"""A build directory remembers paths relative to itself, so that a workspace can be moved or cloned."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

_NOT_TEXT = re.compile("[%\ud800-\udfff]")


def stored(path: str, build: str) -> str:
    """Returns a path's stored form. It stays absolute on another drive, or if it shares only the root with `build`."""
    whole, start = os.path.abspath(path), os.path.realpath(build)
    with suppress(ValueError):
        if not os.path.isabs(path) or len(Path(os.path.commonpath([whole, start])).parts) > 1:
            whole = os.path.join(os.curdir, os.path.relpath(whole, start))
    text = whole.replace(os.sep, "/").replace("./../", "../", whole.startswith("."))
    return _NOT_TEXT.sub(lambda match: quote(os.fsencode(match[0])), text)


def restored(text: str, build: str) -> str:
    """Returns the path that `stored` was given. A path in the workspace is relative, since messages show it."""
    path = Path(os.path.abspath(os.path.join(os.path.realpath(build), unquote(text, errors="surrogateescape"))))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def is_stored(text: str) -> bool:
    return text.startswith(("./", "../")) or os.path.isabs(text)
