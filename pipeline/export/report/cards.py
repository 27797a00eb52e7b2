"""What the report shows. Planning uses this module, so it imports little."""

from typing import Literal

from msgspec import Struct

from pipeline.findings import Finding
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level

Figures = dict[str, int]
Blank = Literal["failed", "no elements", "only sounds", "only particles", "not drawn", "transparent"]
"""Why a card has no picture."""


class Preview(Struct):
    figures: Figures
    blank: Blank | None = None


class Card(Struct):
    """A level, fighter, model or effect."""

    kind: str
    name: str
    title: str = ""
    picture: Source | None = None
    blank: Blank | None = None
    figures: Figures = {}
    path: str = ""
    """Of its main file."""
    sizes: dict[str, int] = {}
    """The bytes of all the files that it needs, by what they hold."""
    warnings: list[Finding] = []
    level: Level | None = None
    mode: str | None = None
    is_map: bool = False
    """It is made from a file outside the game."""

    @property
    def task(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def names(self) -> list[str]:
        return [self.name, self.title, *(self.level.aliases if self.level else ())]


class Resource(Struct):
    """A texture or a sound."""

    name: str
    sources: list[str]
    files: dict[str, int]
    """The size of each file that is made from it."""
    users: list[str]
    """Their tasks."""
    miniature: Source | None = None


class Failure(Struct):
    """An output that this build has not put in place."""

    task: str
    is_old: bool
    """Its files from an earlier build are still there."""
    errors: list[Finding] = []
    held_by: tuple[str, str] | None = None
    """It was built, but would change this file, which that failed output still needs."""


class Report(Struct):
    game: str
    program: str = ""
    """The first word of the commands that the page gives."""
    failures: list[Failure] = []
    cards: list[Card] = []
    textures: list[Resource] = []
    sounds: list[Resource] = []
    warnings: list[Finding] = []
    """Those that belong to no card."""
    is_strict: bool = False
    left_out: list[tuple[Level, str]] = []
    """Each level that lacks files, with the words that say which."""
    replaced: dict[str, str] = {}
    """For each of the game's own levels that a map takes the place of, that map."""


class Night(Struct):
    """The result of a nightly."""

    date: str
    checks: int
    failures: list[tuple[str, str]]
    """The name and the message of each check that failed."""
