"""These functions walk a game's folder, and skip the folders that cannot hold the game's files."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from pipeline import layout, limits
from pipeline.findings import BuildError, Finding
from pipeline.phrases import phrase, term

_UNITY_S_OWN = {"library", "temp", "logs", "obj", "packages", "projectsettings", "usersettings"}
_NEVER = {"__macosx", "node_modules", "$recycle.bin", "system volume information"}
_UNITY_S_FILES = (".meta", ".cs", ".prefab", ".mat", ".asset", ".anim", ".unity")
_OUR_INDEX = re.compile(rb'\{\s*"format":\s*\d+,\s*"game":\s*"\w+",\s*"levels":')


def walk(root: str, findings: list[Finding]) -> Iterator[str]:
    """Yields the paths of the files below `root`, breadth first, in an order that no file system changes."""
    folders, seen, count = deque([""]), set(), 0
    while folders:
        folder = folders.popleft()
        try:
            status = os.stat(f"{root}/{folder}")
            identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(f"{root}/{folder}")
            if identity in seen:  # A link leads to a folder that was already listed.
                continue
            seen.add(identity)
            entries = entries_of(f"{root}/{folder}", is_root=not folder)
        except OSError as error:
            if not folder:
                raise BuildError(
                    phrase("Cannot list this folder: {reason}.", reason=term(error.strerror)), root
                ) from None
            words = (
                phrase("Cannot list this folder: {reason}.", reason=term(error.strerror)),
                phrase("Its files are not used."),
                phrase("Allow it to be read."),
            )
            findings.append(
                Finding("warning", "unlisted-folder", folder.encode(errors="replace").decode(), None, *words)
            )
            continue
        limits.require(count := count + len(entries), limits.FILES, phrase("files"), root)
        for entry in entries:
            with suppress(OSError):  # A link may point to itself.
                if entry.is_dir():
                    folders.append(f"{folder}{entry.name}/")
                elif entry.is_file():
                    yield folder + entry.name


def entries_of(folder: str, is_root: bool = True) -> list[os.DirEntry[str]]:
    """Returns the entries of a folder that may belong to the game."""
    with os.scandir(folder) as scan:
        entries = [(entry.name.lower(), entry.name, entry) for entry in scan if not entry.name.endswith(_UNITY_S_FILES)]
    names = {name for name, _, _ in entries}
    if not is_root and is_ours(folder, names):
        return []
    skipped = _NEVER | _UNITY_S_OWN if "assets" in names else _NEVER
    return [entry for name, _, entry in sorted(entries) if name[0] != "." and name not in skipped]


def may_be_source(root: Path, path: Path) -> bool:
    """Returns whether a file may be a source. This is judged by the path, since the file may have been deleted."""
    folder = root
    for part in path.relative_to(root).parts:
        if part[0] == "." or part.lower() in _NEVER or (part.lower() in _UNITY_S_OWN and (folder / "Assets").is_dir()):
            return False
        folder /= part
    return not path.name.endswith(_UNITY_S_FILES)


def is_ours(folder: str, names: Collection[str]) -> bool:
    """Returns whether a folder is a build directory, a copy of one, or an imported package of ours.

    The images in such a folder are not sources.
    """
    if layout.MARKER in names or (layout.STATE in names and os.path.exists(f"{folder}/{layout.state('lock')}")):
        return True
    if layout.INDEX in names:
        with suppress(OSError), open(f"{folder}/{layout.INDEX}", "rb") as file:
            return bool(_OUR_INDEX.match(file.read(200)))
    return False


def is_in_unity_project(folder: Path) -> bool:
    return any(part.lower() == "assets" for part in folder.parts) or (folder / "Assets").is_dir()
