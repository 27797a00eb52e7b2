"""Ballance's levels, played in real Godot."""

import pytest
from support.godot import GodotProject
from support.project import Project

from pipeline.games.ballance.sample.game import generate

pytestmark = pytest.mark.slow
RATE = 132
ROLLING = '[application]\nrun/main_scene="res://roll.tscn"\n'
TO_THE_FIRST_CHECKPOINT = [
    *((5.4, 38.2), (5.4, 34.5), (1.6, 34.5), (1.6, 42), (4.1, 42), (4.1, 45.7), (-14, 45.6), (-23.5, 45.6)),
    *((-25.2, 45.1), (-25.8, 43.6), (-25.2, 42.1), (-23.7, 41.5), (-22.2, 42.1), (-21.6, 43.6), (-22.2, 45.1)),
    *(
        (-23.7, 45.7),
        (-25.2, 45.1),
        (-25.6, 43.6),
        (-25.6, 39.6),
        (-26.1, 38.5),
        (-27.2, 38.1),
        (-33, 38.1),
        (-34.6, 37.5),
    ),
    *((-38.3, 37.5), (-39.1, 36.3), (-39.1, 31), (-42.7, 31), (-42.7, 41), (-42.7, 49), (-43.3, 50.3), (-44.5, 50.9)),
    *((-47, 51.1), (-55.2, 51.1), (-55.2, 56.1), (-47.9, 56.1), (-47.9, 71.7), (-37.9, 71.7), (-37.9, 88.5)),
    *(
        (-35.9, 90.5),
        (-35.9, 93.5),
        (-41.2, 93.5),
        (-41.9, 94.7),
        (-34.4, 94.7),
        (-34.4, 90.9),
        (-20, 90.9),
        (-15.5, 90.9, 6),
        (-14, 90.9, 1),
        (-13, 92.5),
        (-12.4, 94.2),
    ),
    *((-11, 94.7), (-4.7, 94.7)),
]
CASES = {
    "push gate": (8, "p_modul_01", "stone", (-3, 0.2, -0.2), (3, 0, -0.2), 4),
    "lift": (12, "p_modul_03", "stone", (0, -1.5, 0), (0, 0, 0), 4),
    "swing": (8, "p_modul_08", "wood", (0, 0.8, 0), (0, 0, 0), 3),
    "turning arms": (8, "p_modul_17", "stone", (2.4, -0.7, 1), (2.4, 0, -9), 1),
    "fan with paper": (8, "p_modul_18", "paper", (0, 0.6, 0), (0, 0, 0), 4),
    "fan with wood": (8, "p_modul_18", "wood", (0, 0.6, 0), (0, 0, 0), 2),
    "flaps": (8, "p_modul_19", "stone", (-3, -0.8, 2.4), (3, 0, 2.4), 2),
    "short bridge": (8, "p_modul_25", "wood", (0.7, 0.6, 0), (-4, 0, 0), 6),
    "sack": (8, "p_modul_26", "stone", (-1.2, 0.3, 0), (3, 0, 0), 2),
    "planks with wood": (8, "p_modul_29", "wood", (-2.2, 0.6, 0), (2.8, 0, 0), 5),
    "planks with stone": (8, "p_modul_29", "stone", (-2.2, 0.6, 0), (2.8, 0, 0), 5),
    "seesaw": (8, "p_modul_30", "wood", (-4, 0.7, 0), (4, 0, 0), 7),
    "stone on a crate": (1, "p_modul_34", "stone", (-1.9, -0.6, -2), (-1.9, 0, 3), 5),
    "drawbridge": (8, "p_modul_37", "stone", (3, 0.6, 0), (0.2, 0, 0), 6),
    "tilting piece": (8, "p_modul_41", "wood", (0.4, 0.6, 0), (0.4, 0, 0), 2),
    "finish": (1, "pe_balloon", "wood", (6.2, 0.6, 0), (0, 0, 0), 12),
}


