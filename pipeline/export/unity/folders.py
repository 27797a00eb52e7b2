"""A package is a tree of assets, each with a path and a GUID.

A GUID comes from the names that lead to an asset, and never from its contents or its place in a list. So users'
references survive a rebuild, and the packages of two levels share what they have in common.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct
from xxhash import xxh3_128_hexdigest

from pipeline.export.unity.importers import FOLDER, AssetType
from pipeline.export.unity.text import Reference
from pipeline.names import file_name, marked

_LONGEST_NAME = 40
"""Names are cut to this length, since Windows allows only 260 characters in a whole path."""
# Unity treats these folders specially: it hides them, leaves them out of a game, puts all their files into a game, or
# takes them for plug-ins.
_SPECIAL_FOLDER = re.compile(
    r"resources|editor|editor default resources|plugins|gizmos|streamingassets|standard assets|cvs|.*~|.*\..*"
)


class Entry(Struct):
    guid: str
    path: str
    meta: bytes
    data: bytes | Callable[[], bytes] | None
    """A folder has no data."""


class Folder:
    """A folder is used as in `(folder / "Meshes").add("House", MESH, write)`. A folder with no assets is left out."""

    def __init__(self, path: str, guid: str = "") -> None:
        self._path, self._guid = path, guid
        self._folders: dict[str, Folder] = {}
        self._files: dict[str, Entry] = {}
        self._taken: set[str] = set()

    def __truediv__(self, name: str) -> "Folder":
        if name not in self._folders:
            stem = _safe(name)
            stem = self._claim(marked(stem, name) if _SPECIAL_FOLDER.fullmatch(stem.lower()) else stem, "", name)
            self._folders[name] = Folder(f"{self._path}/{stem}", self._guid_of(f"{name}/"))
        return self._folders[name]

    def add(self, name: str, kind: AssetType, write: Callable[[str], bytes], identity: str | None = None) -> Reference:
        """Adds an asset. `write` is called once for each name, with the file's stem, which is the asset's name.

        If the name or the suffix may change, `identity` takes their place in the GUID.
        """
        return self._add(name, kind, write, identity or name + kind.suffix)

    def add_later(self, name: str, kind: AssetType, write: Callable[[str], bytes]) -> Reference:
        """Adds an asset that is written only as it is packed, since all assets of its kind would not fit in memory."""
        return self._add(name, kind, lambda stem: partial(write, stem), name + kind.suffix)

    def _add(
        self, name: str, kind: AssetType, write: Callable[[str], bytes | Callable[[], bytes]], identity: str
    ) -> Reference:
        guid = self._guid_of(identity)
        if guid not in self._files:
            stem = self._claim(_safe(name), kind.suffix, identity)
            self._files[guid] = Entry(guid, f"{self._path}/{stem}{kind.suffix}", kind.meta(guid), write(stem))
        return kind.reference(guid)

    def entries(self) -> Iterator[Entry]:
        """Yields the entry of each file and folder inside this folder, at any depth."""
        yield from self._files.values()
        for folder in self._folders.values():
            if inside := list(folder.entries()):
                yield Entry(folder._guid, folder._path, FOLDER.meta(folder._guid), None)
                yield from inside

    def _guid_of(self, name: str) -> str:
        return xxh3_128_hexdigest(f"{self._guid}/{name}".encode(errors="surrogatepass"))

    def _claim(self, stem: str, suffix: str, name: str) -> str:
        """Returns a stem that is free in this folder. Windows and macOS ignore case when they compare names."""
        while (folded := unicodedata.normalize("NFC", stem + suffix).upper()) in self._taken:
            stem = marked(stem, name)
        self._taken.add(folded)
        return stem


def _safe(name: str) -> str:
    """Returns a safe name as `file_name` does, but shorter and in the name's own case."""
    short = name[:_LONGEST_NAME]
    stem = short if file_name(short) == short.lower() else file_name(short)
    return stem if short == name else marked(stem, name)
