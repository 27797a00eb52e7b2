"""What the report shows. Planning uses this module, so it imports little."""

from typing import Literal

from msgspec import Struct

from pipeline.findings import Finding, said_once
from pipeline.io.sources import Source
from pipeline.phrases import Phrase
from pipeline.scene.catalogue import Level

Figures = dict[str, int]
Blank = Literal["failed", "no elements", "only sounds", "only particles", "not drawn", "transparent"]
"""Why a card has no picture."""


class Preview(Struct):
    figures: Figures
    blank: Blank | None = None
    effects: list[str] = []
    """The effects that the asset's clips start."""


class Card(Struct):
    """A level, fighter, model or effect."""

    kind: str
    name: str
    title: str = ""
    picture: Source | None = None
    blank: Blank | None = None
    figures: Figures = {}
    sources: list[str] = []
    """The game's files that the card's subject is made from."""
    path: str = ""
    """The path of the main output."""
    sizes: dict[str, int] = {}
    """The bytes of all the files that the output needs, by what they hold."""
    users: list[str] = []
    """The tasks that place or start a model or an effect."""
    findings: list[Finding] = []
    """The build's warnings, and all that `check` finds."""
    level: Level | None = None
    mode: str | None = None
    is_map: bool = False
    """Whether the level is made from a file outside the game."""

    @property
    def task(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def names(self) -> list[str]:
        return [self.name, self.title, *(self.level.aliases if self.level else ())]

    def count(self, severity: str) -> int:
        """Returns how many different errors or warnings the card has."""
        return sum(finding.severity == severity for finding in said_once(self.findings))


class Resource(Struct):
    """A texture or a sound."""

    name: str
    sources: list[str]
    files: dict[str, int]
    """The size of each file that is made from the resource."""
    users: list[str]
    """The tasks that use the resource."""
    has_failed: bool
    is_in_place: bool
    """Whether the build directory has the files. It lacks those that only a failed output needs."""
    miniature: Source | None = None


class Failure(Struct):
    """An output that this build has not put in place."""

    task: str
    is_old: bool
    """Whether the files from an earlier build are still there."""
    errors: list[Finding] = []
    held_by: tuple[str, str] | None = None
    """The file that the new output would change, and the failed output which still needs that file."""


class Report(Struct):
    game: str
    program: str = ""
    """The first word of the commands that the page gives."""
    failures: list[Failure] = []
    cards: list[Card] = []
    textures: list[Resource] = []
    sounds: list[Resource] = []
    unread: list[str] = []
    """The tasks whose own textures and sounds are not known, because their files could not be read."""
    warnings: list[Finding] = []
    """The build's warnings, some of which belong to no card."""
    fails_by_strict: bool = False
    left_out: list[tuple[Level, Phrase]] = []
    """Each level that lacks files, with the words that say which."""
    replaced: dict[str, str] = {}
    """For each of the game's own levels that a map takes the place of, that map."""


class Night(Struct):
    """The result of a nightly."""

    date: str
    checks: int
    failures: list[tuple[str, Phrase]]
    """The name and the message of each check that failed."""
