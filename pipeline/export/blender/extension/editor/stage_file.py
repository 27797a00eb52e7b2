"""Which GLB a scene is saved to, and whether that file is still as the scene last saw it."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..words import UserError, translated

_written: dict[str, str] = {}
"""The digest of each GLB as this session last wrote it. Undo takes back the scene's own record."""


def attach(scene: Any, path: Path, data: bytes) -> None:
    stage = scene.meteor_stage
    stage.path, stage.digest = str(path), sha256(data).hexdigest()


def has_changed(scene: Any, path: Path) -> bool:
    """A file that is gone has changed too. It may have been moved away so that it no longer hides a stage."""
    stage = scene.meteor_stage
    if str(path) != stage.path:
        return path.exists()
    with suppress(OSError):
        return sha256(path.read_bytes()).hexdigest() not in (stage.digest, _written.get(f"{scene.session_uid} {path}"))
    return True


def write(scene: Any, path: Path, data: bytes) -> None:
    """The file is replaced whole or not at all. A build never looks at a file whose name begins with a dot."""
    aside = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(aside, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(aside, path)
    except OSError as error:
        with suppress(OSError):
            aside.unlink()
        message = "Cannot write {path}: {cause}. The old file is as it was."
        raise UserError(translated(message, path=path, cause=error.strerror)) from error
    attach(scene, path, data)
    _written[f"{scene.session_uid} {path}"] = scene.meteor_stage.digest


def note_place_of_blend(scene: Any, blend: str) -> None:
    stage = scene.meteor_stage
    stage.path_from_blend = ""
    with suppress(ValueError):  # The two are on different drives.
        stage.path_from_blend = os.path.relpath(stage.path, os.path.dirname(blend)).replace(os.sep, "/")


def follow_blend(scene: Any, blend: str) -> None:
    """Where a folder was copied with both files in it, the copy of the .blend is saved to the copy of the GLB."""
    stage = scene.meteor_stage
    beside = os.path.normpath(os.path.join(os.path.dirname(blend), stage.path_from_blend))
    if stage.path_from_blend and os.path.isfile(beside):
        stage.path = beside
