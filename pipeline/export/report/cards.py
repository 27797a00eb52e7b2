"""What the report shows. Planning uses this module, so it imports little."""

from msgspec import Struct

from pipeline.findings import Finding
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level

Figures = dict[str, int]


class LevelCard(Struct):
    level: Level
    mode: str | None
    picture: Source
    figures: Figures
    sizes: dict[str, int]
    warnings: list[Finding]


class ModelCard(Struct):
    name: str
    title: str
    picture: Source
    figures: Figures
    size: int
    warnings: list[Finding]
