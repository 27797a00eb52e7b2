"""A game finds a `Texture`. A writer asks for a variant of that texture, and gets `TextureFiles`."""

from typing import Literal

from msgspec import Struct

from pipeline.findings import Finding
from pipeline.io.sources import Source
from pipeline.scene.materials import Material

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tga", ".dds", ".gif", ".pcx")
Alpha = Literal["none", "own", "mask", "corner-key", "black-key"]


class Picture(Struct):
    """A picture is one image of a game, with the rule for its alpha."""

    folder: str
    name: str
    image: Source
    alpha: Alpha = "none"
    mask: Source | None = None


class Texture(Struct):
    """A texture is the pictures that a name leads to. A frame is None where its image is missing."""

    frames: list[Picture | None]
    findings: list[Finding] = []
    fps: float = 0
    """The frame rate is above 0 only for a flip-book."""
    folder: str = ""
    """This folder holds a flip-book's own file."""


class TextureFiles(Struct, frozen=True, omit_defaults=True):
    """These paths are in the build directory. Only the files that the writer asked for are listed."""

    frames: tuple[str | None, ...]
    """These images are as the game shows them, without a bake."""
    fps: float = 0
    baked: tuple[str | None, ...] = ()
    atlas: str | None = None
    cells: tuple[int, ...] = ()
    """This list has each frame's cell in the atlas."""
    cell_count: int = 0


class Surface(Struct, frozen=True, array_like=True):
    """A surface is what a primitive is drawn with: a material after the user's overrides, and its images."""

    material: Material
    texture: TextureFiles | None
    strength: float = 1.0
    """The strength is a factor on the whole colour. A level's settings use it to make shadows lighter."""

    @property
    def first_frame(self) -> str | None:
        return self.texture.frames[0] if self.texture else None


SurfaceKey = tuple[int, bool]
"""A key has a material's number in its asset, and whether the UVs stay in one repeat so that an atlas can serve."""
