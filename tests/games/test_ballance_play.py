"""Bodies, triggers and sounds, on our own tiny game."""

import numpy as np
import pytest
from support.gltf import Gltf, matrix

from pipeline import limits
from pipeline.games.ballance import groups
from pipeline.games.ballance.formats.identifiers import Blocks
from pipeline.games.ballance.sample.game import Map
from pipeline.games.ballance.sample.models import ModelFile, add_mesh, at
from pipeline.games.ballance.sample.script_writer import ScriptedNmo, To
from pipeline.games.shapes import box

LEVEL, FLAP = "3D Entities/Level/Level_01.NMO", "3D Entities/PH/P_Modul_19.nmo"
CUBE = box((0, 0, 0), (4, 4, 4))


def level_of(game):
    game.must_build()
    return Gltf(game.out / "levels/1/level.gltf"), game.json("levels/1/level.json")


def test_a_modded_mechanism_is_read_from_its_scripts(ballance):
    model = ModelFile("P_Modul_19")
    (piston, hull), (arm, _) = (model.part(name, CUBE, "Wood.bmp", (0, 8, 0)) for name in ("Piston", "Arm"))
    model.entity("Knob", at(4, 8, 0), hull, parent=piston)
    for part in (piston, arm):
        model.body(part, hull, mass=7.0)
    start, end = (To(model.frame(name, (0, 0, z), np.eye(3))) for name, z in (("Start", 0), ("End", 2)))
    model.block(Blocks.SLIDER, piston, [None, start, end, True, -8.0, 0.0])
    model.block(Blocks.HINGE, arm, [To(piston), end, True, 0.0, 90.0])
    model.block(Blocks.FORCE, arm, [(0, 0, 0), To(arm), (0, 3, 0), None, 0.5])
    ballance.write(FLAP, model.save())
    level, _ = level_of(ballance)
    assert level.node("P_Modul_19_Piston")["extras"]["body"]["mass"] == 7
    slider, hinge = level.node("P_Modul_19_Piston slider"), level.node("P_Modul_19_Arm hinge")["extras"]["joint"]
    assert matrix(slider)[:3, 2] == pytest.approx([0, 0, -1])
    assert slider["extras"]["joint"]["limits"] == [0, 2]
    assert (hinge["body"], hinge["other"], hinge["limits"]) == (arm, piston, [0, pytest.approx(np.pi / 2)])
    assert level.node("P_Modul_19_Arm force")["extras"]["force"]["newtons"] == [0, 33, 0]
    assert level.nodes.index(level.node("Knob")) in level.node("P_Modul_19_Piston")["children"]
    assert level.node("Knob")["translation"] == [1, 0, 0]


def test_a_body_holds_no_scale(ballance):
    model = ModelFile("P_Modul_19")
    _, mesh = model.part("Unused", CUBE, "Wood.bmp")
    model.body(model.entity("Big", at(0, 0, 0) * 3, mesh, model.root), mesh, mass=1.0)
    ballance.write(FLAP, model.save())
    big = (level := level_of(ballance)[0]).node("Big")
    assert "scale" not in big
    assert np.max(big["extras"]["body"]["hulls"]) == level.attribute("Big", "POSITION").max() == 1.5


def test_gravity_and_time_come_from_the_game(ballance):
    (gameplay := ScriptedNmo()).block(Blocks.WORLD, -1, [(0, -8, 0), 1.0])
    ballance.write("3D Entities/Gameplay.nmo", gameplay.save())
    level, manifest = level_of(ballance)
    board = level.node("P_Modul_19_Board")["extras"]["body"]
    assert (manifest["gravity"], board["gravity"], board["linear_damping"]) == (2, 2, 0.2)


def test_a_stopper_is_a_floor_that_the_player_passes_through(ballance):
    level = Map()
    level.place("Stopper", (0, 0.5, 0), add_mesh(level.nmo, "Stopper", box((0, 0, 0), (2, 2, 1))), groups.STOPPERS)
    ballance.write(LEVEL, level.save())
    _, manifest = level_of(ballance)
    floors = {floor["name"]: (floor["stops_player"], floor["roll_surface"]) for floor in manifest["floors"]}
    assert (floors["Stopper"], floors["A01_Floor"], floors["A01_Rails"]) == (
        (False, None),
        (True, "stone"),
        (True, None),
    )
    assert len(Gltf(ballance.out / "levels/1/collision.gltf").nodes) == 3
    assert manifest["spawns"][0]["ground"] == [0, 0, 0]


