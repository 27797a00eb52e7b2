"""Each shader is Surface.shader without the features that its materials do not need, since features slow a phone."""

from functools import cache
from importlib.resources import files

from msgspec import Struct
from msgspec.structs import asdict

from pipeline.export.unity import importers
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.text import Reference

_PIVOT_TAGS = ' "DisableBatching" = "True" "IgnoreProjector" = "True"'


class Features(Struct, frozen=True):
    pivot: bool = True
    """If this is true, the shader moves vertices about their object's pivot. Batching would lose that pivot."""
    cutoff: bool = True
    cubemap: bool = True


def add_shader(folder: Folder, features: Features) -> Reference:
    """Adds the shader with these features. It has its own file, since Unity 2021 changed how keywords are stored."""
    used = [name for name, is_used in asdict(features).items() if is_used]
    name = "Surface" if features == Features() else f"Surface with {' and '.join(used)}" if used else "Plain surface"
    return folder.add(name, importers.SHADER, lambda _: _source(name, features).encode())


def _source(name: str, features: Features) -> str:
    source = _whole().replace('"Meteor Pipeline/Surface"', f'"Meteor Pipeline/{name}"')
    for feature, is_used in asdict(features).items():
        source = source.replace(f"#define HAS_{feature.upper()} 1", f"#define HAS_{feature.upper()} {is_used:d}")
    return source if features.pivot else source.replace(_PIVOT_TAGS, "")


@cache
def _whole() -> str:
    return (files(__package__) / "Surface.shader").read_text("utf-8")  # Git may have changed the line ends.
