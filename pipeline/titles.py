"""Finding things by their Chinese titles, whether those are typed in Simplified or in Traditional characters."""

import unicodedata
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache


def titled(typed: str, titles: Mapping[str, str]) -> list[str]:
    """Returns the keys whose title is the typed one. In `typed`, * stands for anything."""
    exact = [key for key, title in titles.items() if title and fnmatchcase(title.lower(), typed)]
    if typed.isascii() or (exact and "*" not in typed):
        return exact
    return [key for key, title in titles.items() if title and fnmatchcase(plain(title), plain(typed))]


@cache
def plain(title: str) -> str:
    """Returns the form in which titles are compared: Simplified, in lower case, and without full-width letters."""
    return _to_simplified()(unicodedata.normalize("NFKC", title).lower())


@cache
def _to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert
