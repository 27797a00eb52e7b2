"""This module turns Virtools materials into neutral materials."""

from typing import Literal

from msgspec.structs import replace

from pipeline.games.ballance.formats import objects
from pipeline.names import base_name
from pipeline.scene.materials import FACTORS, Material

_TWO_SIDED, _DEPTH_WRITE, _BLEND, _ALPHA_TEST = 1, 2, 8, 16
_ALWAYS = 8
# These are the bits at which fields begin in a material's switches and modes.
_ALPHA_FUNCTION, _ALPHA_REFERENCE = 16, 24
_SOURCE_FACTOR, _DESTINATION_FACTOR, _WRAP = 12, 16, 28
_WRAPS: dict[int, Literal["clamp", "mirror"]] = {2: "mirror", 3: "clamp"}


def texture_names(contents: objects.Contents) -> dict[int, str]:
    """Returns each texture's name. An embedded image gets a new name if a different image or a file has its name."""
    names = {index: base_name(texture.file) for index, texture in contents.textures.items()}
    holders: dict[str, bytes | None] = {}
    for index, texture in sorted(contents.textures.items(), key=lambda item: item[1].embedded is not None):
        if holders.setdefault(names[index], texture.embedded) != texture.embedded:
            names[index] = f"{index}-{names[index]}"
    return {index: name for index, name in names.items() if name}


def material(source: objects.Material, texture: str | None, keyed: bool, unlit: bool) -> Material:
    switches, modes = source.switches, source.modes
    tested = switches & _ALPHA_TEST and switches >> _ALPHA_FUNCTION & 0xFF != _ALWAYS
    blended = bool(switches & _BLEND)
    plain = Material(
        name=source.name,
        texture=texture,
        two_sided=bool(switches & _TWO_SIDED),
        # The game keeps an alpha above the reference, but glTF also keeps an alpha equal to the cutoff.
        cutoff=min(((switches >> _ALPHA_REFERENCE) + 0.5) / 255, 1.0)
        if tested
        else 0.5
        if keyed and not blended
        else None,
        factors=(factor(modes >> _SOURCE_FACTOR), factor(modes >> _DESTINATION_FACTOR)) if blended else None,
        colour=(1.0, 1.0, 1.0, 1.0) if unlit else _colour(source.diffuse),
        emissive=None if unlit else _colour(source.emissive)[:3],
        wrap=_WRAPS.get(modes >> _WRAP, "repeat"),
        depth_write=blended and bool(switches & _DEPTH_WRITE),
        keyed=keyed,
    )
    return replace(plain, sphere_mapped=True, named_like=plain) if source.reflects else plain


def as_glow(material: Material) -> Material:
    return replace(material, factors=("one", "one"), cutoff=None, depth_write=False, named_like=material)


def as_rail(material: Material) -> Material:
    """Returns the material without sphere mapping, since a rail has its reflection in its UVs."""
    return replace(material, sphere_mapped=False, named_like=replace(material, sphere_mapped=True, named_like=None))


def factor(bits: int) -> str:
    number = bits & 0xF
    return FACTORS[number - 1] if 1 <= number <= len(FACTORS) else "one"


def _colour(argb: int) -> tuple[float, float, float, float]:
    alpha, red, green, blue = (round(channel / 255, 6) for channel in argb.to_bytes(4, "big"))
    return red, green, blue, alpha
