"""One command at a time may change a build directory. The lock is a file in the state folder."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline import layout
from pipeline.engine import inventory, journal, publishing
from pipeline.engine.storage import writing
from pipeline.findings import BuildError
from pipeline.io.folders import is_ours
from pipeline.phrases import phrase


def _refuse_another_program_s_state(folder: str) -> None:
    """We delete what we do not know in our state folder, so a user's own folder of that name must not become ours."""
    state = Path(folder, layout.STATE)
    if (state / "lock").exists() or Path(folder, layout.REQUESTS).exists():
        return
    # The lock is looked for again after the files, since another command may just have begun here.
    if any(path.is_file() for path in (state, *state.rglob("*"))) and not is_ours(folder, os.listdir(folder)):
        message = phrase("The pipeline needs this name, but did not write this. Move it, or choose another build=.")
        raise BuildError(message, str(state))


def _make_state(folder: str) -> None:
    """Makes the state folder. A file in the place of one of our folders, or the reverse, is damage and is deleted."""
    for name in (layout.STATE, layout.STORE):
        if os.path.isfile(f"{folder}/{name}"):
            os.remove(f"{folder}/{name}")
    for name in ("lock", journal.FILE, inventory.FILE, publishing.PENDING):
        if os.path.isdir(f"{folder}/{layout.state(name)}"):
            shutil.rmtree(f"{folder}/{layout.state(name)}")
    os.makedirs(f"{folder}/{layout.STORE}", exist_ok=True)


@contextmanager
def locked(folder: str, on_wait: Callable[[], None]) -> Iterator[None]:
    """Keeps other commands from changing the build directory."""
    from fasteners import InterProcessLock

    lock = InterProcessLock(f"{folder}/{layout.state('lock')}")
    with writing(folder):
        _refuse_another_program_s_state(folder)
        _make_state(folder)
        if not lock.acquire(blocking=False):
            on_wait()
            lock.acquire()
    try:
        yield
    finally:
        lock.release()
