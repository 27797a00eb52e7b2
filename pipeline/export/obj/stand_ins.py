"""Which images an OBJ needs. Planning uses this module, so it imports no numpy."""

from pipeline.export.gltf.stand_ins import bake_of
from pipeline.export.textures.variants import Variant
from pipeline.scene.materials import Material


def for_obj(material: Material, in_one_repeat: bool) -> Variant:
    """OBJ has alpha and no other blend, as glTF has. Nothing in it moves."""
    return Variant(every_frame=False, bake=bake_of(material))
