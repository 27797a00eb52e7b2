"""These classes define what users can set. docs/settings.md describes each key."""

from typing import Annotated

from msgspec import Meta, Struct

from pipeline import limits
from pipeline.phrases import Language
from pipeline.scene.materials import Blend

Fraction = Annotated[float, Meta(ge=0, le=1)]
Coordinate = Annotated[float, Meta(ge=-limits.COORDINATE, le=limits.COORDINATE)]


class Probe(Struct):
    """A probe that has neither a position nor an object stands among the spawns."""

    position: tuple[Coordinate, Coordinate, Coordinate] | None = None
    object: str | None = None
    size: Annotated[int, Meta(ge=4, le=limits.PROBE_SIDE)] = 256


class Reflection(Struct):
    probe: str = "centre"
    tint: tuple[Fraction, Fraction, Fraction] = (1.0, 1.0, 1.0)
    amount: Fraction = 1.0


class LevelSettings(Struct):
    optional: bool = False
    mode: str | None = None
    shadow_strength: Fraction | None = None
    merge: bool | None = None
    hide: list[str] = []
    remove: list[str] = []
    activate: list[str] = []
    clips: dict[str, Annotated[int, Meta(ge=0)]] = {}
    frames: dict[str, Annotated[int, Meta(ge=0)]] = {}
    blend: dict[str, Blend] = {}
    probes: dict[str, Probe] = {}
    reflect: dict[str, Reflection] = {}


class Settings(Struct):
    raw: str = "raw"
    mod: list[str] = []
    table: str | None = None
    build: str = "build"
    mode: str | None = None
    scale: Annotated[float, Meta(ge=1e-6, le=1e6)] | None = None
    strict: bool = False
    accept: list[str] = []
    cache: str | None = None
    cache_megabytes: Annotated[float, Meta(gt=0)] = 2048
    encoding: str | None = None
    shadow_strength: Fraction = 1.0
    merge: bool = False
    max_sectors: Annotated[int, Meta(ge=8, le=999)] = 8
    language: Language | None = None
    three: str | None = None
    levels: dict[str, LevelSettings] = {}