@pytest.fixture(scope="module")
def real(tmp_path_factory, data):
    game = Project(tmp_path_factory.mktemp("real"), raw=data / "ballance")
    game.must_build("godot:1", "godot:8", "godot:12", "godot:model/p_modul_17", "godot:model/p_modul_19", workers=2)
    return GodotProject(game.root / "project", {"ballance": game.out}, example=True, settings=ROLLING)


@pytest.fixture(scope="module")
def tried(real):
    keys = ("scene", "model", "ball", "start", "goal", "seconds")
    cases = {
        name: dict(zip(keys, (f"ballance/godot/{n}.tscn", *rest), strict=True)) for name, (n, *rest) in CASES.items()
    }
    return real.run("mechanisms", {"rate": RATE, "cases": cases}, "--headless", frames=20_000)


@pytest.mark.parametrize("name", CASES)
def test_a_mechanism_is_steady_after_ten_seconds(tried, name):
    is_driven = name in ("swing", "sack")
    assert not tried[name]["frozen"]
    assert tried[name]["speed"] < (3 if is_driven else 0.25)
    assert 0.5 < tried[name]["sunk"] < 2.5 if is_driven else tried[name]["sunk"] < 0.6


def test_a_ball_moves_what_is_in_its_way(tried):
    assert tried["push gate"]["moved"] > 1
    assert tried["stone on a crate"]["moved"] > 2
    assert tried["lift"]["ball"][1] < -5
    assert tried["lift"]["turned"] < 0.1
    for name, least in {"drawbridge": 1.5, "flaps": 1.5, "tilting piece": 0.8, "turning arms": 0.4}.items():
        assert tried[name]["turned"] > least, name


def test_a_ball_is_carried(tried):
    for name, x in {"seesaw": 4, "short bridge": -4, "planks with wood": 2.8, "swing": 0}.items():
        assert tried[name]["ball"][0] == pytest.approx(x, abs=1.2), name
        assert tried[name]["ball"][1] > -1, name
    assert tried["fan with paper"]["highest"] > 4
    assert tried["fan with wood"]["highest"] < 0.7


def test_only_stone_tears_the_planks(tried):
    assert [tried[f"planks with {kind}"]["joints"] for kind in ("wood", "stone")] == [10, 9]
    assert tried["planks with stone"]["signals"] == [["fell", ""]]


def test_the_balloon_leaves_with_the_ball(tried):
    x, y, _ = tried["finish"]["ball"]
    assert tried["finish"]["signals"] == [["finish_reached", ""]]
    assert x < -10
    assert y > -1


def test_a_ball_rolls_from_the_start_of_level_1_to_its_first_checkpoint(real):
    job = {"scene": "ballance/godot/1.tscn", "rate": RATE, "route": TO_THE_FIRST_CHECKPOINT}
    found = real.run("roll_along", job, "--headless", frames=20_000)
    assert found["reached"] == len(TO_THE_FIRST_CHECKPOINT), found
    assert found["signals"][-1] == ["checkpoint_reached", "2"]
    assert ["transformer_reached", "stone"] in found["signals"]
    assert ["extra_life_reached", "P_Extra_Life_04"] in found["signals"]
    assert ["extra_point_reached", "P_Extra_Point_06"] in found["signals"]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    game = Project(tmp_path_factory.mktemp("sample"), generate())
    game.must_build("godot:1")
    return GodotProject(game.root / "project", {"ballance": game.out}, example=True, settings=ROLLING)


def test_the_example_is_played_to_the_finish(sample):
    found = sample.run("roll_example", {}, "--headless")
    assert found.pop("swing") > 0.5
    assert found == {
        "parts": [2, 3],
        "sector": 2,
        "flames": [False, True],
        "heard": True,
        "message": "You have reached the finish.",
    }


def test_a_project_without_jolt_is_warned_once(sample, tmp_path):
    godot = sample.with_default_settings(tmp_path / "project")
    with pytest.raises(AssertionError) as warned:
        godot.run("roll_along", {"scene": "ballance/godot/1.tscn", "rate": 60, "route": []}, "--headless")
    assert str(warned.value).count("WARNING: Mechanisms need Jolt") == 1
