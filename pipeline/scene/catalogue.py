"""What a game offers, in terms that know no game. Planning uses this module, so it imports no numpy."""

from typing import Any, Literal

from msgspec import Struct

from pipeline.findings import Finding
from pipeline.phrases import Phrase

Kind = Literal["stage", "model", "effect", "fighter"]


class SkyFace(Struct, frozen=True):
    texture: str
    turns: int = 0
    """Quarter turns anticlockwise that bring the image, once mirrored, to the OpenGL cube convention."""
    mirrored: bool = False


class Sky(Struct):
    name: str
    faces: dict[str, SkyFace]
    """By px, nx and so on. The top may be absent."""


class Level(Struct, omit_defaults=True):
    id: str
    name: str
    stage: str
    aliases: list[str] = []
    modes: list[str] = []
    default_mode: str | None = None
    music: str | None = None
    sky: Sky | None = None
    data: dict[str, Any] = {}
    """The game's own keys for level.json."""
    audio: dict[str, list[str]] = {}
    """The names of the sound files that the level plays, by their occasion."""
    players: list[str] = []
    """The models that the player can be. The level starts with the first."""


class Catalogue(Struct):
    levels: list[Level]
    missing: dict[str, Phrase] = {}
    """For each level's stage that is not there, sentences on the files that it needs."""
    findings: list[Finding] = []
    """About files that seem meant as a level, and cannot be one."""
    notes: list[Phrase] = []
    """About what all levels lack."""


class LoadStep(Struct):
    name: str
    holds: list[Literal["level", "textures", "collision", "surroundings", "effects", "players", "sounds"]] = []
    models: list[str] = []


class LoadPlan(Struct, frozen=True):
    steps: list[LoadStep] = []
    pools: dict[str, int] | None = None
    """The most copies of each model that are alive at once. None means that all of a mode's placements are."""


class Waypoint(Struct):
    position: tuple[float, float, float]
    size: float
    links: list["Link"]


class Link(Struct):
    target: int
    kind: str
    length: float
