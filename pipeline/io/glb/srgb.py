"""The games' colours are sRGB, and glTF's are linear. The Blender extension holds a copy of this module."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def linear(srgb: NDArray[Any]) -> NDArray[Any]:
    result: NDArray[Any] = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return result


def from_linear(values: NDArray[Any]) -> NDArray[Any]:
    result: NDArray[Any] = np.where(values <= 0.0031308, values * 12.92, 1.055 * np.abs(values) ** (1 / 2.4) - 0.055)
    return result
