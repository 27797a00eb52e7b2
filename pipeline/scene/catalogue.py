"""A catalogue lists a game's levels in neutral terms. Planning uses this module, so it imports no numpy."""

from typing import Any, Literal

from msgspec import Struct

from pipeline.findings import Finding
from pipeline.phrases import Phrase

Kind = Literal["stage", "model", "effect", "fighter"]


class SkyFace(Struct, frozen=True):
    texture: str
    turns: int = 0
    """This many quarter turns anticlockwise, after any mirroring, bring the image to OpenGL's cube convention."""
    mirrored: bool = False


class Sky(Struct):
    name: str
    faces: dict[str, SkyFace]
    """The keys are px, nx and so on. The top face may be absent."""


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
    """The data holds the game's own keys for level.json."""
    audio: dict[str, list[str]] = {}
    """Each key is an occasion, and its value names the sound files that the level plays then."""
    players: list[str] = []
    """The player can be any of these models. The level starts with the first."""


class Catalogue(Struct):
    levels: list[Level]
    missing: dict[str, Phrase] = {}
    """Each key is a missing stage of a level. Its value says which files that stage needs."""
    findings: list[Finding] = []
    """These findings are about files that seem meant as a level, but cannot be one."""
    notes: list[Phrase] = []
    """The notes say what all levels lack."""


class LoadStep(Struct):
    name: str
    holds: list[Literal["level", "textures", "collision", "surroundings", "effects", "players", "sounds"]] = []
    models: list[str] = []


class LoadPlan(Struct, frozen=True):
    steps: list[LoadStep] = []
    pools: dict[str, int] | None = None
    """Each value is the most copies of a model that exist at once. With None, all of a mode's placements exist."""


class Waypoint(Struct):
    position: tuple[float, float, float]
    size: float
    links: list["Link"]


class Link(Struct):
    target: int
    kind: str
    length: float
