"""What a game offers, in terms that know no game. Planning uses this module, so it imports no numpy."""

from typing import Any, Literal

from msgspec import Struct

from pipeline.findings import Finding
from pipeline.materials import Material
from pipeline.sources import Source

Kind = Literal["stage", "model"]
Role = Literal["static", "prop", "loot", "spawn", "effect", "marker"]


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


class Catalogue(Struct):
    levels: list[Level]
    titles: dict[str, str] = {}
    """Each model's display name."""


class AssetFiles(Struct):
    """The files that make one stage or model. The game names each part; the first is the main one."""

    kind: Kind
    name: str
    parts: dict[str, Source]

    @property
    def main(self) -> Source:
        return next(iter(self.parts.values()))


class ReadOptions(Struct, frozen=True):
    scale: float
    encoding: str
    max_sectors: int


class Placement(Struct, array_like=True):
    name: str
    model: str
    as_written: str
    role: Role
    modes: list[str] | None
    line: int | None
    is_volume: bool


class Summary(Struct):
    """The names that an asset asks for and offers: all that the task graph needs of it."""

    surfaces: list[tuple[Material, bool]]
    """Each drawn material, and whether an atlas could serve it."""
    placements: list[Placement]
    objects: dict[str, bool]
    """Each object's unique name, and whether there is anything of it to see."""
    clips: int
    embedded: list[str]
    placed_in: str
    """The file that holds the placements."""


class Contents(Struct):
    """What was built for a level. Files map to their sizes."""

    held: dict[str, dict[str, int]]
    """The files of each kind that a `LoadStep` can hold."""
    models: dict[str, dict[str, int]]
    """Each model's own files and its textures."""
    probes: dict[str, dict[str, Any]]
    sky: list[str]


class Waypoint(Struct):
    position: tuple[float, float, float]
    size: float
    links: list["Link"]


class Link(Struct):
    target: int
    kind: str
    length: float


class Progress(Struct):
    """How far the game's own loading bar would get."""

    bars: list[str]
    reached: int


class Verdict(Struct):
    findings: list[Finding]
    loading: Progress | None = None
