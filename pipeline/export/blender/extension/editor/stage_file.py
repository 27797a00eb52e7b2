"""This module knows which GLB a scene is saved to, and whether that file has changed since the scene last used it."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..words import UserError, translated

_written: dict[str, str] = {}
"""This has the digest of each GLB written since Blender started, because Undo reverts the scene's own record."""


def attach(scene: Any, path: Path, data: bytes) -> None:
    stage = scene.meteor_stage
    stage.path, stage.digest = str(path), sha256(data).hexdigest()


def has_changed(scene: Any, path: Path) -> bool:
    """Returns whether the GLB has changed since the scene last used it.

    A missing file counts as changed: the user may have moved it away so that it no longer hides a stage.
    """
    stage = scene.meteor_stage
    if str(path) != stage.path:
        return path.exists()
    with suppress(OSError):
        return sha256(path.read_bytes()).hexdigest() not in (stage.digest, _written.get(f"{scene.session_uid} {path}"))
    return True


def write(scene: Any, path: Path, data: bytes) -> None:
    """Replaces the GLB whole or not at all. The temporary file's name begins with a dot, so builds ignore it."""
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
    with suppress(ValueError):  # The two files are on different drives.
        stage.path_from_blend = os.path.relpath(stage.path, os.path.dirname(blend)).replace(os.sep, "/")


def follow_blend(scene: Any, blend: str) -> None:
    """Makes a copied .blend save to the copied GLB, if a folder was copied with both files in it."""
    stage = scene.meteor_stage
    beside = os.path.normpath(os.path.join(os.path.dirname(blend), stage.path_from_blend))
    if stage.path_from_blend and os.path.isfile(beside):
        stage.path = beside
