"""A material says how a surface is drawn."""

from typing import Literal

from msgspec import Struct, structs

Blend = Literal["opaque", "mask", "alpha", "additive", "shadow", "multiply"]

WEIGHTS = {
    "zero": (0, 0, 0, 0),
    "one": (1, 0, 0, 0),
    "src-color": (0, 1, 0, 0),
    "one-minus-src-color": (1, -1, 0, 0),
    "src-alpha": (0, 0, 1, 0),
    "one-minus-src-alpha": (1, 0, -1, 0),
    "dst-alpha": (1, 0, 0, 0),
    "one-minus-dst-alpha": (0, 0, 0, 0),
    "dst-color": (0, 0, 0, 1),
    "one-minus-dst-color": (1, 0, 0, -1),
}
"""Each blend factor has weights for 1, the source's colour and alpha, and the frame's colour. The frame is opaque."""
FACTORS = tuple(WEIGHTS)
"""The blend factors are in Direct3D's order."""
_FACTORS_OF: dict[Blend, tuple[str, str]] = {
    "alpha": ("src-alpha", "one-minus-src-alpha"),
    "additive": ("one", "one"),
    "shadow": ("zero", "one-minus-src-color"),
    "multiply": ("zero", "src-color"),
}


class Sun(Struct, frozen=True):
    """A lit vertex's colour is multiplied by ambient + strength × colour × max(normal · direction, 0)."""

    direction: tuple[float, float, float]
    """The direction points to the sun."""
    colour: tuple[float, float, float] = (1.0, 1.0, 1.0)
    strength: float = 0.8
    ambient: float = 0.3

    @property
    def light(self) -> tuple[float, ...]:
        return tuple(round(self.strength * part, 6) for part in self.colour)


class Material(Struct, frozen=True, omit_defaults=True):
    """A material draws texture × colour × vertex colour, in gamma space. Colours are sRGB, from 0 to 1."""

    name: str
    texture: str | None = None
    two_sided: bool = False
    cutoff: float | None = None
    factors: tuple[str, str] | None = None
    """These are the source and destination blend factors. None means no blending."""
    colour: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    emissive: tuple[float, float, float] | None = None
    """None means that the material is unlit."""
    wrap: Literal["repeat", "clamp", "mirror"] = "repeat"
    sphere_mapped: bool = False
    """The game makes the UVs from the normal as the camera sees it."""
    depth_write: bool = False
    """This setting applies only to a material that blends. Any other material always writes depth."""
    keyed: bool = False
    """Black in the material's texture is transparent."""
    colour_keys: tuple[tuple[float, float, float, float, float], ...] = ()
    """In an effect, each key is a time and a colour. The colour starts as `colour`, and changes evenly between keys."""
    named_like: "Material | None" = None
    """A writer derives this material's name from the other material, since users' projects know it by that name."""

    @property
    def blend(self) -> Blend:
        """Returns the named blend that is nearest to the material's factors."""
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
    def changes_colour(self) -> bool:
        return len({key[1:] for key in self.colour_keys}) > 1

    @property
    def needs_alpha(self) -> bool:
        return self.cutoff is not None or any("src-alpha" in factor for factor in self.factors or ())

    def overridden(self, blends: dict[str, Blend]) -> "Material":
        """Returns the material with the blend that a level's settings give to it, or to its texture."""
        blend = blends.get(self.name.lower()) or blends.get(self.texture or "")
        if blend is None:
            return self
        cutoff = 0.5 if blend == "mask" else None
        return structs.replace(self, factors=_FACTORS_OF.get(blend), cutoff=cutoff, depth_write=False)
