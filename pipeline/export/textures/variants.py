"""A variant says which files a writer wants made from a texture."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from pipeline.scene.materials import Material

Bake = Literal["", "additive", "additive-s", "additive-sa", "shadow", "multiply"]
"""A bake stands in for a blend that glTF lacks.

Additive light is the source's colour times 1, times that colour again (s), or times the source's alpha (sa).
"""
_ADDITIVE_BAKES: dict[str, Bake] = {"src-color": "additive-s", "src-alpha": "additive-sa"}


class Variant(Struct, frozen=True):
    every_frame: bool = True
    """If this is false, only the first frame is made."""
    bake: Bake = ""
    atlas: bool = False
    """If this is true, a flip-book's distinct frames are also put in one image, and only that image is baked."""
    sequence: bool = False
    """If this is true, a flip-book gets only an atlas, whose cells are shown in turn, each for the same time."""


VariantChooser = Callable[[Material, bool], Variant]
"""A chooser picks a writer's variant, given a material and whether its UVs stay in one repeat of the texture."""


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
    """Chooses the variant for a shader that blends as the game does, and finds a flip-book's frame from time alone."""
    return Variant(sequence=True)
