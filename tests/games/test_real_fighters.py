"""The game's fighters, against figures that were worked out without our code."""

import json

import numpy as np
import pytest
from support.gltf import Gltf, assert_valid
from support.posing import by_name, key_times, pose_clip, posed, skinned_vertices
from support.project import Project

from pipeline.games.meteor.formats import amb, bnc, syntax
from pipeline.games.meteor.sample import fighter, writers

SHARED_FRAMES, SHARED_BYTES = 17_061, 11_908_599


@pytest.fixture(scope="module")
def fighters(tmp_path_factory, data):
    made = Project(tmp_path_factory.mktemp("fighters"), raw=data / "meteor")
    made.result = made.must_build("fighter", scale=1, workers=2)
    return made


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "meteor-effects-fighters.json").read_bytes())["fighters"]


def triangles(gltf):
    return sum(len(gltf.triangles(node)) for node in gltf.nodes if "skin" in node)


def test_every_fighter_is_valid_and_one_note_says_what_is_missing(fighters):
    assert assert_valid(fighters.out) == 15
    assert not fighters.result.warnings
    assert ["character.amb" in note for note in set(fighters.result.notes)] == [True]


def test_every_fighter_can_stand_and_run(fighters):
    for path in fighters.out.glob("fighters/*.gltf"):
        clips = [animation["extras"] for animation in json.loads(path.read_bytes())["animations"]]
        assert {"idle", "run"} <= {clip.get("action") for clip in clips if "loop" in clip}, path.name


def test_figures_and_poses(fighters, expected):
    for name, wanted in expected.items():
        gltf = Gltf(fighters.out / f"fighters/{name}.gltf")
        assert triangles(gltf) == wanted["triangles"], name
        assert len(gltf.json["skins"][0]["joints"]) == wanted["bones"] + wanted["dummies"]
        spans = {
            str(a["extras"]["pose"]): [a["extras"]["first_frame"], a["extras"]["last_frame"]]
            for a in gltf.json["animations"]
        }
        assert spans == wanted["own_clip_frames"], name
        for sample in (wanted["rest"], *wanted["samples"]):
            clip = pose_clip(gltf, sample["clip"]) if "clip" in sample else None
            matrices = posed(gltf, clip, key_times(gltf, clip)[sample["frame"]] if clip else 0)
            for bone, place in sample["bones"].items():
                assert by_name(gltf, matrices)[bone][:3, 3] == pytest.approx(place, abs=0.01), (name, bone)
            vertices = skinned_vertices(gltf, matrices)
            assert [vertices.min(axis=0), vertices.max(axis=0)] == pytest.approx(
                np.array(sample["bounds"]), abs=0.02
            ), name


@pytest.mark.parametrize("detail", ["800", "300"])
def test_lower_details(tmp_path, data, expected, detail):
    project = Project(tmp_path, raw=data / "meteor")
    project.must_build("fighter", detail=detail, workers=2)
    assert assert_valid(project.out) == 15
    for name, wanted in expected.items():
        lower = wanted["lower_detail"]
        nearest = lower.get(detail) or lower.get("800") or wanted
        assert triangles(Gltf(project.out / f"fighters/{name}.gltf")) == nearest["triangles"], name


def test_a_pair_of_weapons_goes_in_both_hands(tmp_path, data):
    project = Project(tmp_path, raw=data / "meteor")
    project.must_build("pack:fighter/p0", weapon="W8_1", team="B")
    assert assert_valid(project.out) == 1
    gltf = Gltf(project.out / "packs/fighters/p0.glb")
    assert [gltf.node(hand)["extras"]["model"] for hand in ("d_wpnR", "d_wpnL")] == ["w8_1r", "w8_1l"]
    assert all(
        any("mesh" in gltf.nodes[child] for child in gltf.node(hand)["children"]) for hand in ("d_wpnR", "d_wpnL")
    )
    assert any(image["name"].startswith("nm001b03") for image in gltf.json["images"])


def test_a_full_size_character_amb(tmp_path, data, expected):
    """We lack the game's own file. In ours, the weapon leaves the hand for the ground in every seventh frame."""
    source = (data / "meteor/pmodel/P0.bnc").read_bytes()
    skeleton = bnc.read(syntax.fighter_text(source, "p0.bnc", None), "p0.bnc")
    made = fighter.at_rest(skeleton, SHARED_FRAMES)
    own = amb.read((data / "meteor/pmodel/p0.amb").read_bytes(), "p0.amb").frames
    made.frames[:] = np.resize(own, SHARED_FRAMES)
    names = [joint.name for joint in skeleton.dummies]
    made.frames["dummies"][::7, names.index("d_wpnR")] = (f"d{names.index('d_base')}", (1, 2, 3), (1, 0, 0, 0))
    mod = Project(tmp_path / "mod", {"Common/character.amb": writers.write_amb(made)})
    assert (mod.raw / "Common/character.amb").stat().st_size == SHARED_BYTES

    project = Project(tmp_path, raw=data / "meteor")
    result = project.must_build("fighter:p0", "fighter:p1", mod=mod.raw, scale=1, workers=2)
    assert not result.warnings and not result.notes
    assert assert_valid(project.out) == 2
    for name in ("p0", "p1"):
        gltf = Gltf(project.out / f"fighters/{name}.gltf")
        assert len(gltf.json["animations"]) == expected[name]["clips"]
        assert "shared.frames.bin" in [buffer["uri"] for buffer in gltf.json["buffers"]]
        clip = pose_clip(gltf, 260)
        for frame, time in enumerate(key_times(gltf, clip), clip["extras"]["first_frame"]):
            world = by_name(gltf, posed(gltf, clip, time))
            on_the_ground = world["d_wpnR"][:3, 3] == pytest.approx((world["d_base"] @ (1, 3, -2, 1))[:3], abs=0.01)
            assert on_the_ground == (frame % 7 == 0)
