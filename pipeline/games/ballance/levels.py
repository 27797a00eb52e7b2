"""Each row of the game's table AllLevel becomes a level of the catalogue."""

from collections.abc import Callable

from pipeline.games.ballance import facts
from pipeline.games.ballance.tables import LevelRow, Tables
from pipeline.scene.catalogue import Level, Sky, SkyFace

# These turns were found by matching the retail skies' edges. No sky has a top, since the camera never looks up.
SKY_FACES = {
    "px": ("right", 0),
    "nx": ("left", 0),
    "ny": ("down", 2),
    "pz": ("back", 0),
    "nz": ("front", 0),
}


def level_of(row: LevelRow, tables: Tables, has_sound: Callable[[str], object]) -> Level:
    faces = {
        name: SkyFace(f"sky_{row.sky.lower()}_{side}.bmp", turns, mirrored=True)
        for name, (side, turns) in SKY_FACES.items()
    }
    audio = facts.audio(row.music, is_last=len(tables.levels) > 1 and row is tables.levels[-1])
    return Level(
        id=str(row.number),
        name=f"Level {row.number}",
        stage=row.stage,
        music=row.music,
        sky=Sky(row.sky, faces) if row.sky else None,
        data={"start_ball": row.start_ball, "bonus": row.bonus},
        audio={occasion: own for occasion, names in audio.items() if (own := list(filter(has_sound, names)))},
        players=sorted(tables.balls, key=lambda name: name != (row.start_ball or "").lower()),
    )
