"""The games multiply and blend sRGB values. glTF wants factors and vertex colours linear."""

from collections.abc import Sequence

import numpy as np

from pipeline.export.textures.variants import Bake
from pipeline.io.glb.srgb import linear
from pipeline.scene.arrays import Array

_LUMA = np.array([0.299, 0.587, 0.114])


def factor(srgb: Sequence[float]) -> list[float]:
    """Converts an sRGB colour to a linear factor. Alpha, if the colour has it, is not converted."""
    return [*linear(np.array(srgb[:3])).round(6).tolist(), *(round(alpha, 6) for alpha in srgb[3:])]


_LINEAR_16 = (linear(np.arange(256) / 255) * 65535).round().astype(np.uint16)


def attribute(colours: Array) -> Array:
    """Converts sRGB bytes to COLOR_0. The result has 16 bits, since 8 linear bits show bands in dark colours."""
    result: Array = _LINEAR_16.take(colours)
    result[:, 3] = colours[:, 3] * np.uint16(257)
    return result


def baked(colours: Array, bake: Bake, textured: bool) -> Array:
    """Returns the vertex colours for a baked texture.

    The stand-in is alpha blended and so uses vertex alpha, which the game's own blend may ignore.
    """
    return (_stand_ins(colours / 255, bake, textured) * 255).round().astype(np.uint8)


def factors(colours: Array, bake: Bake, textured: bool) -> Array:
    """Converts a material's (n, 4) sRGB colours to the values of baseColorFactor that go with its baked texture."""
    colours = _stand_ins(colours, bake, textured) if bake else colours
    rgb = linear(colours[:, :3]) * (bake not in ("shadow", "multiply"))
    return np.hstack([rgb, colours[:, 3:]]).round(6).clip(0, 1).astype(np.float32)


def _stand_ins(colours: Array, bake: Bake, textured: bool) -> Array:
    rgb, alpha = colours[:, :3], colours[:, 3:]
    if bake == "shadow":
        cover = rgb @ _LUMA[:, None]
    elif bake == "multiply":
        cover = np.ones_like(alpha) if textured else 1 - rgb @ _LUMA[:, None]
    else:
        light = {"additive": rgb, "additive-s": rgb * rgb, "additive-sa": rgb * alpha}[bake]
        cover = light.max(axis=1, keepdims=True)
        rgb = np.divide(light, cover, out=np.ones_like(light), where=cover > 0)
    return np.hstack([rgb, cover])
