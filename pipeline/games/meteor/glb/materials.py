"""This module turns a GLB's materials into the game's shaders, and collects the images that only the GLB holds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from xxhash import xxh3_64_hexdigest

from pipeline.games.meteor.formats.mesh import Shader
from pipeline.games.meteor.glb import extras
from pipeline.games.meteor.glb.extras import MaterialExtras, ShaderExtras
from pipeline.games.meteor.shaders import texture_name
from pipeline.games.meteor.textures import borrowed
from pipeline.io.glb import schema
from pipeline.io.glb.reading import Glb
from pipeline.io.glb.writing import JPEG_START, UNLIT
from pipeline.scene.nodes import UNDRAWN

_USUAL_SHADERS = {
    "OPAQUE": ("NORMAL", "DISABLE 1 0"),
    "MASK": ("COLORKEY", "DISABLE 1 0"),
    "BLEND": ("ALPHACHANNEL", "ENABLE sa 1-sa"),
}
_IMAGE_PREFIX = "glb_"
"""The game reads an image's first letter: "asphalt" has a mask, and "kitchen" a colour key. The prefix stops this."""
_NOT_OF_THE_STEM = re.compile(rf"^{_IMAGE_PREFIX}|\..*|[^a-z0-9_-]")
_LONGEST_STEM = 16
_WHITE = (1.0, 1.0, 1.0, 1.0)


@dataclass(slots=True)
class Paint:
    """A paint is what a material does to its faces."""

    shader: int
    colour: tuple[float, ...] = _WHITE
    texture: schema.TextureUse | None = None
    takes_light: bool = False


class Materials:
    def __init__(self, glb: Glb, stage: str, used: Iterable[int | None]) -> None:
        """`used` has the materials that faces use. None stands for faces without a material."""
        self._glb, self._stage = glb, stage
        self.textures: dict[str, int] = {}
        """Each texture's name maps to its number."""
        self.shaders: list[Shader] = []
        self.images: dict[str, bytes] = {}
        self._image, self._name_of_image = cache(glb.image), cache(self._add_image)
        self._digest = cache(lambda index: digest_of(self._image(index)))
        found = {index: self._read(index) for index in dict.fromkeys(used)}
        self._taken = {texture_name(own.texture or "") for _, own in found.values()}
        in_order = sorted(found.items(), key=lambda pair: (pair[1][1].entry is None, pair[1][1].entry or 0))
        self.paints = {index: self._paint(*material) for index, material in in_order}

    def _read(self, index: int | None) -> tuple[schema.Material, ShaderExtras]:
        glb = self._glb
        material = schema.Material() if index is None else glb.item(glb.json.materials, index, "materials")
        return material, extras.read(material.extras, MaterialExtras, material.name, glb.file).shader or ShaderExtras()

    def _paint(self, material: schema.Material, own: ShaderExtras) -> Paint:
        if own.undrawn:
            return Paint(UNDRAWN)
        surface, (mode, blend) = material.pbr_metallic_roughness, _USUAL_SHADERS[material.alpha_mode]
        name = self._texture(surface.base_color_texture, own)
        texture = self.textures.setdefault(name, len(self.textures)) if name else -1
        self.shaders.append(Shader(texture, own.mode or mode, material.double_sided, own.blend or blend, own.opaque))
        # The game's own shaders have no colour, and Blender's exporter makes the glowing ones black.
        is_new = own.entry is None
        colour = surface.base_color_factor if is_new else _WHITE
        takes_light = UNLIT not in material.extensions or not is_new
        return Paint(len(self.shaders) - 1, colour, surface.base_color_texture, takes_light)

    def _texture(self, use: schema.TextureUse | None, own: ShaderExtras) -> str | None:
        image = self._glb.item(self._glb.json.textures, use.index, "textures").source if use else None
        if image is not None and (not own.texture or own.digest not in (None, self._digest(image))):
            return self._name_of_image(image)
        is_borrowed = own.stage not in (None, self._stage)
        return borrowed(own.stage, own.texture) if own.stage and own.texture and is_borrowed else own.texture

    def _add_image(self, index: int) -> str:
        """Returns the name that an image will have in the game's pak, which cannot hold a PNG."""
        data = self._image(index)
        stem = _NOT_OF_THE_STEM.sub("", self._glb.json.images[index].name.lower())[:_LONGEST_STEM] or "image"
        suffix = ".jpg" if data.startswith(JPEG_START) else ".tga"
        name, number = f"{_IMAGE_PREFIX}{stem}{suffix}", index
        while name in self._taken:
            name, number = f"{_IMAGE_PREFIX}{stem}_{number}{suffix}", number + 1
        self._taken.add(name)
        self.images[name] = data
        return name


def digest_of(image: bytes) -> str:
    return xxh3_64_hexdigest(image)
