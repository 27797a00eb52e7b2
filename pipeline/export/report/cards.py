"""These records hold what the report shows. Planning uses this module, so it imports little."""

from typing import Literal

from msgspec import Struct

from pipeline.findings import Finding, said_once
from pipeline.io.sources import Source
from pipeline.phrases import Phrase
from pipeline.scene.catalogue import Level

Figures = dict[str, int]
Blank = Literal["failed", "no elements", "only sounds", "only particles", "not drawn", "transparent"]
"""A blank is the reason why a card has no picture."""


class Preview(Struct):
    figures: Figures
    blank: Blank | None = None
    effects: list[str] = []
    """The asset's clips start these effects."""


class Card(Struct):
    """A card describes one level, fighter, model or effect."""

    kind: str
    name: str
    title: str = ""
    picture: Source | None = None
    blank: Blank | None = None
    figures: Figures = {}
    sources: list[str] = []
    """The card's subject is made from these files of the game."""
    path: str = ""
    """This is the path of the main output."""
    sizes: dict[str, int] = {}
    """This has the total bytes of each kind of file that the output needs."""
    users: list[str] = []
    """These tasks place the model, or start the effect."""
    findings: list[Finding] = []
    """The findings are the build's warnings and everything that `check` finds."""
    level: Level | None = None
    mode: str | None = None
    is_map: bool = False
    """This is true if the level is made from a file outside the game."""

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
    """A resource is a texture or a sound."""

    name: str
    sources: list[str]
    files: dict[str, int]
    """This has the size of each file that is made from the resource."""
    users: list[str]
    """These tasks use the resource."""
    has_failed: bool
    is_in_place: bool
    """This is true if the build directory has the files. It lacks files that only a failed output needs."""
    miniature: Source | None = None


class Failure(Struct):
    """A failure is an output that this build has not published."""

    task: str
    is_old: bool
    """This is true if the files from an earlier build are still there."""
    errors: list[Finding] = []
    held_by: tuple[str, str] | None = None
    """This names the file that the new output would change, and the failed output that still needs that file."""


class Report(Struct):
    game: str
    program: str = ""
    """The commands that the page gives begin with this word."""
    failures: list[Failure] = []
    cards: list[Card] = []
    textures: list[Resource] = []
    sounds: list[Resource] = []
    unread: list[str] = []
    """The textures and sounds of these tasks are not known, because the tasks' files could not be read."""
    warnings: list[Finding] = []
    """These are all the build's warnings, including those that belong to no card."""
    fails_by_strict: bool = False
    left_out: list[tuple[Level, Phrase]] = []
    """These levels lack files. Each has a message that says which files."""
    replaced: dict[str, str] = {}
    """This has the map that replaces each of the game's own levels, for the levels that are replaced."""


class Night(Struct):
    """A night is the result of one run of `nightly`."""

    date: str
    checks: int
    failures: list[tuple[str, Phrase]]
    """This has the name and the message of each check that failed."""
