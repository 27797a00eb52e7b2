"""These functions write files so that damage from a crash or a bad disk is never mistaken for data."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from pipeline import layout
from pipeline.findings import BuildError
from pipeline.phrases import phrase, term

_CHECKSUM_LENGTH = 16
_PAUSES = (0.01, 0.05, 0.2, 0.5)


def sealed(payload: bytes) -> bytes:
    return xxh3_64_hexdigest(payload).encode() + payload


def unsealed(data: bytes) -> bytes:
    """Returns the payload that was given to `sealed`. Raises ValueError if any byte has changed since."""
    payload = data[_CHECKSUM_LENGTH:]
    if xxh3_64_hexdigest(payload).encode() != data[:_CHECKSUM_LENGTH]:
        raise ValueError("bad checksum")
    return payload


def read_or_nothing(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def replace(new: str, path: str) -> None:
    """Renames `new` to `path`, with retries on Windows.

    Windows refuses while any program has `path` open, as a virus scanner or the viewer does for a moment.
    """
    for pause in _PAUSES if os.name == "nt" else ():
        with suppress(PermissionError):
            return os.replace(new, path)
        time.sleep(pause)
    return os.replace(new, path)


def move(source: str, target: str) -> None:
    """Moves a file or folder, also to another disk. Readers never see a partly written file."""
    try:
        replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        if os.path.isdir(source):
            shutil.move(source, target)
        else:
            write_whole(target, Path(source).read_bytes())
            os.remove(source)


def write_whole(path: str, data: bytes) -> None:
    """Writes a file so that readers see either the old content or the new, even if several writers race."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    aside = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open(aside, "xb") as file:
            file.write(data)
        replace(aside, path)
    except BaseException:
        with suppress(OSError):
            os.remove(aside)
        raise


@contextmanager
def writing(folder: str) -> Iterator[None]:
    """Turns an OSError, such as a full disk or a file in use, into a BuildError with a message."""
    try:
        yield
    except OSError as error:
        files = [str(file) for file in (error.filename, error.filename2, folder) if file]
        file = min(files, key=lambda file: layout.STATE in file)
        raise BuildError(phrase("Cannot write here: {reason}.", reason=term(error.strerror)), file) from None
