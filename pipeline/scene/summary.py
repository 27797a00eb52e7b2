"""What planning knows of a parsed asset."""

from msgspec import Struct

from pipeline.scene.materials import Material
from pipeline.scene.textures import SurfaceKey


class Placement(Struct, array_like=True):
    name: str
    model: str
    as_written: str
    line: int | None


class Summary(Struct):
    """The names that an asset asks for and offers: all that the task graph needs of it."""

    surfaces: list[tuple[SurfaceKey, Material]]
    """Those that are drawn."""
    placements: list[Placement]
    objects: dict[str, bool]
    """Each object's unique name, and whether there is anything of it to see."""
    clips: int
    embedded: list[str]
    placed_in: str
    """The file that holds the placements."""
