"""What a writer can ask to have made of a texture."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from pipeline.scene.materials import Material

Bake = Literal["", "additive", "additive-s", "additive-sa", "shadow", "multiply"]
"""A stand-in for a blend that glTF lacks. Additive light is the source times 1, its colour (s) or its alpha (sa)."""
_ADDITIVE_BAKES: dict[str, Bake] = {"src-color": "additive-s", "src-alpha": "additive-sa"}


class Variant(Struct, frozen=True):
    every_frame: bool = True
    """Or else only the first."""
    bake: Bake = ""
    atlas: bool = False
    """For a flip-book: its different frames in one image, which is then the only one that is baked."""
    sequence: bool = False
    """For a flip-book: nothing but an atlas whose cells are shown in turn, each for the same time."""


VariantChooser = Callable[[Material, bool], Variant]
"""A writer's choice, from a material and whether its UVs stay in one repeat of the texture."""


def bake_of(material: Material) -> Bake:
    if not material.factors:
        return ""
    blend = material.blend
    if blend == "additive":
        return _ADDITIVE_BAKES.get(material.factors[0], "additive")
    return blend if blend == "shadow" or blend == "multiply" else ""


def first_frame(material: Material, in_one_repeat: bool) -> Variant:
    return Variant(every_frame=False)


def in_sequence(material: Material, in_one_repeat: bool) -> Variant:
    """For a shader that blends as the game does, and finds a flip-book's frame from the time alone."""
    return Variant(sequence=True)
