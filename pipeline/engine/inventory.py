"""What is in the build directory, how it was asked for, and which bytes are ours.

Every later release must be able to read these types, so each new field needs a default.
"""

from typing import TypeVar

import msgspec
from msgspec import Struct

from pipeline.engine.storage import read_or_nothing, unsealed

T = TypeVar("T")
FILE = "inventory-2"
ANY_BYTES, UNKNOWN_BYTES = "any", ""
"""These stand for a digest that was never recorded. Such a file is deleted, or else rescued, when its time comes."""


class Request(Struct, frozen=True, omit_defaults=True):
    """One output that a user can ask for."""

    name: str
    kind: str
    subject: str
    """A level's id, an asset's name or an image's path. It is empty for a kind that has only one output."""
    choices: dict[str, str] = {}
    """The variables that belong to this output alone, as they were typed."""
    word: str = ""
    """The id, stage or name by which the user named the level. It is empty if the level was one of many."""
    in_file: dict[str, str] = {}
    """What the settings file said of each choice when that was typed."""


class BuiltLevel(Struct, frozen=True):
    id: str
    stage: str
    name: str


class Product(Struct, frozen=True, omit_defaults=True):
    """A request that has been built."""

    request: Request
    files: list[str] = []
    """The product's own files, and all that they refer to. It has none while its source is away."""
    basis: str = ""
    """The digest of the settings that belong to the whole directory, as they were when the product was built."""
    level: BuiltLevel | None = None
    """The level that the files hold."""


class TypedSetting(Struct, frozen=True):
    value: str | float | list[str]
    in_file: str | None = None
    """A digest of what the settings file said of the same key when the value was typed."""


class Inventory(Struct, omit_defaults=True):
    products: dict[str, Product] = {}
    owned: dict[str, str] = {}
    """The digest of every file that we published and have not removed."""
    raw: str = ""
    """The game's folder in the last build."""
    settings: dict[str, TypedSetting] = {}
    raw_was_typed: bool = False
    """Release 0.2.0 wrote this in place of `settings`."""


def read(path: str, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(unsealed(read_or_nothing(path)), type=kind)
    except ValueError:
        return None
