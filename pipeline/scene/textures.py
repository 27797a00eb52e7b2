"""A texture's way: a game finds a `Texture`, a writer asks for a variant of it, and gets `TextureFiles`."""

from typing import Literal

from msgspec import Struct

from pipeline.findings import Finding
from pipeline.io.sources import Source
from pipeline.scene.materials import Material

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tga", ".dds", ".gif", ".pcx")
Alpha = Literal["none", "own", "mask", "corner-key", "black-key"]


class Picture(Struct):
    """One image of a game, and where its alpha comes from."""

    folder: str
    name: str
    image: Source
    alpha: Alpha = "none"
    mask: Source | None = None


class Texture(Struct):
    """What a texture's name leads to. A frame is None where its image is missing."""

    frames: list[Picture | None]
    findings: list[Finding] = []
    fps: float = 0
    """Above 0 for a flip-book."""
    folder: str = ""
    """Of a flip-book's own file."""


class TextureFiles(Struct, frozen=True, omit_defaults=True):
    """Paths in the build directory. Only those that the writer asked for are there."""

    frames: tuple[str | None, ...]
    """As the game shows them."""
    fps: float = 0
    baked: tuple[str | None, ...] = ()
    atlas: str | None = None
    cells: tuple[int, ...] = ()
    """Each frame's cell in the atlas."""
    cell_count: int = 0


class Surface(Struct, frozen=True, array_like=True):
    """What a primitive is drawn with: its material after the user's overrides, and that material's images."""

    material: Material
    texture: TextureFiles | None
    strength: float = 1.0
    """A factor on the whole colour. A level's settings can make its shadows lighter."""

    @property
    def first_frame(self) -> str | None:
        return self.texture.frames[0] if self.texture else None


SurfaceKey = tuple[int, bool]
"""A material's number in its asset, and whether the UVs stay in one repeat, so that an atlas can serve."""
