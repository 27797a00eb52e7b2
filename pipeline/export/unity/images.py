"""This module adds textures and cubemaps to a package."""

import posixpath
from collections.abc import Callable, Sequence

from pipeline.export.unity import importers
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.importers import Wrap
from pipeline.export.unity.text import Reference

ReadFile = Callable[[str], bytes]
"""Such a function reads a file by its path in the build directory."""
# Unity keeps the wrap mode with the image, so an image that is used with two modes becomes two assets.
_FOLDERS: dict[Wrap, str] = {"repeat": "Textures", "clamp": "ClampedTextures", "mirror": "MirroredTextures"}


def add_texture(game: Folder, path: str, wrap: Wrap, read: ReadFile) -> Reference:
    _, *folders, file = path.split("/")
    folder = game / _FOLDERS[wrap]
    for name in folders:
        folder /= name
    stem, suffix = posixpath.splitext(file)
    # A repaint may turn sky.jpg into sky.jpg.png, and it must stay the same asset.
    source_name = stem if "." in stem else file
    return folder.add(stem, importers.image(suffix, wrap), lambda _: read(path), identity=source_name)


def add_cubemap(folder: Folder, name: str, faces: Sequence[str], read: ReadFile) -> Reference:
    return folder.add(name, importers.cube_strip(), lambda _: _strip(faces, read))


def _strip(faces: Sequence[str], read: ReadFile) -> bytes:
    """Returns a PNG of the six faces side by side. Negating Z mirrors each face, and swaps the last two."""
    # Most levels have no cubemap, and these imports would add a tenth to their time.
    from PIL import Image, ImageOps

    from pipeline.io import images

    px, nx, py, ny, pz, nz = (images.decode(read(face), face) for face in faces)
    sides = [*map(ImageOps.mirror, (px, nx)), *map(ImageOps.flip, (py, ny)), *map(ImageOps.mirror, (nz, pz))]
    whole = Image.new("RGB", (px.width * len(sides), px.height))
    for place, side in enumerate(sides):
        whole.paste(side, (place * px.width, 0))
    return images.png(whole)
