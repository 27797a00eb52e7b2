"""This module makes shapes, images and sounds for the sample games. Z is up."""

import io
import wave
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from pipeline.games.shapes import Shape, Triple, grid
from pipeline.scene.arrays import Array

SAMPLE_RATE = 8000


def lathe(profile: Sequence[tuple[float, float]] | Array, sides: int, repeats: tuple[float, float] = (1, 1)) -> Shape:
    """Turns a profile about the vertical. The profile's points are (radius, height), from the bottom up."""
    radii, heights = np.asarray(profile, float).T[:, :, None]
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return grid(
        np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), axis=-1), repeats
    )


def ball(radius: float, sides: int, repeats: tuple[float, float] = (1, 1)) -> Shape:
    angles = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 1)
    shape = lathe(np.stack([np.cos(angles), np.sin(angles)], axis=1) * radius, sides, repeats)
    return replace(shape, normals=shape.positions / radius)


def noise(seed: int, size: int, grain: float) -> Array:
    """Returns (size, size) noise from 0 to 1. The noise tiles, and its features are about size / grain wide."""
    # The legacy generator's stream is frozen, so the sample is the same under every numpy.
    white = np.random.RandomState(seed).standard_normal((size, size))
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(size, 1 / size)] * 2))
    field = np.fft.ifft2(np.fft.fft2(white) / (1 + (frequencies / grain) ** 2)).real
    result: Array = (field - field.min()) / np.ptp(field)
    return result


def coordinates(size: int) -> tuple[Array, Array]:
    """Returns each pixel's x and y, which run from 0 to 1 and start at the top left."""
    x, y = np.meshgrid(*[(np.arange(size) + 0.5) / size] * 2)
    return x, y


def ramp(values: Array, *colours: Triple) -> Array:
    """Turns values from 0 to 1 into colours along a gradient."""
    stops = np.linspace(0, 1, len(colours))
    return np.stack([np.interp(values, stops, channel) for channel in zip(*colours, strict=True)], axis=-1)


def picture(values: Array) -> Image.Image:
    return Image.fromarray(values.clip(0, 255).round().astype(np.uint8))


def wav(samples: Array) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes(samples.round().astype("<i2").tobytes())
    return buffer.getvalue()
