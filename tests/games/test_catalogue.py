"""What things are called, and their figures."""

import subprocess
import sys

import pytest
from support.gltf import Gltf, assert_valid
from support.project import Project

from pipeline.games.meteor.fighters.actions import ACTIONS

ATTACKS = {
    0: (110, 133, 86, 95, 165), 1: (90, 108, 71, 78, 135), 2: (80, 96, 63, 70, 120), 3: (75, 90, 60, 66, 112),
    4: (140, 171, 108, 121, 210), 5: (130, 158, 101, 112, 195), 6: (70, 83, 56, 61, 105), 7: (115, 140, 90, 100, 172),
    8: (85, 102, 67, 74, 127), 9: (112, 135, 88, 98), 10: (87, 98, 65, 72), 11: (100, 120, 80, 90),
}  # fmt: skip
DEFENCES_AND_SPEEDS = ((15, 100), (0, 90), (30, 90), (7, 120), (50, 110))


def test_no_two_poses_have_one_action():
    assert len(set(ACTIONS.values())) == len(ACTIONS)
    named = {0: "idle", 144: "run", 142: "walk-left", 168: "dash-right-2", 6: "sword-stance", 16: "sword-guard"}
    named |= {264: "sword-attack-3", 560: "sword-special-13", 402: "staff-sword-stance-2", 474: "ninja-sword-super-2"}
    assert named.items() <= ACTIONS.items()


def test_the_catalogue_and_the_clips_follow_the_games_table(project):
    project.must_build("catalogue", "fighter:p0")
    assert_valid(project.out)
    catalogue = project.json("catalogue.json")
    assert [(it["model"], it["title"], it["attack"]) for it in catalogue["weapons"]] == [("w0_0", "木劍", 60)]
    assert [(it["id"], it["action"], it["damage"]) for it in catalogue["moves"] if it["title"]] == [
        (262, "sword-attack-1", 100)
    ]
    fighter = Gltf(project.out / "fighters/p0.gltf")
    assert fighter.animation("pose262")["extras"]["title"] == "橫掃"
    assert {"title", "action"} & fighter.animation("pose144")["extras"].keys() == {"action"}

    project.write("Meteor.res", b"damaged")
    assert "Meteor.res" in project.errors("catalogue")
    project.build("fighter:p0", build=project.root / "other")
    assert "title" not in Gltf(project.root / "other/fighters/p0.gltf").animation("pose262")["extras"]


@pytest.mark.parametrize(
    ("word", "request_name"),
    [
        ("model:木劍", "model:w0_0"),
        ("model:木剑", "model:w0_0"),
        ("model:饅*", "model:item01"),
        ("pack:model/木剑", "pack:model/w0_0"),
        ("fighter:孟星魂", "fighter:p0"),
        ("level:燈籠湖", "level:15"),
    ],
)
def test_anything_is_found_by_its_title_in_either_script(project, word, request_name):
    assert project.must_build(word).asked == [request_name]


def test_a_weapon_is_found_by_its_title_and_a_near_title_is_offered(project):
    project.must_build("fighter:p0", weapon="木剑")
    assert Gltf(project.out / "fighters/p0.gltf").node("d_wpnR")["extras"]["model"] == "w0_0"
    assert 'Did you mean "木劍"?' in project.command("model:木劍一", code=3)


@pytest.mark.slow
def test_the_converter_is_not_imported_for_a_title_that_is_typed_exactly(project):
    def imports(word):
        command = [sys.executable, "-X", "importtime", "-m", "pipeline", "-n", "0", word]
        return b"opencc" in subprocess.run(command, cwd=project.root, capture_output=True, check=True).stderr

    assert [imports(word) for word in ("model:木劍", "model:木剑", "model:木剑")] == [False, True, False]


def test_the_real_weapons_items_and_fighters(tmp_path, data):
    real = Project(tmp_path, raw=data / "meteor")
    real.must_build("catalogue")
    assert_valid(real.out)
    catalogue = real.json("catalogue.json")
    expected = {
        f"w{kind}_{variant}{'r' * (8 <= kind <= 10)}": (kind, attack, *DEFENCES_AND_SPEEDS[variant])
        for kind, attacks in ATTACKS.items()
        for variant, attack in enumerate(attacks)
    }
    expected |= {"w3_5": expected["w3_4"], "w6_5": expected["w6_0"]}
    assert {
        it["model"]: (it["kind"], it["attack"], it["defence"], it["speed"]) for it in catalogue["weapons"]
    } == expected
    assert len(catalogue["weapons"]) == 59
    assert sum(bool(move["title"]) for move in catalogue["moves"]) == 276
    (poison,) = (item for item in catalogue["items"] if item["model"] == "item0103")
    assert (poison["lasts"], poison["returns"]) == (30, 90)
    assert poison["changes"] == [{"property": "health", "value": -10, "is_percentage": False, "every": 5}]
