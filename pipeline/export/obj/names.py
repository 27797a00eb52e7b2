"""This module makes names that every reader of OBJ accepts."""

import re

_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_.-]")


class PlainNames:
    """Names are ASCII words that differ in more than case. OBJ has no quoting or encoding, and Windows ignores case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, name: str) -> str:
        plain = _NOT_PLAIN.sub(lambda match: "_" if match[0].isascii() else f"u{ord(match[0]):04x}", name)[-100:]
        while plain.lower() in self._taken or not plain:
            plain = f"{len(self._taken)}_{plain}"
        self._taken.add(plain.lower())
        return plain
