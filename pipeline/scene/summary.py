"""What planning knows of a parsed asset."""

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
    """The name of the model or the effect that is placed."""
    as_written: str
    line: int | None


class Size(Struct, frozen=True, array_like=True):
    """What one placed copy of an asset adds to a level."""

    parts: int = 0
    vertices: int = 0
    triangles: int = 0


def total_size(sizes: Iterable[Size], file: str) -> Size:
    """It stops as soon as a limit is passed, since a small file can ask for any number of copies."""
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
    """The names that an asset asks for and offers: all that the task graph needs of it."""

    surfaces: list[tuple[SurfaceKey, Material]]
    """Those that are drawn."""
    scrolls: dict[int, int]
    """For each material that scrolls, at how many different speeds."""
    size: Size
    placements: list[Placement]
    objects: dict[str, bool]
    """Each object's unique name, and whether there is anything of it to see."""
    clips: list[tuple[int, int]]
    """The first and last frame of each."""
    embedded: list[str]
    placed_in: str
    """The file that holds the placements."""
    lint: list[Finding]
    effects: list[Placement]
    sounds: list[str]
