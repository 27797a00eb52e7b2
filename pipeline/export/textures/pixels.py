"""These functions prepare a game's image for glTF: they give it real alpha, or bake a blend that glTF lacks."""

from collections.abc import Iterable
from math import ceil

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from pipeline.export.textures.atlas import DIVISIONS, Grid
from pipeline.export.textures.variants import Bake
from pipeline.io import images
from pipeline.io.sources import Read
from pipeline.scene.textures import Picture

_LARGEST_ATLAS = 4096
_MOST_KEPT_BYTES, _MOST_KEPT_IMAGES = 2**18, 32
_recent: dict[object, Image.Image] = {}
_COLOUR_BITS = np.uint32(0x00FFFFFF)


def load(picture: Picture, read: Read) -> Image.Image:
    """Returns a picture as RGB, or as RGBA if the picture has alpha."""
    image = images.decode(read(picture.image), picture.image.label)
    if picture.alpha == "own":
        return image
    image = image if image.mode == "RGB" else image.convert("RGB")
    if picture.mask:
        mask = images.decode(read(picture.mask), picture.mask.label).convert("L")
        image.putalpha(mask.resize(image.size, Image.Resampling.BILINEAR))
    elif picture.alpha != "none":
        key = image.getpixel((0, 0)) if picture.alpha == "corner-key" else 0
        difference = _brightest(ImageChops.difference(image, Image.new("RGB", image.size, key)))
        image.putalpha(difference.point([0] + [255] * 255))
    return image


def load_shown(picture: Picture, read: Read, bake: Bake) -> Image.Image:
    """Loads a picture and applies `shown`. The caller must not change the result, which is cached for an atlas."""
    colours, mask = read(picture.image), read(picture.mask) if picture.mask else b""
    key = colours, mask, picture.alpha, bake
    image = _recent.get(key) or shown(load(picture, read), bake)
    if max(4 * image.width * image.height, len(colours), len(mask)) <= _MOST_KEPT_BYTES:
        _recent[key] = image
        if len(_recent) > _MOST_KEPT_IMAGES:
            del _recent[next(iter(_recent))]
    return image


def shown(image: Image.Image, bake: Bake) -> Image.Image:
    """Returns the image for another program to draw with plain alpha blending, or with no blending."""
    if bake in ("shadow", "multiply"):
        brightness = image.convert("L")
        darkening = brightness if bake == "shadow" else ImageChops.invert(brightness)
        return Image.merge("LA", (Image.new("L", image.size), darkening))
    if bake:
        # Over black, colour × alpha is then exactly the light that the game adds.
        alpha = image.getchannel("A") if bake == "additive-sa" and image.mode == "RGBA" else None
        image = Image.merge("RGBa", (*image.split()[:3], _brightest(image))).convert("RGBA")
        if alpha:
            image.putalpha(ImageChops.multiply(image.getchannel("A"), alpha))
        if bake == "additive-s":
            image = ImageChops.multiply(image, image)
    return _without_fringe(image) if image.mode == "RGBA" else image


def atlas(images_of_frames: Iterable[Image.Image], count: int) -> Image.Image:
    """Returns a flip-book's atlas. Each frame is shrunk as it arrives, so memory use depends on the atlas's size."""
    grid = Grid(count)
    most = _LARGEST_ATLAS // (grid.columns * (DIVISIONS + 2)) * DIVISIONS
    frames = [_resized(frame, min(frame.width, most), min(frame.height, most)) for frame in images_of_frames]
    margin_x, margin_y = (ceil(max(frame.size[axis] for frame in frames) / DIVISIONS) for axis in (0, 1))
    width, height = margin_x * DIVISIONS, margin_y * DIVISIONS
    cell_size = (width + 2 * margin_x, height + 2 * margin_y)
    mode = frames[0].mode if len({frame.mode for frame in frames}) == 1 else "RGBA"
    sheet = Image.new(mode, (cell_size[0] * grid.columns, cell_size[1] * grid.rows))
    for index, frame in enumerate(frames):
        frame, cell = _resized(frame.convert(mode), width, height), Image.new(mode, cell_size)
        for x in (-width, 0, width):  # The margin repeats the frame, as the game's sampler does.
            for y in (-height, 0, height):
                cell.paste(frame, (margin_x + x, margin_y + y))
        sheet.paste(cell, (index % grid.columns * cell_size[0], index // grid.columns * cell_size[1]))
    return sheet


def _resized(image: Image.Image, width: int, height: int) -> Image.Image:
    """Resizes each band separately, since Pillow would otherwise make transparent texels black."""
    if image.size == (width, height):
        return image
    return Image.merge(image.mode, [band.resize((width, height), Image.Resampling.BILINEAR) for band in image.split()])


def _brightest(image: Image.Image) -> Image.Image:
    red, green, blue = image.split()[:3]
    return ImageChops.lighter(ImageChops.lighter(red, green), blue)


def _without_fringe(image: Image.Image) -> Image.Image:
    """Gives transparent texels the colour of nearby texels. Otherwise filtering would show the key colour at edges."""
    texels = np.frombuffer(image.tobytes(), "<u4").reshape(image.height, image.width)
    return Image.frombuffer("RGBA", image.size, _filled(texels).tobytes())


def _filled(texels: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Fills transparent texels with colours from a half-size copy, which is first filled in the same way."""
    holes = texels <= _COLOUR_BITS
    if holes.all() or not holes.any():
        return texels * ~holes
    # Alpha is the top byte, so the largest of four texels is the most opaque.
    half = _halved(_halved(texels).T).T
    near = (_filled(half) & _COLOUR_BITS).repeat(2, axis=1).repeat(2, axis=0)
    return np.where(holes, near[: len(texels), : texels.shape[1]], texels)


def _halved(rows: NDArray[np.uint32]) -> NDArray[np.uint32]:
    larger = rows[::2].copy(order="K")
    np.maximum(larger[: len(rows) // 2], rows[1::2], out=larger[: len(rows) // 2])
    return larger
