"""What a user asks for."""

from msgspec import Struct

from pipeline.findings import BuildError


class Request(Struct, frozen=True):
    """One output."""

    kind: str
    subject: str
    """A level's id, an asset's name or an image's path. It is empty for a kind that has only one output."""


def split(word: str) -> tuple[str, str]:
    """A word's kind and name. doit takes a word with `=` for a variable, so names spell it %3D."""
    kind, colon, name = word.replace("：", ":").replace("%3D", "=").lower().partition(":")
    if colon and not name.strip():
        raise BuildError(f'"{word}" needs a name after the colon.')
    return kind, name.strip()
