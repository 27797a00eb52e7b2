"""This module waits for files to change."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from pipeline.io.folders import may_be_source

_QUIET_MILLISECONDS = 10
"""An editor saves in several writes. A change is reported once the writes pause, and again if more writes follow."""
_FOLDER_CHECK_MILLISECONDS = 120


class Watched(Struct, frozen=True):
    trees: tuple[Path, ...]
    files: frozenset[Path]
    ignored: Path

    def includes(self, path: Path) -> bool:
        is_own = path.is_relative_to(self.ignored) and not any(tree.is_relative_to(self.ignored) for tree in self.trees)
        in_trees = (may_be_source(tree, path) for tree in self.trees if path.is_relative_to(tree))
        return path in self.files or (not is_own and any(in_trees))

    def folders(self) -> dict[Path, int]:
        """Returns the watched folders that exist now, with their inodes.

        Editors save a file by replacing it, so the folder of each watched file is included.
        """
        found = {}
        for folder in (*self.trees, *(file.parent for file in self.files)):
            with suppress(OSError):
                found[folder] = folder.stat().st_ino
        return found


def changes(watched: Watched) -> Iterator[None]:
    """Yields once the watch has begun, so that no edit during the first build is missed, and then after each change."""
    while True:
        with suppress(FileNotFoundError):  # A folder went away just as the watch began.
            yield from _until_a_folder_is_replaced(watched)


def _until_a_folder_is_replaced(watched: Watched) -> Iterator[None]:
    """Yields as `changes` does, until a watched folder is made, deleted or replaced.

    The system watches a folder and not its name, so a folder that is made again needs a new watch.
    """
    import watchfiles

    folders = watched.folders()
    if not folders:
        yield
        while not watched.folders():
            time.sleep(_FOLDER_CHECK_MILLISECONDS / 1000)
        return
    batches = watchfiles.watch(
        *folders,
        watch_filter=lambda _, path: Path(path) in folders or watched.includes(Path(path)),
        step=_QUIET_MILLISECONDS,
        rust_timeout=_FOLDER_CHECK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, batch in enumerate(batches):
        deleted = (Path(path) for change, path in batch if change == watchfiles.Change.deleted)
        if watched.folders() != folders or not folders.keys().isdisjoint(deleted):
            return
        if number == 0 or any(watched.includes(Path(path)) for _, path in batch):
            yield
