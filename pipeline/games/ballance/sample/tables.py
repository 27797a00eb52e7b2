"""This module makes the sample's tables, ball and sounds."""

import numpy as np

from pipeline.games.ballance import groups, tables
from pipeline.games.ballance.formats.identifiers import Blocks
from pipeline.games.ballance.formats.objects import NONE
from pipeline.games.ballance.sample.models import add_mesh, at
from pipeline.games.ballance.sample.script_writer import Constant, ScriptedNmo
from pipeline.games.sample_shapes import SAMPLE_RATE, ball, wav

_FEEL: dict[str, Constant] = {"Friction": 0.75, "Elasticity": 0.25}
_DAMPING: dict[str, Constant] = {"Linear Damp": 0.5, "Rot Damp": 0.1}


def table_files(compressed: bool = True) -> dict[str, bytes]:
    levels, balls, gameplay, sound = files = [ScriptedNmo() for _ in tables.FILES]
    level: dict[str, Constant] = {"Levelfile": "Level_01.nmo", "StartBall": "Ball_Wood", "Sky": "Sky_A"}
    levels.array(
        "AllLevel", [level | {"Light": (1, 1, 1, 1), "Skytranslation": (0.02, 0), "LevelBonus": 100, "Music": 1}]
    )
    floors = {groups.FLOORS: "Floor", groups.RAILS: "Floor", groups.STOPPERS: "Ball"}
    levels.array(
        "Physicalize_Floors", [{"Group_Name": name, **_FEEL, "Col Group": own} for name, own in floors.items()]
    )
    levels.array("Physicalize_Convex", [{"Group Name": "P_Box", "Fixed?": False, **_FEEL, "Mass": 0.5, **_DAMPING}])
    levels.array("Physicalize_Balls", [{"Group Name": "P_Ball_Stone", **_FEEL, "Mass": 8.0, **_DAMPING, "Radius": 2.0}])
    balls.entity(
        "Ball_Wood",
        at(0, 0, 0),
        add_mesh(balls, "Ball", ball(2, 24), balls.material("Ball", balls.texture("Wood.bmp"))),
    )
    row: dict[str, Constant] = {"Ballname": "Ball_Wood", **_FEEL, "Mass": 2.0, "CollGroup": "Ball", **_DAMPING}
    balls.array("Physicalize_GameBall", [row | {"Force": 0.3}])
    gameplay.block(Blocks.WORLD, NONE, [(0, -20, 0), 2.0])
    sound.array(
        "BallSound", [{"Active Ball": "Ball_Wood", "onStone": "Rumble", "HitStone": "Knock", "HitWood": "Knock"}]
    )
    for name in ("Rumble", "Knock"):
        sound.sound(name)
    return {name: nmo.save(compressed) for name, nmo in zip(tables.FILES, files, strict=True)}


def sound_files() -> dict[str, bytes]:
    seconds = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    rumble = np.convolve(np.random.RandomState(2).uniform(-1, 1, SAMPLE_RATE), np.hanning(24) / 8, "same")
    notes = np.concatenate([np.sin(2 * np.pi * pitch * seconds) * 0.02**seconds for pitch in (262, 330, 392)])
    return {
        "Rumble.wav": wav(rumble * 9000),
        "Knock.wav": wav((np.sin(2 * np.pi * 180 * seconds) * 1e-12**seconds * 14000)[: SAMPLE_RATE // 4]),
        "Music_Theme_1_1.wav": wav(notes * 3000),
    }
