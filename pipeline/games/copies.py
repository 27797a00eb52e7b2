"""A file is not used if another of the same name comes first. This module finds such files, to warn the user."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from xxhash import xxh3_128_hexdigest

from pipeline.engine.build import Build
from pipeline.engine.steps import Job
from pipeline.findings import Finding
from pipeline.io.files import Files, key_of
from pipeline.io.sources import Source
from pipeline.phrases import listed, phrase
from pipeline.scene.textures import IMAGE_SUFFIXES


def digest_of_words(job: Job, source: Source) -> str:
    """Returns a digest that ignores white space, since git and editors may change a file's line ends."""
    return xxh3_128_hexdigest(b" ".join(job.read(source).removeprefix(BOM_UTF8).split()))


def is_of_a_mod(source: Source) -> bool:
    return source.root == "raw" and bool(source.stored_at)


def newer_than(build: Build, used: Source, hidden: Iterable[Source]) -> list[Source]:
    """Returns the hidden files that are newer than the used file. Files that `doit game` wrote do not count."""

    def changed(source: Source) -> float:
        build.digests.stamp(source)  # If the date changes, the stamp stops the next command from skipping its planning.
        with suppress(OSError):
            return os.path.getmtime(build.worker.reader.locate(source))
        return 0

    newer = (source for source in hidden if changed(source) > changed(used))
    return [source for source in newer if build.digests.of(source) not in build.inventory.owned.values()]


def rivals_in_mods(files: Files, used: Source, formats: Iterable[tuple[str, ...]]) -> list[Source]:
    """Returns the mods' files that could serve in place of a used file. Each of `formats` lists equivalent suffixes."""
    path = PurePosixPath(key_of(used))
    suffixes = next((own for own in formats if path.suffix in own), (path.suffix,))
    found = [other for suffix in suffixes for other in files.every(path.stem + suffix) if is_of_a_mod(other)]
    if path.suffix not in IMAGE_SUFFIXES:
        return found
    # Stages have different images of one name, so only an image in the same folder, or at the mod's top, is a rival.
    home = path.parent.name.removesuffix(".pak")
    in_paks = (files.find_in_pak(home, path.name) for pak in files.every(f"{home}.pak")[:1] if is_of_a_mod(pak))
    return [*(it for it in found if PurePosixPath(key_of(it)).parent.stem in (home, "")), *filter(None, in_paks)]


def differing_copy(used: Source, others: list[Source]) -> Finding:
    names = listed(phrase("the mod's {file}", file=it.label) if is_of_a_mod(it) else it.label for it in others)
    if not any(map(is_of_a_mod, others)):
        remedy = phrase("Delete the copy that you do not need.")
    elif all(PurePosixPath(key_of(other)).name != PurePosixPath(key_of(used)).name for other in others):
        remedy = phrase(
            "To use the mod's file, save it in the same format and under the same name as {used}.", used=used.label
        )
    elif all(other.entry for other in others):
        remedy = phrase("To use the mod's file, unpack it to {used} inside the mod.", used=used.label)
    elif used.entry:
        remedy = phrase("To use the mod's file, put it in a folder called {used}.", used=used.path.rpartition(".")[0])
    else:
        remedy = phrase("To use the mod's file, move it to {used} inside the mod.", used=used.label)
    return Finding(
        "warning",
        "differing-copy",
        used.label,
        None,
        phrase("It differs from {names}.", names=names),
        phrase("This one is used."),
        remedy,
    )
