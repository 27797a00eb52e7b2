"""What a stage's GLB holds beside plain glTF. All of it is optional."""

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
    """The other waypoint's `number`."""
    kind: int = 0


class Waypoint(Struct):
    number: Index
    size: Number = 40
    """In the game's units."""
    links: list[Link] = []


class NodeExtras(Struct, omit_defaults=True):
    entry: Index | None = None
    """The node's place in the DES that it came from."""
    name: str | None = None
    """The name in that DES. Names repeat there, but not in an editor."""
    properties: dict[str, str | int | float | bool] = {}
    scroll: Pair | None = None
    is_mesh: bool = False
    """glTF has no empty mesh, so a node without faces says that it is one."""
    waypoint: Waypoint | None = None
    preview: bool = False
    """The node only shows a prop's model in an editor, and is no part of the stage."""


class ShaderExtras(Struct, omit_defaults=True):
    entry: Index | None = None
    """The shader's place in the GMB that it came from."""
    texture: str | None = None
    """The name by which the game finds the image, with its mask or its frames."""
    stage: str | None = None
    """The stage in whose pak that name is looked up."""
    digest: str | None = None
    """The digest of the image that the GLB shows for that name. Any other image was painted, and wins over the name."""
    mode: str | None = None
    blend: str | None = None
    opaque: Number = 1.0
    undrawn: bool = False


class MaterialExtras(Struct):
    shader: ShaderExtras | None = None


class SceneExtras(Struct, omit_defaults=True):
    title: str = ""


def read(extras: Any, kind: type[T], owner: str, file: str) -> T:
    """Returns our part of some extras. Other programs' keys are passed over."""
    try:
        return msgspec.convert(extras if isinstance(extras, dict) else {}, kind, strict=False)
    except msgspec.ValidationError as error:
        message = phrase(
            'A custom property of "{owner}" is not valid: {error}. Correct it, or remove it.', owner=owner, error=error
        )
        raise BuildError(message, file) from None
