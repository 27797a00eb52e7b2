"""The inventory says what is in the build directory, how each product was asked for, and which files are ours.

Every later release must be able to read these types, so each new field needs a default.
"""

from typing import TypeVar

import msgspec
from msgspec import Struct

from pipeline.engine.storage import read_or_nothing, unsealed

T = TypeVar("T")
FILE = "inventory-2"
ANY_BYTES, UNKNOWN_BYTES = "any", ""
"""These values replace a digest that was never recorded.

When such a file is replaced or removed, it is deleted if it has `ANY_BYTES`, and rescued if it has `UNKNOWN_BYTES`.
"""


class Request(Struct, frozen=True, omit_defaults=True):
    """A request is one output that a user can ask for."""

    name: str
    kind: str
    subject: str
    """The subject is a level's id, an asset's name or an image's path. It is empty if the kind has only one output."""
    choices: dict[str, str] = {}
    """The choices are the variables that belong to this output alone, as the user typed them."""
    word: str = ""
    """The word is the id, stage or name by which the user named the level. It is empty if the level was one of many."""
    in_file: dict[str, str] = {}
    """This holds each choice's value in the settings file, at the time when the user typed the choice."""


class BuiltLevel(Struct, frozen=True):
    id: str
    stage: str
    name: str


class Product(Struct, frozen=True, omit_defaults=True):
    """A product is a request that has been built."""

    request: Request
    files: list[str] = []
    """These are the product's own files, and all files that they refer to. A product without its source has none."""
    basis: str = ""
    """The basis is a digest of the whole directory's settings, as they were when the product was built."""
    level: BuiltLevel | None = None
    """This is the level that the product's files hold."""


class TypedSetting(Struct, frozen=True):
    value: str | float | list[str]
    in_file: str | None = None
    """This is a digest of the same key's value in the settings file, at the time when the user typed `value`."""


class Inventory(Struct, omit_defaults=True):
    products: dict[str, Product] = {}
    owned: dict[str, str] = {}
    """This holds the digest of every file that we published and have not removed, by path."""
    raw: str = ""
    """This is the game's folder that the last build used."""
    settings: dict[str, TypedSetting] = {}
    raw_was_typed: bool = False
    """Release 0.2.0 wrote this field in place of `settings`."""


def read(path: str, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(unsealed(read_or_nothing(path)), type=kind)
    except ValueError:
        return None
