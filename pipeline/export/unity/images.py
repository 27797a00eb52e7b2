"""Textures and cubemaps."""

import posixpath
from collections.abc import Callable, Sequence

from PIL import Image

from pipeline.export.unity import importers
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.importers import Wrap
from pipeline.export.unity.text import Reference
from pipeline.io import images

ReadFile = Callable[[str], bytes]
"""Takes a path in the build directory."""
# Unity keeps the wrap mode with the image, so one that is used in two ways is two assets.
_FOLDERS: dict[Wrap, str] = {"repeat": "Textures", "clamp": "ClampedTextures", "mirror": "MirroredTextures"}
_ACROSS, _DOWN = Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM
# Which of our faces becomes each of Unity's once Z is negated, and how it is flipped.
_STRIP = ((0, _ACROSS), (1, _ACROSS), (2, _DOWN), (3, _DOWN), (5, _ACROSS), (4, _ACROSS))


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
    def strip(_: str) -> bytes:
        sides = [images.decode(read(faces[face]), faces[face]).transpose(flip) for face, flip in _STRIP]
        size = sides[0].width
        whole = Image.new("RGB", (size * len(sides), size))
        for place, side in enumerate(sides):
            whole.paste(side, (place * size, 0))
        return images.png(whole)

    return folder.add(name, importers.cube_strip(), strip)
