"""A summary is all that planning knows about a parsed asset."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from pipeline import limits
from pipeline.findings import Finding
from pipeline.phrases import phrase
from pipeline.scene.materials import Material
from pipeline.scene.textures import SurfaceKey


class Placement(Struct, array_like=True):
    entry: int
    label: str
    asset: str
    """This is the name of the model or the effect that is placed."""
    as_written: str
    line: int | None


class Size(Struct, frozen=True, array_like=True):
    """A size is what one placed copy of an asset adds to a level."""

    parts: int = 0
    vertices: int = 0
    triangles: int = 0


def total_size(sizes: Iterable[Size], file: str) -> Size:
    """Adds up the sizes. Fails as soon as a limit is passed, since a small file can ask for any number of copies."""
    parts = vertices = triangles = 0
    for size in sizes:
        parts, vertices, triangles = parts + size.parts, vertices + size.vertices, triangles + size.triangles
        if parts > limits.PARTS or max(vertices, triangles) > limits.ELEMENTS:
            break
    limits.require(parts, limits.PARTS, phrase("parts, counting every placed copy,"), file)
    limits.require(vertices, limits.ELEMENTS, phrase("vertices, counting every placed copy,"), file)
    limits.require(triangles, limits.ELEMENTS, phrase("triangles, counting every placed copy,"), file)
    return Size(parts, vertices, triangles)


def require_level_size(stage: "Summary", models: dict[str, "Summary"], effects: dict[str, "Summary"]) -> None:
    def sizes(asset: Summary, with_effects: bool) -> Iterator[Size]:
        yield asset.size
        for placed in (placed for placed in asset.placements if placed.asset in models):
            yield from sizes(models[placed.asset], with_effects)
        for placed in (placed for placed in asset.effects if with_effects and placed.asset in effects):
            yield from sizes(effects[placed.asset], with_effects=False)

    total_size(sizes(stage, with_effects=True), stage.placed_in)


class Summary(Struct):
    """A summary holds the names that an asset asks for and offers. The task graph needs nothing else from the asset."""

    surfaces: list[tuple[SurfaceKey, Material]]
    """Only the surfaces that are drawn are listed."""
    scrolls: dict[int, int]
    """Each material that scrolls maps to the number of different speeds at which it scrolls."""
    size: Size
    placements: list[Placement]
    objects: dict[str, bool]
    """Each object's label maps to whether the object has anything to see."""
    clips: list[tuple[int, int]]
    """Each pair is the first and last frame of a clip."""
    embedded: list[str]
    placed_in: str
    """This file holds the placements."""
    lint: list[Finding]
    effects: list[Placement]
    sounds: list[str]
