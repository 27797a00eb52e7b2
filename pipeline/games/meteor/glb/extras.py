"""A stage's GLB holds these extras beside plain glTF. All of them are optional."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from pipeline.findings import BuildError
from pipeline.io.glb.schema import Index, Number, Pair
from pipeline.phrases import phrase

T = TypeVar("T")
METRES_PER_UNIT = 0.05
"""The GLB is a source, so its size does not follow the setting `scale`."""


class Link(Struct):
    to: Index
    """This is the `number` of the other waypoint."""
    kind: int = 0


class Waypoint(Struct):
    number: Index
    size: Number = 40
    """The size is in the game's units."""
    links: list[Link] = []


class NodeExtras(Struct, omit_defaults=True):
    entry: Index | None = None
    """The entry is the node's place in the DES that it came from."""
    name: str | None = None
    """This is the node's name in its DES. Names may repeat in a DES, but not in an editor."""
    properties: dict[str, str | int | float | bool] = {}
    scroll: Pair | None = None
    is_mesh: bool = False
    """This marks a node without faces as a mesh, since glTF has no empty mesh."""
    waypoint: Waypoint | None = None
    preview: bool = False
    """The node only shows a prop's model in an editor, and is no part of the stage."""


class ShaderExtras(Struct, omit_defaults=True):
    entry: Index | None = None
    """The entry is the shader's place in the GMB that it came from."""
    texture: str | None = None
    """The game finds the image by this name, and also the image's mask or frames."""
    stage: str | None = None
    """The texture's name is looked up in this stage's pak."""
    digest: str | None = None
    """This is the digest of the image that the GLB shows for `texture`. A different image was painted, and is used."""
    mode: str | None = None
    blend: str | None = None
    opaque: Number = 1.0
    undrawn: bool = False


class MaterialExtras(Struct):
    shader: ShaderExtras | None = None


class SceneExtras(Struct, omit_defaults=True):
    title: str = ""


def read(extras: Any, kind: type[T], owner: str, file: str) -> T:
    """Returns our part of a glTF object's extras. Other programs' keys are ignored."""
    try:
        return msgspec.convert(extras if isinstance(extras, dict) else {}, kind, strict=False)
    except msgspec.ValidationError as error:
        message = phrase(
            'A custom property of "{owner}" is not valid: {error}. Correct it, or remove it.', owner=owner, error=error
        )
        raise BuildError(message, file) from None
