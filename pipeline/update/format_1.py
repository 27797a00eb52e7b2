"""This module reads a build directory of release 0.1.0, which has a journal in place of an inventory."""

import os
import shutil
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from pipeline import layout
from pipeline.engine import inventory
from pipeline.engine.inventory import ANY_BYTES, UNKNOWN_BYTES, Inventory, Product, Request, TypedSetting
from pipeline.engine.requests_file import digest_of
from pipeline.engine.storage import read_or_nothing, unsealed
from pipeline.requests.kinds import OUTPUT_ROOTS, type_of
from pipeline.requests.words import request_for, split

_JOURNAL = layout.state("journal-1")
_STATE = ("stages", "models", "levels", "scratch")


class _Line(Struct):
    """A line of the journal holds a step with its outputs, a note, or paths that we wrote."""

    outputs: dict[str, tuple[str, int]] = {}
    key: str = ""
    value: Any = None
    paths: list[str] = []


def read_inventory(folder: str) -> Inventory | None:
    if not os.path.isfile(f"{folder}/{_JOURNAL}"):
        return None
    from pipeline.export import references

    written, notes = _read_journal(folder)
    # A kill may have left the bytes of any earlier line.
    owned = {
        path: found if (found := digest_of(f"{folder}/{path}")) in own else own[-1] for path, own in written.items()
    }
    # The journal names the outputs that were asked for by name. Levels and the rest are known by their files.
    files: dict[str, tuple[Request, list[str]]] = {}
    for path in sorted(path for path in owned if os.path.isfile(f"{folder}/{path}")):
        if request := _request_for_file(Path(folder), path, notes.get("kept", [])):
            for source in notes.get(f"map {request.subject}", []) if type_of(request) == "level" else ():
                request.choices["map"] = source
            files.setdefault(request.name, (request, []))[1].append(path)
    products = {name: Product(request, references.closure(Path(folder), own)) for name, (request, own) in files.items()}
    raw = (notes.get("raw") or notes.get("game") or [""])[0]
    return Inventory(products, owned, raw, {"raw": TypedSetting(raw)} if notes.get("raw") else {})


def remove_state(folder: str) -> None:
    """Removes the records of release 0.1.0, once an inventory has taken their place."""
    if os.path.isfile(f"{folder}/{_JOURNAL}") and os.path.isfile(f"{folder}/{layout.state(inventory.FILE)}"):
        for name in _STATE:
            shutil.rmtree(f"{folder}/{layout.state(name)}", ignore_errors=True)
        with suppress(OSError):
            os.remove(f"{folder}/{_JOURNAL}")


def _read_journal(folder: str) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Returns every digest that each output has had, and the notes."""
    written: dict[str, list[str]] = {}
    notes: dict[str, list[str]] = {}
    for text in read_or_nothing(f"{folder}/{_JOURNAL}").splitlines():
        with suppress(ValueError):
            line = msgspec.json.decode(unsealed(text), type=_Line)
            notes |= {line.key: line.value} if line.key else {}
            # The journal has no digest of the nightly's files, nor of those that no step listed any more.
            for path, (digest, _) in (dict.fromkeys(line.paths, (UNKNOWN_BYTES, 0)) | line.outputs).items():
                if layout.is_within(path, OUTPUT_ROOTS):
                    written.setdefault(path, []).append(ANY_BYTES if path.startswith(layout.NIGHTLY) else digest)
    return written, notes


def _request_for_file(folder: Path, path: str, kept: list[str]) -> Request | None:
    match path.split("/"):
        case ["levels", level_id, *rest] if rest[0] != "probes" or rest[1] == "centre":
            manifest = _json(read_or_nothing(str(folder / "levels" / level_id / "level.json")))
            choices = {"mode": str(manifest["mode"])} if manifest.get("mode") else {}
            return request_for("probe" if rest[0] == "probes" else "level", str(manifest.get("id", level_id)), choices)
        case ["packs", name]:
            return request_for("pack", name.removesuffix(".glb"), {})
        case ["packs", level_id, _] if objects := _objects_in(folder / path):
            return request_for("pack", level_id, {"object": ",".join(objects)})
        case [("stages" | "models" | "textures") as top, *rest]:
            # A source's name is the path without its variant and suffix, or without its suffix, or the whole path.
            names = (f"{top[:-1]}:{'/'.join(rest).rsplit('.', cuts)[0]}" for cuts in (2, 1, 0))
            return next((request_for(*split(name), {}) for name in names if name in kept), None)
        case [("index.json" | "report" | "nightly") as top, *_]:
            return request_for(top.removesuffix(".json"), "", {})
    return None


def _json(data: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(data, type=dict[str, Any])
    except ValueError:
        return {}


def _objects_in(path: Path) -> list[str]:
    """Returns the objects that a pack says it holds."""
    with suppress(OSError, ValueError, KeyError, TypeError, struct.error), path.open("rb") as file:
        (length,) = struct.unpack("<12xI4x", file.read(20))
        return msgspec.convert(_json(file.read(length))["asset"]["extras"]["objects"], list[str])
    return []
