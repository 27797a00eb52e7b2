"""This module follows the URIs in a build's files."""

import json
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from pipeline.phrases import Phrase, phrase

_URI_KEYS = ("uri", "files", "faces", "folder", "gltf", "collision", "json", "effect_uri", "music_uri")
_USERS_OWN_KEYS = ("properties", "table", "pools", "values")
_LISTS_WITHOUT_URIS = {"accessors", "bufferViews", "meshes", "animations", "waypoints", "spawns", "volumes"}


def broken(document: Path) -> list[Phrase]:
    """Returns what is wrong with the references of one .gltf or .json."""
    content = json.loads(document.read_bytes())
    faults = [
        phrase("{file} is missing", file=uri)
        for uri in dict.fromkeys(_uris(content))
        if not (document.parent / unquote(uri)).exists()
    ]
    for buffer in content.get("buffers", ()):
        file = document.parent / unquote(buffer["uri"])
        if file.exists() and file.stat().st_size != buffer["byteLength"]:
            faults.append(phrase("{file} is not {size} bytes long", file=buffer["uri"], size=buffer["byteLength"]))
    return faults


def closure(folder: Path, paths: Iterable[str]) -> list[str]:
    """Returns `paths`, which are files of a build directory, and every file that they refer to, directly or not."""
    found = dict.fromkeys(paths)
    waiting = list(found)
    for path in waiting:
        if path.endswith((".gltf", ".json")):
            with suppress(OSError, ValueError, RecursionError):
                for uri in _uris(json.loads((folder / path).read_bytes())):
                    other = posixpath.normpath(posixpath.join(path, "..", unquote(uri)))
                    if other not in found and (folder / other).is_file():
                        found[other] = None
                        waiting.append(other)
    return list(found)


def _uris(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, str) and key in _URI_KEYS:
        yield value
    elif isinstance(value, list) and key not in _LISTS_WITHOUT_URIS:
        for item in value:
            yield from _uris(item, key)
    elif isinstance(value, dict) and key not in _USERS_OWN_KEYS:
        for inner, item in value.items():
            yield from _uris(item, inner)
