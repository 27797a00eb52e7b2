"""A place is what planning tells the writer about the other files in the build directory."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from pipeline.io.sources import Source

_UID = re.compile(rb'\[gd_scene [^\]]*uid="(uid://[a-z0-9]+)"')


class Place(Struct):
    stem: str
    uid: str | None = None
    """Godot's editor gives a scene a UID when it saves the scene. The user's scenes then refer to that UID."""
    twins: dict[str, str] = {}
    """This maps each image to an earlier image with the same bytes, if any. Only the earlier image is loaded."""


def place_of(build: str, stem: str, images: dict[str, Source]) -> Place:
    first = {image.digest: path for path, image in reversed(images.items())}
    place = Place(stem, twins={path: first[it.digest] for path, it in images.items() if first[it.digest] != path})
    with suppress(OSError), Path(build, f"{stem}.tscn").open("rb") as file:
        place.uid = match[1].decode() if (match := _UID.match(file.readline(200))) else None
    return place
