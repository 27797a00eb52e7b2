"""This module draws the report's pictures as JPEGs. A scene's picture comes with its number of triangles."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from PIL import Image

from pipeline.io import images
from pipeline.io.sources import Read, Source
from pipeline.render import drawing, viewpoints
from pipeline.render.renderer import Camera, Renderer, read_sky
from pipeline.render.sampler import Mipmaps, mipmaps_of
from pipeline.scene.arrays import Array
from pipeline.scene.tree import Scene

_LEVEL_SIZE, _LEVEL_DEGREES = (384, 216), 50
_ASSET_SIZE, _ASSET_DEGREES = (128, 128), 24
_BACKDROP = (96, 104, 118)  # page.css has the same colour.
_TEXTURE_SIDE = 64


def of_level(level: Scene, textures: Mapping[str, Mipmaps], sky: list[Source], read: Read) -> tuple[bytes, int]:
    eye, direction = viewpoints.of_level(level)
    drawn = drawing.of_scene(level, eye, level.eye_height)
    camera = Camera.towards(direction, *_LEVEL_SIZE, _LEVEL_DEGREES)
    return _jpeg(Renderer(drawn, textures, read_sky(sky, read)).picture(camera)), len(drawn.triangles)


def of_asset(scene: Scene, textures: Mapping[str, Mipmaps]) -> tuple[bytes | None, int]:
    """Returns an asset's picture, or None if nothing is visible, and the number of its triangles."""
    if not len(points := drawing.points_of(scene)):
        return None, 0
    eye, direction, radius = viewpoints.of_points(points, _ASSET_DEGREES)
    drawn, camera = drawing.of_scene(scene, eye, radius), Camera.towards(direction, *_ASSET_SIZE, _ASSET_DEGREES)
    pixels = Renderer(drawn, textures, None, _BACKDROP).picture(camera)
    return _jpeg(pixels) if (pixels != np.array(_BACKDROP, np.uint8)).any() else None, len(drawn.triangles)


def of_texture(data: bytes, file: str) -> tuple[tuple[int, int], bytes, Mipmaps]:
    """Returns a texture's size, a small picture of the texture, and the mipmaps that previews are drawn with."""
    size, image = images.decode_small(data, file, _TEXTURE_SIDE)
    mipmaps = mipmaps_of(image, _TEXTURE_SIDE)
    width, height, texels = mipmaps[0]
    small = Image.frombuffer("RGBA" if image.mode == "RGBA" else "RGBX", (width, height), texels)
    if small.mode == "RGBA":
        small = Image.alpha_composite(_chequers().crop((0, 0, width, height)), small).convert("RGB")
    return size, images.encode(small, "JPEG", quality=80), mipmaps


@cache
def _chequers() -> Image.Image:
    rows, columns = np.indices((_TEXTURE_SIDE, _TEXTURE_SIDE)) // 8
    return Image.fromarray(((rows + columns) % 2 * 32 + 72).astype(np.uint8)).convert("RGBA")


def _jpeg(pixels: Array) -> bytes:
    return images.encode(Image.fromarray(pixels), "JPEG", quality=86)
