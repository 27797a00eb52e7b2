"""This module turns the game's shaders into materials."""

from pipeline.games.meteor.formats.mesh import Shader
from pipeline.names import base_name
from pipeline.scene.materials import Material

_FACTORS = {
    "0": "zero",
    "s": "src-color",
    "1-s": "one-minus-src-color",
    "d": "dst-color",
    "1-d": "one-minus-dst-color",
    "sa": "src-alpha",
    "1-sa": "one-minus-src-alpha",
    "da": "dst-alpha",
    "1-da": "one-minus-dst-alpha",
}


def texture_name(written: str) -> str:
    """Returns the name by which a texture is looked up. It is empty if an exporter wrote "none" or "null"."""
    name = base_name(written)
    return "" if name in ("none", "null") else name


def material(shader: Shader, textures: list[str]) -> Material:
    texture = texture_name(textures[shader.texture]) if 0 <= shader.texture < len(textures) else ""
    switch, source, destination, *_ = *shader.blend.lower().split(), "", "", ""
    blends = switch in ("enable", "enabled")
    return Material(
        name=texture or "vertex-colour",
        texture=texture or None,
        two_sided=shader.two_sided,
        cutoff=0.5 if not blends and shader.mode.strip().lower() == "colorkey" else None,
        factors=(_FACTORS.get(source, "one"), _FACTORS.get(destination, "one")) if blends else None,
    )
