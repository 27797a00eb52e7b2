"""This module chooses the stand-in that core glTF needs for a material. Planning uses it, so it imports no numpy."""

from pipeline.export.textures.variants import Variant, bake_of
from pipeline.scene.materials import Material


def for_gltf(material: Material, in_one_repeat: bool) -> Variant:
    return Variant(bake=bake_of(material), atlas=in_one_repeat)
