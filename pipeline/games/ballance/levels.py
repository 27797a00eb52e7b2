"""The catalogue: the table AllLevel of Levelinit.nmo."""

from posixpath import splitext

from pipeline.engine.steps import Job
from pipeline.findings import BuildError
from pipeline.games.ballance.formats import container, tables
from pipeline.games.ballance.formats.tables import Cell
from pipeline.io.sources import Source
from pipeline.names import base_name
from pipeline.scene.catalogue import Level, Sky, SkyFace

# Found by matching the edges of the retail skies. No sky has a top, since the camera never looks up.
SKY_FACES = {
    "px": ("right", 0),
    "nx": ("left", 0),
    "ny": ("down", 2),
    "pz": ("back", 0),
    "nz": ("front", 0),
}


def read_levels(job: Job, source: Source, encoding: str | None) -> list[Level]:
    objects = container.read(job.read(source), source.label, encoding)
    table = next((item for item in objects if item.kind == container.ARRAY and item.name == "AllLevel"), None)
    if table is None:
        raise BuildError('It has no table "AllLevel". Restore it from the game.', source.label)
    return [_level(number, row) for number, row in enumerate(tables.rows(table), 1) if row.get("Levelfile")]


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
