"""What is in the build directory, and which bytes are ours. Every later release must be able to read this file."""

import os
from typing import TypeVar
from urllib.parse import quote, unquote_to_bytes

import msgspec
from msgspec import Struct

from pipeline.engine.storage import read_or_nothing, unsealed

T = TypeVar("T")
FILE = "inventory-2"
ANY_BYTES, UNKNOWN_BYTES = "any", ""
"""In place of a digest that was never recorded. Such a file is deleted, or else rescued, when its time comes."""


class Request(Struct, frozen=True):
    """One output that a user can ask for."""

    name: str
    kind: str
    subject: str
    """A level's id, an asset's name or an image's path. It is empty for a kind that has only one output."""
    choices: dict[str, str] = {}
    """The variables that belong to this output alone, as they were typed."""


class Product(Struct, frozen=True):
    """A request that has been built."""

    request: Request
    files: list[str] = []
    """Its own and all that they refer to. It has none while its source is away."""
    basis: str = ""
    """The digest of the settings that belong to the whole directory, as they were when it was built."""


class Inventory(Struct):
    products: dict[str, Product] = {}
    owned: dict[str, str] = {}
    """The digest of every file that we published and have not removed."""
    raw: str = ""
    """The game's folder in the last build."""
    raw_was_typed: bool = False


def read(path: str, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(unsealed(read_or_nothing(path)), type=kind)
    except ValueError:
        return None


def escaped(path: str) -> str:
    """For JSON, since a folder's name need not be valid text."""
    return quote(os.fsencode(path))


def unescaped(text: str) -> str:
    return os.fsdecode(unquote_to_bytes(text))
