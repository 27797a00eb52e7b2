"""The catalogue: the table AllLevel of Levelinit.nmo."""

from math import isfinite
from posixpath import splitext

from pipeline.engine.steps import Job
from pipeline.findings import BuildError
from pipeline.games.ballance.formats import container
from pipeline.io.sources import Source
from pipeline.io.stream import Stream
from pipeline.names import base_name
from pipeline.scene.catalogue import Level, Sky, SkyFace

Cell = int | float | str | None
_COLUMNS, _ROWS = 0x1000, 0x2000
_FLOAT, _STRING, _PARAMETER = 2, 3, 5
# Found by matching the edges of the retail skies. No sky has a top, since the camera never looks up.
SKY_FACES = {
    "px": ("right", 0),
    "nx": ("left", 0),
    "ny": ("down", 2),
    "pz": ("back", 0),
    "nz": ("front", 0),
}


def read_levels(job: Job, source: Source, encoding: str) -> list[Level]:
    objects = container.read(job.read(source), source.label, encoding)
    table = next((item for item in objects if item.kind == container.ARRAY and item.name == "AllLevel"), None)
    if table is None:
        raise BuildError('It has no table "AllLevel". Restore it from the game.', source.label)
    return [_level(number, row) for number, row in enumerate(_rows(table), 1) if row.get("Levelfile")]


def _level(number: int, row: dict[str, Cell]) -> Level:
    stage = splitext(base_name(str(row["Levelfile"])))[0]
    sky = splitext(str(row.get("Sky") or "").replace("\\", "/").rpartition("/")[2])[0].removeprefix("Sky_")
    faces = {
        name: SkyFace(f"sky_{sky.lower()}_{side}.bmp", turns, mirrored=True)
        for name, (side, turns) in SKY_FACES.items()
    }
    return Level(
        id=str(number),
        name=f"Level {number}",
        stage=stage,
        music=str(row["Music"]) if row.get("Music") else None,
        sky=Sky(sky, faces) if sky else None,
        data={"start_ball": row.get("StartBall"), "bonus": row.get("LevelBonus")},
    )


def _rows(table: container.Object) -> list[dict[str, Cell]]:
    sections = table.sections()
    if _COLUMNS not in sections or _ROWS not in sections:
        return []
    columns = [_column(sections[_COLUMNS]) for _ in range(sections[_COLUMNS].count("columns"))]
    cells = sections[_ROWS]
    return [{name: _cell(cells, kind) for name, kind in columns} for _ in range(cells.count("rows"))]


def _column(stream: Stream) -> tuple[str, int]:
    name, kind = container.string(stream), stream.u32()
    stream.take(8 if kind == _PARAMETER else 0)
    return name, kind


def _cell(stream: Stream, kind: int) -> Cell:
    if kind == _STRING:
        return container.string(stream)
    value: int | float = stream.unpack("f" if kind == _FLOAT else "i")[0]
    return value if isfinite(value) else None
