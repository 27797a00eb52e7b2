"""A new product is held back if it would change a file that an old product still needs."""

from collections.abc import Callable

from msgspec import Struct


class Candidate(Struct):
    """A candidate is a product that has been built, and may be published."""

    digests: dict[str, str] = {}
    """This holds the digest of each of the product's files, by path."""
    stored: dict[str, str] = {}
    """This holds the name in the store of each file that is not yet published, by path."""


def held_back(
    built: dict[str, Candidate], old: dict[str, list[str]], published_digest: Callable[[str], str]
) -> dict[str, tuple[str, str]]:
    """Returns each product that must wait, with the file that it would change and the product that needs that file.

    `old` has the files of every published product. A product that waits stays old too, and may hold back others.
    """
    staying = [name for name in old if name not in built]
    changers: dict[str, list[str]] = {}
    for name, new in built.items() if staying else ():
        for path, digest in new.digests.items():
            if digest != published_digest(path):
                changers.setdefault(path, []).append(name)
    held: dict[str, tuple[str, str]] = {}
    for holder in staying:
        for path in old.get(holder, ()):
            for name in changers.pop(path, ()):
                if name not in held:
                    held[name] = (path, holder)
                    staying.append(name)
    return held
