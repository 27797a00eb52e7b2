"""How a surface is drawn, and which images that takes. Planning uses this module, so it imports no numpy."""

from typing import Literal

from msgspec import Struct, structs

from pipeline.findings import Finding
from pipeline.io.sources import Source

Blend = Literal["opaque", "mask", "alpha", "additive", "shadow", "multiply"]
Bake = Literal["", "additive", "additive-s", "additive-sa", "shadow", "multiply"]
"""A stand-in for a blend that glTF lacks. Additive light is the source times 1, its colour (s) or its alpha (sa)."""
Alpha = Literal["none", "own", "mask", "corner-key", "black-key"]

FACTORS = (
    *("zero", "one", "src-color", "one-minus-src-color", "src-alpha", "one-minus-src-alpha"),
    *("dst-alpha", "one-minus-dst-alpha", "dst-color", "one-minus-dst-color"),
)
_FACTORS_OF: dict[Blend, tuple[str, str]] = {
    "alpha": ("src-alpha", "one-minus-src-alpha"),
    "additive": ("one", "one"),
    "shadow": ("zero", "one-minus-src-color"),
    "multiply": ("zero", "src-color"),
}
_ADDITIVE_BAKES: dict[str, Bake] = {"src-color": "additive-s", "src-alpha": "additive-sa"}


class TextureUse(Struct, frozen=True):
    """A texture's name, and what a surface needs made of it."""

    name: str
    alpha: bool = False
    bake: Bake = ""
    atlas: bool = False
    """An atlas can serve, should the name turn out to be a flip-book."""


class Material(Struct, frozen=True, omit_defaults=True):
    """Texture × colour × vertex colour, in gamma space. Colours are sRGB, from 0 to 1."""

    name: str
    texture: str | None = None
    two_sided: bool = False
    cutoff: float | None = None
    factors: tuple[str, str] | None = None
    """The source and destination blend factors. None is no blending."""
    colour: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    emissive: tuple[float, float, float] | None = None
    """None is unlit."""
    wrap: Literal["repeat", "clamp", "mirror"] = "repeat"
    sphere_mapped: bool = False
    """The game makes the UVs from the normal as the camera sees it."""
    depth_write: bool = False
    """While blending. What does not blend always writes depth."""

    @property
    def blend(self) -> Blend:
        """The nearest of the blends that we can name."""
        match self.factors:
            case None | ("one" | "src-color" | "src-alpha", "zero"):
                return "opaque" if self.cutoff is None else "mask"
            case ("zero", "one-minus-src-color"):
                return "shadow"
            case ("zero" | "dst-color", "src-color") | ("dst-color", "zero"):
                return "multiply"
            case (_, "one" | "one-minus-src-color" | "src-color" | "dst-alpha") | ("one", "src-alpha"):
                return "additive"
            case _:
                return "alpha"

    @property
    def bake(self) -> Bake:
        blend = self.blend
        if self.factors and blend == "additive":
            return _ADDITIVE_BAKES.get(self.factors[0], "additive")
        return blend if blend == "shadow" or blend == "multiply" else ""

    def use(self, atlas: bool) -> TextureUse | None:
        if self.texture is None:
            return None
        alpha = self.cutoff is not None or any("src-alpha" in factor for factor in self.factors or ())
        return TextureUse(self.texture, alpha, self.bake, atlas)

    def overridden(self, blends: dict[str, Blend]) -> "Material":
        """With the blend that a level's settings give to this material, or to its texture."""
        blend = blends.get(self.name.lower()) or blends.get(self.texture or "")
        if blend is None:
            return self
        cutoff = 0.5 if blend == "mask" else None
        return structs.replace(self, factors=_FACTORS_OF.get(blend), cutoff=cutoff, depth_write=False)


class Picture(Struct):
    """One image of a game, and where its alpha comes from."""

    folder: str
    name: str
    image: Source
    alpha: Alpha = "none"
    mask: Source | None = None


class FoundTexture(Struct):
    """What a texture's name leads to. A frame is None where its image is missing."""

    frames: list[Picture | None]
    findings: list[Finding] = []
    fps: float = 0
    folder: str = ""
    """Of a flip-book's own file."""


class BuiltTexture(Struct):
    """The files in the build directory that serve one `TextureUse`, frame by frame."""

    untouched: list[str | None]
    shown: list[str | None]
    """What core glTF draws: baked where the blend needs it. Empty where the atlas serves."""
    fps: float = 0
    atlas: str | None = None
    cells: list[int] = []
    """Each frame's cell in the atlas."""
