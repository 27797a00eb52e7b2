"""This module finds things by their Chinese titles, typed in either Simplified or Traditional characters."""

import unicodedata
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache


def titled(typed: str, titles: Mapping[str, str]) -> list[str]:
    """Returns the keys whose title matches `typed`, in which * stands for anything."""
    exact = [key for key, title in titles.items() if title and fnmatchcase(title.lower(), typed)]
    if typed.isascii() or (exact and "*" not in typed):
        return exact
    return [key for key, title in titles.items() if title and fnmatchcase(plain(title), plain(typed))]


@cache
def search_forms(title: str) -> tuple[str, ...]:
    """Returns the spellings under which a page finds a title: as it is, in Simplified, and in Traditional."""
    return tuple(dict.fromkeys([_folded(title), plain(title), _converter("s2t")(plain(title))]))


@cache
def plain(title: str) -> str:
    """Returns the form in which titles are compared: Simplified, in lower case, and without full-width letters."""
    return _converter("t2s")(_folded(title))


def _folded(title: str) -> str:
    return unicodedata.normalize("NFKC", title).lower()


@cache
def _converter(direction: str) -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(direction).convert
    return convert
