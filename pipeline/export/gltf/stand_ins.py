"""This module chooses the stand-in that core glTF needs for a material. Planning uses it, so it imports no numpy."""

from pipeline.export.textures.variants import Bake, Variant
from pipeline.scene.materials import Material

_ADDITIVE_BAKES: dict[str, Bake] = {"src-color": "additive-s", "src-alpha": "additive-sa"}


def bake_of(material: Material) -> Bake:
    if not material.factors:
        return ""
    blend = material.blend
    if blend == "additive":
        return _ADDITIVE_BAKES.get(material.factors[0], "additive")
    return blend if blend == "shadow" or blend == "multiply" else ""


def for_gltf(material: Material, in_one_repeat: bool) -> Variant:
    return Variant(bake=bake_of(material), atlas=in_one_repeat)