def test_spawns_are_in_order_and_face_along_the_track(ballance):
    level = Map()
    first, second = level.groups[groups.RESET_POINTS]
    third = level.place("PR_Resetpoint_03", (0, 0, 0), level.stand_in, groups.RESET_POINTS)
    objects = level.nmo._objects
    objects[first], objects[second], objects[third] = objects[third], objects[first], objects[second]
    ballance.write(LEVEL, level.save())
    gltf, manifest = level_of(ballance)
    assert [spawn["name"][-1] for spawn in manifest["spawns"]] == ["1", "2", "3"]
    assert matrix(gltf.with_role("spawn")[0])[:3, 2] == pytest.approx([1, 0, 0], abs=1e-5)


def test_a_rail_has_the_reflection_that_is_seen_from_the_origin(ballance):
    level, _ = level_of(ballance)
    assert "sphere_mapped" not in level.materials("A01_Rails")[0]["extras"]
    positions, normals, uvs = (level.attribute("A01_Rails", name) for name in ("POSITION", "NORMAL", "TEXCOORD_0"))
    away = positions + level.node("A01_Rails")["translation"]
    away /= np.linalg.norm(away, axis=1, keepdims=True)
    reflected = away - 2 * (away * normals).sum(axis=1, keepdims=True) * normals
    assert uvs == pytest.approx(reflected[:, ::2] * (0.5, -0.5) + 0.5, abs=1e-3)


def test_triggers_and_sounds_are_in_the_manifest_and_in_the_load_steps(ballance):
    _, manifest = level_of(ballance)
    triggers = {own["kind"]: (own["position"], own["radius"], own["sector"]) for own in manifest["triggers"]}
    assert triggers == {
        "fall": ([7.5, -10, 0], None, None),
        "checkpoint": ([11, 0.375, 0], 1.625, 2),
        "finish": ([17.5, 0.5, 0], 0.25, 2),
    }
    (ball,) = manifest["players"]
    assert (ball["roll_sounds"], manifest["audio"]) == ({"stone": "rumble.wav"}, {"theme": ["music_theme_1_1.wav"]})
    files = {ball["uri"], manifest["music_uri"], *manifest["sound_uris"].values()}
    assert len(files) == 4
    assert files <= set(manifest["load"]["steps"][-1]["files"])
    assert all((ballance.out / "levels/1" / file).is_file() for file in files)


def test_a_game_without_its_tables_builds_with_one_note(ballance):
    ballance.must_build()
    for file in ("Balls.nmo", "Gameplay.nmo", "Sound.nmo"):
        (ballance.raw / "3D Entities" / file).unlink()
    printed = ballance.command("level")
    assert printed.count("lacks Balls.nmo, Gameplay.nmo, Sound.nmo") == 1
    assert "warning" not in printed
    level, manifest = level_of(ballance)
    assert (manifest["players"], manifest["gravity"]) == ([], 20)
    assert level.node("P_Box_Body")["extras"]["body"]["mass"] == 0.5
    ballance.assert_as_clean()


def test_hulls_past_the_limit_are_refused(ballance):
    model, count = ModelFile("P_Modul_19"), 60_000
    mesh = model.mesh("Big", np.random.rand(count, 3), np.zeros((count, 2)), np.array([[0, 1, 2]]))
    for _ in range(limits.HULL_POINTS // count + 1):
        model.body(model.entity("Part", at(0, 0, 0), parent=model.root), mesh, mass=1.0)
    ballance.write(FLAP, model.save())
    error = ballance.errors()
    assert "P_Modul_19.nmo" in error
    assert "points in the hulls" in error


def test_an_input_that_takes_its_value_from_itself_is_refused(ballance):
    model = ModelFile("P_Modul_19")
    part, hull = model.part("Board", CUBE, "Wood.bmp")
    model.input = lambda _: ScriptedNmo.input(model, len(model._objects))
    model.body(part, hull, mass=1.0)
    ballance.write(FLAP, model.save())
    error = ballance.errors()
    assert "P_Modul_19.nmo" in error
    assert "takes its value through more than" in error
