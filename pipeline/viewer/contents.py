"""What the page offers to show."""

from pathlib import Path

import msgspec
from msgspec import Struct

from pipeline import layout
from pipeline.engine.storage import read_or_nothing
from pipeline.names import uri
from pipeline.viewer.status import SHOWN_KINDS


class Subject(Struct):
    kind: str
    name: str
    uri: str
    """From the build directory."""
    title: str = ""
    stage: str = ""


class _Level(Struct):
    id: str
    name: str
    stage: str


class _Index(Struct):
    levels: list[_Level]


def contents(build: Path, offered: list[str] | None) -> list[Subject]:
    """Those of the offered tasks whose files are there. Other outputs may be out of date."""
    levels = {level.id: level for level in _levels(build)}
    if offered is None:
        assets = (f"{kind}:{file.stem}" for kind in SHOWN_KINDS for file in build.glob(f"{kind}s/*.gltf"))
        offered = [*(f"level:{level_id}" for level_id in levels), *assets]
    tasks = {(kind, name) for kind, _, name in (task.partition(":") for task in offered)}
    found = [
        (layout.level(level.id, "level.json"), Subject("level", level.id, "", level.name, level.stage))
        for level in levels.values()
        if ("level", level.id) in tasks
    ]
    found += [
        (layout.asset(kind, name, ".gltf"), Subject(kind, name, ""))
        for kind, name in sorted(tasks)
        if kind in SHOWN_KINDS and kind != "level"
    ]
    return [msgspec.structs.replace(subject, uri=uri(path, "")) for path, subject in found if (build / path).is_file()]


def _levels(build: Path) -> list[_Level]:
    try:
        return msgspec.json.decode(read_or_nothing(str(build / layout.INDEX)), type=_Index).levels
    except msgspec.DecodeError:  # The first build has not written it.
        return []
