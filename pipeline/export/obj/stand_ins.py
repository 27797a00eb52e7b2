"""This module chooses the images that an OBJ needs. Planning uses it, so it imports no numpy."""

from pipeline.export.textures.variants import Variant, bake_of
from pipeline.scene.materials import Material


def for_obj(material: Material, in_one_repeat: bool) -> Variant:
    """Asks for a bake of the first frame. OBJ has no blend but alpha, and nothing in an OBJ moves."""
    return Variant(every_frame=False, bake=bake_of(material))
