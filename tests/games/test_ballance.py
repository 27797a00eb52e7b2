"""Ballance, on our own tiny game."""

import numpy as np
import pytest
from PIL import Image
from support.gltf import Gltf, assert_valid
from support.project import tree

from pipeline.games.ballance import groups
from pipeline.games.ballance.formats.objects import NONE
from pipeline.games.ballance.sample.game import Map
from pipeline.games.ballance.sample.models import add_mesh, at
from pipeline.games.shapes import box

LEVEL = "3D Entities/Level/Level_01.NMO"


@pytest.mark.slow
def test_every_command_works(ballance):
    ballance.must_build("level", "pack:1", "probe:1", "report", "texture")
    assert assert_valid(ballance.out) == 14
    assert "level_01" in ballance.command("levels")
    assert "up to date" in ballance.command("why", "level:1")
    assert "[1] [2] [3] [4] [5] [6] [7] [8]  loads" in ballance.command("check")
    ballance.command("nightly")


def test_the_level(ballance):
    ballance.must_build()
    level, manifest = Gltf(ballance.out / "levels/1/level.gltf"), ballance.json("levels/1/level.json")
    assert level.node("Sign")["translation"] == [2.5, 0.75, -1.375]
    floor = level.triangles(level.node("A01_Floor"))
    assert np.einsum("ij,ij", floor[:, 0], np.cross(floor[:, 1], floor[:, 2])) / 6 == pytest.approx(7 * 3 * 1)
    assert "extensions" not in level.materials("A01_Floor")[0]
    assert level.base_pixels("Sign")[0, -1, 1] > level.base_pixels("Sign")[-1, -1, 1]
    assert {node["name"] for node in Gltf(ballance.out / "levels/1/collision.gltf").nodes} == {
        *("A01_Floor-colonly", "A02_Floor-colonly", "A01_Rails-colonly")
    }
    assert [(volume["name"], volume["kind"]) for volume in manifest["volumes"]] == [("Pit", "kill")]
    assert [(point["name"], point["sector"]) for point in manifest["checkpoints"]] == [("PC_TwoFlames_01", 2)]
    assert manifest["load"]["pools"] == {
        "p_ball_stone": 1,
        "p_box": 2,
        "p_modul_19": 1,
        "pc_twoflames": 1,
        "pe_balloon": 1,
        "ps_fourflames": 1,
    }
    assert [step["models"] for step in manifest["load"]["steps"]][1:4] == [
        [],
        ["p_ball_stone", "p_box", "p_modul_19"],
        ["pc_twoflames"],
    ]


def test_a_fan_map_from_among_the_levels_or_from_anywhere(ballance, tmp_path):
    ballance.write("3D Entities/Level/我的 Map.nmo", Map().save())
    (tmp_path / "Far.NMO").write_bytes(Map().save())
    ballance.must_build("level:我的 MAP")
    ballance.must_build("level:far", map=tmp_path / "Far.NMO")
    assert [ballance.json("levels/far/level.json")[key] for key in ("name", "music", "start_ball")] == [
        "Far",
        "1",
        "Ball_Wood",
    ]
    assert ballance.must_build().removed == []
    (tmp_path / "Far.NMO").unlink()
    ballance.must_build()
    assert {path.split("/")[1] for path in tree(ballance.out) if path.startswith("levels")} == {"1", "我的 map"}


def test_shear_mirrors_names_and_embedded_twins(ballance):
    level, shape = Map(), box((1, 2, 3), (2, 2, 2))
    matrices = {
        "斜的箱子": np.array([[1, 0, 0], [0.5, 2, 0], [0, 0, 1], [4, 0, 0.0]]),
        "镜像物体": np.diag([-1.0, 1, 3, 0])[:, :3],
    }
    for shade, (name, matrix) in enumerate(matrices.items()):
        texture = level.nmo.texture("Floor.bmp", Image.new("RGB", (2, 2), (shade, 0, 0)))
        level.nmo.entity(name, matrix, add_mesh(level.nmo, name, shape, level.nmo.material(name, texture)))
    ballance.write(LEVEL, level.save())
    ballance.must_build()
    gltf = Gltf(ballance.out / "levels/1/level.gltf")
    for shade, (name, matrix) in enumerate(matrices.items()):
        wanted = (shape.positions[:, [0, 2, 1]] @ matrix[:3] + matrix[3]) * (0.25, 0.25, -0.25)
        assert gltf.triangles(gltf.node(name)) == pytest.approx(wanted[shape.faces], abs=1e-5)
        assert gltf.base_pixels(name)[0, 0, 0] == shade
    assert gltf.base_pixels("A01_Floor").shape == (32, 32, 4)
    assert_valid(ballance.out)


def test_a_missing_sky_is_a_warning(ballance):
    (ballance.raw / "Textures/Sky/Sky_A_Left.bmp").unlink()
    assert [warning.code for warning in ballance.must_build("level", "probe:1").warnings] == ["missing-sky"]
    assert [(finding["severity"], finding["code"]) for finding in ballance.check()] == [("warning", "missing-sky")]


def test_a_damaged_map_is_an_error(ballance):
    data = (ballance.raw / LEVEL).read_bytes()
    ballance.write(LEVEL, data[:900] + b"?" + data[901:])
    assert "Level_01.NMO: At offset 8: its checksum" in ballance.errors()


def with_sectors(level, count, name="Sector_{:02}"):
    for number in range(3, count + 1):
        level.groups[(name if number > 8 else "Sector_{:02}").format(number)] = []
        level.place(f"PR_Resetpoint_{number:02}", (0, 0, 0), level.stand_in, groups.RESET_POINTS)
        level.place(f"PC_TwoFlames_{number - 1:02}", (0, 0, 0), level.stand_in, groups.CHECKPOINTS)


