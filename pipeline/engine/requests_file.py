"""`.requests.json` holds the inventory outside the state folder, in a form that people and git can keep."""

import os

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_128_hexdigest

from pipeline import layout
from pipeline.engine import inventory
from pipeline.engine.inventory import BuiltLevel, Inventory, Product, Request, TypedSetting
from pipeline.engine.storage import read_or_nothing
from pipeline.findings import BuildError
from pipeline.io.text import readable_json
from pipeline.phrases import phrase


class _Built(Struct, omit_defaults=True):
    files: list[str] = []
    basis: str = ""
    level: BuiltLevel | None = None


class _File(Struct):
    """The file has what users typed first, and the long lists of files last."""

    format: int
    raw: str
    settings: dict[str, TypedSetting]
    requests: list[Request]
    built: dict[str, _Built]
    digests: dict[str, str]


def encode(known: Inventory) -> bytes | None:
    """Returns the bytes of `.requests.json`, or None if there is nothing to remember.

    The nightly build's files belong to no request, so they are left out.
    """
    products = [product for name, product in sorted(known.products.items()) if name != layout.NIGHTLY]
    built = {product.request.name: _Built(product.files, product.basis, product.level) for product in products}
    digests = {path: known.owned[path] for path in sorted(known.owned) if not path.startswith(f"{layout.NIGHTLY}/")}
    requests = [product.request for product in products]
    file = _File(layout.FORMAT, known.raw, known.settings, requests, built, digests)
    return readable_json(file) if built or known.settings else None


def read_inventory(folder: str) -> Inventory | None:
    """Returns the inventory, from `.requests.json` or from the copy in the state folder.

    If the two copies differ, as after `git pull`, `.requests.json` counts. If one copy is lost, the other is used.
    """
    path, in_state = f"{folder}/{layout.REQUESTS}", f"{folder}/{layout.state(inventory.FILE)}"
    own, data = inventory.read(in_state, Inventory), read_or_nothing(path)
    digest = xxh3_128_hexdigest(data)
    if own and own.raw_was_typed:
        own = replace(own, settings={"raw": TypedSetting(own.raw)}, raw_was_typed=False)
    if not data or (own and own.owned.get(layout.REQUESTS) == digest):
        return own
    try:
        file = msgspec.json.decode(data.decode("utf-8-sig"), type=_File)
    except (ValueError, RecursionError) as error:
        if os.path.isfile(in_state):
            return own  # The next build moves the damaged file to .rescued/, and says so.
        remedy = phrase("Restore it. Or delete it, and then type your settings and tasks again.")
        raise BuildError(phrase("This file is damaged: {error}. {remedy}", error=error, remedy=remedy), path) from None
    if file.format > layout.FORMAT:
        raise BuildError(phrase("A later release of meteor-pipeline wrote this file. Update to that release."), path)
    found = _inventory_in(file)
    if own and (nightly := own.products.get(layout.NIGHTLY)):
        found.products[layout.NIGHTLY] = nightly
    # An older .requests.json may have been restored without its outputs. The newer files on disk are still ours.
    ours = {path: known for path, known in (own.owned if own else {}).items() if known != found.owned.get(path)}
    still = {path: known for path, known in ours.items() if known == digest_of(f"{folder}/{path}")}
    return replace(found, owned=found.owned | still | {layout.REQUESTS: digest})


def digest_of(path: str) -> str:
    return xxh3_128_hexdigest(read_or_nothing(path))


def _inventory_in(file: _File) -> Inventory:
    built = ((request, file.built.get(request.name, _Built())) for request in file.requests)
    products = {request.name: Product(request, own.files, own.basis, own.level) for request, own in built}
    return Inventory(products, file.digests, file.raw, file.settings)
