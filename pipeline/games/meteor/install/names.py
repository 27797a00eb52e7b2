"""The game can hold only some names and keys. This module changes or refuses the others."""

import re
from collections.abc import Iterator

from pipeline.findings import BuildError, Finding
from pipeline.games.meteor.formats.des import NAMING_KEYS, Entry
from pipeline.names import UniqueNames
from pipeline.phrases import NOTHING, listed, phrase

LONGEST_NAME = 31
"""The limit is in bytes of the game's code page."""
_NOT_IN_A_NAME = re.compile(r'[\s\x00-\x1f{}"\\]|//|^[#;]|^$')
_NOT_IN_A_KEY = re.compile(r'[\x00-\x1f{}"=:;#]|//|^$')
_NOT_IN_A_VALUE = re.compile(r'[\x00-\x1f"]')
_ROOM_FOR_A_NUMBER = 6


def code_page_to_write(stated: str | None) -> str:
    """Returns the code page to write. We read GB18030, but Windows gives the game only the older subset, GBK."""
    return stated or "gbk"


def _is_in(encoding: str, text: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


def fits(name: str, encoding: str) -> bool:
    return _is_in(encoding, name) and len(name.encode(encoding)) <= LONGEST_NAME and not _NOT_IN_A_NAME.search(name)


def fit_names(entries: list[Entry], encoding: str, file: str) -> Iterator[Finding]:
    """Changes each name that the game cannot hold, and yields a warning that lists the changes."""
    names, changes = UniqueNames(entry.name for entry in entries), []
    for entry in (entry for entry in entries if not fits(entry.name, encoding)):
        plain = _NOT_IN_A_NAME.sub("_", entry.name).encode(encoding, "ignore") or b"_"
        old, entry.name = (
            entry.name,
            names.claim(plain[: LONGEST_NAME - _ROOM_FOR_A_NUMBER].decode(encoding, "ignore")),
        )
        changes.append(f'"{old[:80]}" → {entry.name}')
    if renamed := listed(changes):
        message = phrase(
            "The game takes names of up to {limit} bytes without spaces, so these are changed: {renamed}.",
            limit=LONGEST_NAME,
            renamed=renamed,
        )
        yield Finding(
            "warning", "changed-name", file, None, message, NOTHING, phrase("Rename any object that a script names.")
        )


def require_usable_keys(entries: list[Entry], encoding: str, file: str) -> None:
    for entry in entries:
        name, line = entry.name, entry.line
        for key, value in entry.custom.items():
            if _NOT_IN_A_KEY.search(key) or _NOT_IN_A_VALUE.search(value) or not _is_in(encoding, key + value):
                message = phrase(
                    'A DES cannot hold the key "{key}" of {name}. Take quotes and unusual characters out of it.',
                    key=key,
                    name=name,
                )
                raise BuildError(message, file, line)
            if key in NAMING_KEYS and value and not fits(value, encoding):
                message = phrase(
                    'The game cannot hold {key}="{value}" of {name}. Use up to {limit} bytes, and no space.',
                    key=key,
                    value=value,
                    name=name,
                    limit=LONGEST_NAME,
                )
                raise BuildError(message, file, line)