def only(group, name):
    def change(level):
        level.groups["P_Box"] += level.groups[group]  # Left in no group, they would break a second rule.
        level.groups["Sector_01"] += level.groups[group]
        level.groups[group] = []
        return name and level.place(name, (0, 0, 0), level.stand_in, group)

    return change


def added(name, *in_groups, mesh=None):
    return lambda level: level.place(name, (0, 0, 0), mesh(level) if mesh else level.stand_in, *in_groups)


def own_mesh(level, material=NONE):
    return add_mesh(level.nmo, "Own", box((0, 0, 0), (1, 1, 1)), material)


def loose_vertex(level):
    return level.nmo.mesh("Loose", np.eye(4, 3), np.zeros((4, 2)), np.array([[0, 1, 2]]))


def scaled(level):
    level.groups[groups.FLOORS].append(level.nmo.entity("Big", at(0, 0, 0) * 2, own_mesh(level)))


RULES = [
    (lambda level: with_sectors(level, 9), "error too-many-sectors", "Sector_09", 1),
    (added("Stray", "P_Box"), "error no-sector", "Stray", 1),
    (lambda level: level.groups.update(Sector_04=[]), "error sector-gap", "Sector_04", 8),
    (added("Both", "P_Box", "Sector_01", "Sector_02"), "warning several-sectors", "Both", 8),
    (only(groups.RESET_POINTS, None), "error no-reset-points", "PR_Resetpoints", 1),
    (only(groups.RESET_POINTS, "PR_Resetpoint_01"), "error reset-points", "PR_Resetpoint_02", 8),
    (added("PR_Resetpoint_02", groups.RESET_POINTS), "error reset-points", "PR_Resetpoint_02", 8),
    (added("PR_Resetpoint_03", groups.RESET_POINTS), "warning surplus-reset-points", "PR_Resetpoint_03", 8),
    (only(groups.START, None), "error start", "PS_Levelstart", 8),
    (only(groups.START, "Start_01"), "error start", "Start_01", 4),
    (added("PS_FourFlames_02", groups.START), "warning start", "PS_FourFlames_02", 8),
    (only(groups.END, None), "error end", "PE_Levelende", 8),
    (only(groups.END, "PE_Balloon"), "error end", "PE_Balloon", 5),
    (only(groups.CHECKPOINTS, None), "error no-checkpoints", "PC_Checkpoints", 8),
    (added("PC_TwoFlames", groups.CHECKPOINTS), "error checkpoints", "PC_TwoFlames", 8),
    (added("PC_TwoFlames_02", groups.CHECKPOINTS), "warning surplus-checkpoints", "PC_TwoFlames_02", 8),
    (added("Trap", groups.DEATH_BOXES, "Shadow", mesh=own_mesh), "error death-box", "Trap", 7),
    (added("Frame", groups.FLOORS, mesh=lambda _: NONE), "error physics-no-mesh", "Frame", 8),
    (added("Loose", groups.RAILS, mesh=loose_vertex), "error physics-loose-vertex", "Loose", 8),
    (scaled, "warning physics-scale", "Big", 8),
    (
        lambda level: [added(name, groups.STOPPERS, mesh=own_mesh)(level) for name in ("One", "Two")],
        "warning stoppers",
        "Two",
        8,
    ),
    (added("Crate"), "warning shared-with-placeholder", "Crate", 8),
    (
        added("Art", mesh=lambda m: own_mesh(m, m.nmo.material("Art", m.nmo.texture("Mine.bmp")))),
        "warning missing-texture",
        "mine.bmp",
        8,
    ),
]


@pytest.mark.parametrize(("damage", "verdict", "named", "bar"), RULES, ids=[rule[1] for rule in RULES])
def test_each_rule_names_the_object_and_the_bar_and_the_map_still_builds(ballance, damage, verdict, named, bar):
    level = Map()
    damage(level)
    ballance.write(LEVEL, level.save())
    (finding,) = ballance.check()
    assert f"{finding['severity']} {finding['code']}" == verdict
    assert named in finding["message"]
    assert finding["consequence"]
    assert finding["remedy"]
    assert ballance.checked["loading"]["1"]["reached"] == bar
    assert ballance.build().succeeded


def test_a_death_box_may_be_in_a_group_that_the_game_does_not_know(ballance):
    level = Map()
    added("Trap", groups.DEATH_BOXES, "invisible", mesh=own_mesh)(level)
    ballance.write(LEVEL, level.save())
    assert ballance.check() == []


def test_the_patched_loader_s_sectors(ballance):
    level = Map()
    with_sectors(level, 12, "Sector_{}")
    added("Late", "P_Box", "Sector_11")(level)
    ballance.write(LEVEL, level.save())
    output = ballance.command("check", code=1)
    assert "hangs at bar 1" in output
    assert "[1] [-] [-] [-] [-] [-] [-] [-]  stops at bar 1" in output
    assert ballance.check(max_sectors=999) == []
    ballance.must_build(max_sectors=999)
    assert len(ballance.json("levels/1/level.json")["sectors"]) == 12


@pytest.mark.parametrize("size", [0, 1e-8])
def test_an_object_scaled_to_nothing(ballance, size):
    level = Map()
    level.nmo.entity("Flat", at(0, 0, 0) * [[1], [size], [1], [0]], own_mesh(level))
    ballance.write(LEVEL, level.save())
    ballance.must_build()
    gltf = Gltf(ballance.out / "levels/1/level.gltf")
    assert np.ptp(gltf.triangles(gltf.node("Flat")), axis=(0, 1)) == pytest.approx([0.25, 0, 0.25], abs=1e-6)
