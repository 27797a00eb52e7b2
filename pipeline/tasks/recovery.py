"""Making an inventory for a build directory that has none: one of format 1, or one whose state folder was lost."""

import shutil
import struct
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from pipeline import layout
from pipeline.engine.build import Build
from pipeline.engine.inventory import ANY_BYTES, UNKNOWN_BYTES, Inventory, Product, Request
from pipeline.engine.storage import read_or_nothing, unsealed, writing
from pipeline.io.sources import Source
from pipeline.tasks.kinds import KINDS, OUTPUT_ROOTS, is_of_level
from pipeline.tasks.level_settings import CENTRE
from pipeline.tasks.requests import request_for, split

_JOURNAL_1 = layout.state("journal-1")
_STATE_1 = ("stages", "models", "levels", "scratch")
_SHARED_KINDS = ("stage", "model")


class _Line(Struct):
    """Of format 1's journal: a step with its outputs, a note, or paths that we wrote."""

    outputs: dict[str, tuple[str, int]] = {}
    key: str = ""
    value: Any = None
    paths: list[str] = []


def recover(build: Build, save: bool) -> None:
    folder = Path(build.folder)
    is_format_1 = (folder / _JOURNAL_1).is_file()
    if is_format_1:
        found = _from_format_1(build)
    elif not build.inventory.products and not build.inventory.owned and _has_our_index(folder):
        found = _from_files(folder)
    else:
        return
    build.inventory = Inventory(owned=found.owned) if save else found
    if save:
        build.publish(found, {})
    if save and is_format_1:
        with writing(build.folder):
            for name in _STATE_1:
                shutil.rmtree(folder / layout.state(name), ignore_errors=True)
            (folder / _JOURNAL_1).unlink()


def _from_format_1(build: Build) -> Inventory:
    written: dict[str, list[str]] = {}
    notes: dict[str, list[str]] = {}
    for text in read_or_nothing(f"{build.folder}/{_JOURNAL_1}").splitlines():
        with suppress(ValueError):
            line = msgspec.json.decode(unsealed(text), type=_Line)
            notes |= {line.key: line.value} if line.key else {}
            # It kept no digest of the nightly's files, nor of those that no step listed any more.
            for path, (digest, _) in (dict.fromkeys(line.paths, (UNKNOWN_BYTES, 0)) | line.outputs).items():
                written.setdefault(path, []).append(ANY_BYTES if path.startswith(layout.NIGHTLY) else digest)
    owned = dict(build.inventory.owned)
    for path, digests in written.items():
        if layout.is_within(path, OUTPUT_ROOTS):
            # A kill may have left the bytes of any earlier line.
            found = build.digests.of(Source("build", path))
            owned[path] = found if found in digests else digests[-1]
    products = _products(Path(build.folder), owned.__contains__, notes.get("kept", []))
    for product in products.values():
        for path in notes.get(f"map {product.request.subject}", []) if is_of_level(product.request) else ():
            product.request.choices["map"] = path
    if nightly := [path for path in owned if path.startswith(f"{layout.NIGHTLY}/")]:
        products[layout.NIGHTLY] = Product(request_for(layout.NIGHTLY, "", {}), nightly)
    raw = (notes.get("raw") or notes.get("game") or [""])[0]
    return Inventory(products, owned, raw, bool(notes.get("raw")))


def _from_files(folder: Path) -> Inventory:
    """A level's own files say which others it needs. Any other file may be the user's, and is left alone."""
    from pipeline.export import references

    products = _products(folder, lambda path: True, kept=None)
    levels = (product.request.subject for product in products.values() if product.request.kind == "level")
    files = references.closure(
        folder, (layout.level(level, name) for level in levels for name in layout.LEVEL_FILES.values())
    )
    return Inventory(products, dict.fromkeys(files, UNKNOWN_BYTES))


def _has_our_index(folder: Path) -> bool:
    return _json(folder / layout.INDEX).keys() >= {"format", "game", "levels"}


def _products(folder: Path, may_be_ours: Callable[[str], bool], kept: list[str] | None) -> dict[str, Product]:
    """Those whose files are there. `kept` names the shared ones that were asked for. Without it, all are kept."""
    from pipeline.export import references

    paths = (path.relative_to(folder).as_posix() for root in OUTPUT_ROOTS for path in (folder / root).rglob("*.*"))
    own: dict[str, tuple[Request, list[str]]] = {}
    for path in sorted(path for path in paths if may_be_ours(path) and (folder / path).is_file()):
        if request := _request_for_file(folder, path, kept or []):
            own.setdefault(request.name, (request, []))[1].append(path)
    products = {name: Product(request, references.closure(folder, files)) for name, (request, files) in own.items()}
    return {
        name: p for name, p in products.items() if kept is None or name in kept or p.request.kind not in _SHARED_KINDS
    }


def _request_for_file(folder: Path, path: str, kept: list[str]) -> Request | None:
    if path.endswith(".meta"):
        return None
    if path.startswith("textures/"):  # Its source's name is the path less the variant, or less nothing.
        names = (f"texture:{path.removeprefix('textures/').rsplit('.', cuts)[0]}" for cuts in (2, 1, 0))
        return next((request_for(*split(name), {}) for name in names if name in kept), None)
    parts = path.split("/")
    if parts[0] == "levels" and len(parts) > 2:
        manifest = _json(folder.joinpath(*parts[:2], "level.json"))
        choices = {"mode": str(manifest["mode"])} if manifest.get("mode") else {}
        if parts[2] == "probes" and parts[3] != CENTRE:
            return None
        return request_for("probe" if parts[2] == "probes" else "level", str(manifest.get("id", parts[1])), choices)
    if objects := _objects_in(folder / path):
        return request_for("pack", parts[1], {"object": ",".join(objects)})
    if parts[0] == "packs":
        stem, is_obj, _ = path.removeprefix("packs/").removesuffix(".glb").partition(".obj/")
        folder_name, _, name = stem.partition("/")
        choices = {"format": "obj"} if is_obj else {}
        if folder_name.removesuffix("s") in layout.PACKED_ASSETS:
            return request_for("pack", f"{folder_name[:-1]}/{name}", choices)
        return (
            request_for("pack", folder_name, choices | ({"object": name} if name else {}))
            if is_obj or not name
            else None
        )
    subject = "/".join(parts[1:]).rpartition(".")[0]
    kinds = ((kind, "" if "{}" not in kind.stem else subject) for kind in KINDS.values())
    return next((request_for(kind.name, name, {}) for kind, name in kinds if kind.owns(name, path)), None)


def _json(path: Path) -> dict[str, Any]:
    try:
        return msgspec.json.decode(read_or_nothing(str(path)), type=dict[str, Any])
    except ValueError:
        return {}


def _objects_in(path: Path) -> list[str]:
    """What a pack of some objects says of itself."""
    with suppress(OSError, ValueError, KeyError, TypeError, struct.error), path.open("rb") as file:
        magic, length = struct.unpack("<4s8xI4x", file.read(20))
        if magic == b"glTF":
            return msgspec.convert(msgspec.json.decode(file.read(length))["asset"]["extras"]["objects"], list[str])
    return []
