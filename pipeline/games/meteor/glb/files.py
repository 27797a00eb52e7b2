"""This module finds the stages that are GLBs. Planning uses it, so it imports no numpy."""

from collections.abc import Callable, Iterator

from pipeline.findings import Finding
from pipeline.io.files import Files
from pipeline.io.sources import Source
from pipeline.phrases import phrase

_HIDDEN_SUFFIXES = ("gmb", "gmc", "des", "wp")


def path_of(stage: str) -> str:
    return f"{stage}/{stage}.glb"


def find_stages(files: Files) -> dict[str, Source]:
    """Only NAME/NAME.glb at the top of the game or of a mod counts, since a Unity project has GLBs of its own."""
    names = (name.removesuffix(".glb") for name in files.names(".glb"))
    return {name: source for name in names if (source := files.at(path_of(name)))}


def hidden_edits(
    files: Files, stage: str, glb: Source, newer_than: Callable[[Source, list[Source]], list[Source]]
) -> Iterator[Finding]:
    hidden = [source for suffix in _HIDDEN_SUFFIXES for source in files.every(f"{stage}.{suffix}")]
    for source in newer_than(glb, hidden):
        words = phrase("Its changes are not used."), phrase("Make them in the GLB, or move the GLB away.")
        yield Finding(
            "warning",
            "hidden-by-glb",
            source.label,
            None,
            phrase("It is newer than {glb}, which hides it.", glb=glb.label),
            *words,
        )
