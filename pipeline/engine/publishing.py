"""Publishing changes many files of the build directory, so that either all the changes happen or none does.

The list of changes is saved first. If a change fails, the earlier changes are undone. If the process is killed, the
next command finds the list and finishes it.
"""

import itertools
import os
import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from pipeline import layout
from pipeline.engine import inventory, storage
from pipeline.engine.digests import Digests
from pipeline.engine.inventory import ANY_BYTES, Inventory
from pipeline.engine.storage import sealed, write_whole

PENDING = "publishing"


class _Publication(Inventory):
    """A publication is the next inventory with the changes that lead to it. Renaming its file completes it."""

    changes: dict[str, str] = {}
    """This maps each path to its new file in the store. An empty name means that the path is removed."""


class Publisher:
    def __init__(self, folder: str, store: str, writable: Collection[str], digests: Digests) -> None:
        self._folder, self._store, self._writable, self._digests = folder, store, writable, digests
        self._pending, self._current = (f"{folder}/{layout.state(name)}" for name in (PENDING, inventory.FILE))
        self._moves: list[tuple[str, str]] = []
        self._made_folders: set[str] = set()
        self.removed: list[str] = []
        self.rescued: dict[str, str] = {}
        """This maps the path of each file that we did not write to the file's new place in `.rescued/`."""

    @property
    def changed_files(self) -> bool:
        return bool(self._moves)

    def publish(self, old: Inventory, new: Inventory, files: dict[str, str]) -> None:
        """Moves `files` from the store into place, and removes the files that `new` no longer owns."""
        # Removals go first: on most users' disks, a name that only changed its case is still the same file.
        changes = dict.fromkeys(sorted(old.owned.keys() - new.owned.keys()), "") | files
        if changes or new != old:
            publication = _Publication(**msgspec.structs.asdict(new), changes=changes)
            with _uninterrupted():
                write_whole(self._pending, sealed(msgspec.json.encode(publication)))
                try:
                    self._apply(old, publication)
                except OSError:
                    self._undo()
                    raise

    def finish_pending(self, old: Inventory) -> Inventory | None:
        """Finishes an interrupted publication, if there is one, and returns the new inventory."""
        if publication := inventory.read(self._pending, _Publication):
            with _uninterrupted():
                self._apply(old, publication)
            return inventory.read(self._current, Inventory)
        with suppress(FileNotFoundError):
            os.remove(self._pending)  # A list that exists but cannot be read is damaged.
        return None

    def _apply(self, old: Inventory, publication: _Publication) -> None:
        self._moves.clear()
        for path, file in publication.changes.items():
            stored = f"{self._store}/{file}"
            if not layout.is_within(path, self._writable) or (file and not os.path.exists(stored)):
                continue  # A file that is no longer in the store was published before a kill.
            found = self._digests.of_output_now(path)
            if file and found == publication.owned[path]:
                continue  # The file keeps its mtime, so no game engine imports it again.
            if found and old.owned.get(path) in (found, ANY_BYTES):
                self._move(f"{self._folder}/{path}", f"{self._store}/old-{os.urandom(8).hex()}")
                self.removed += [] if file else [path]
            elif found and layout.is_handed_over(path):
                continue
            elif found:
                self._rescue(path)
            if file:
                self._make_folder(path.rpartition("/")[0])
                self._move(stored, f"{self._folder}/{path}")
                self._digests.was_written(path, publication.owned[path])
        storage.replace(self._pending, self._current)
        for folder in {path.rpartition("/")[0] for path, file in publication.changes.items() if not file}:
            self._remove_if_empty(folder)

    def _undo(self) -> None:
        for source, target in reversed(self._moves):
            storage.move(target, source)
        self.removed, self.rescued = [], {}
        os.remove(self._pending)

    def _move(self, source: str, target: str) -> None:
        storage.move(source, target)
        self._moves.append((source, target))

    def _rescue(self, path: str) -> None:
        """Moves a file to .rescued/. If an earlier rescue has that path, the file goes to .rescued/2/, and so on."""
        folders = (layout.RESCUED if number == 1 else f"{layout.RESCUED}/{number}" for number in itertools.count(1))
        place = next(f"{folder}/{path}" for folder in folders if self._is_free(f"{folder}/{path}"))
        os.makedirs(os.path.dirname(f"{self._folder}/{place}"), exist_ok=True)
        self._move(f"{self._folder}/{path}", f"{self._folder}/{place}")
        self.rescued[path] = place

    def _is_free(self, path: str) -> bool:
        place = Path(self._folder, path)
        folders = place.parents[: path.count("/") - 1]
        return not os.path.lexists(place) and not any(folder.is_file() for folder in folders)

    def _make_folder(self, path: str) -> None:
        if path and path not in self._made_folders:
            self._make_folder(path.rpartition("/")[0])
            if os.path.isfile(f"{self._folder}/{path}"):
                self._rescue(path)
            os.makedirs(f"{self._folder}/{path}", exist_ok=True)
            self._made_folders.add(path)

    def _remove_if_empty(self, path: str) -> None:
        with suppress(OSError):
            # On Windows, rmdir removes a link to a folder even if that folder holds files.
            while path and not getattr(os.lstat(f"{self._folder}/{path}"), "st_reparse_tag", 0):
                os.rmdir(f"{self._folder}/{path}")
                path = path.rpartition("/")[0]
        self._made_folders.clear()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Delays Ctrl-C, and a request to terminate, until the block has ended."""
    caught: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])
