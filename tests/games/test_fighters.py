"""The sample's fighter, and the ways in which fans' fighters differ from it."""

import numpy as np
import pytest
from support.gltf import Gltf, assert_valid
from support.posing import by_name, key_times, pose_clip, posed
from support.project import differing, tree


def built_fighter(project, **variables):
    project.result = project.must_build("fighter:p0", scale=1, **variables)
    return Gltf(project.out / "fighters/p0.gltf")


def test_clips_are_timed_by_the_pose_list(project):
    gltf = built_fighter(project)
    assert [animation["name"] for animation in gltf.json["animations"]] == [
        "pose0-loop",
        "pose140-loop",
        "pose144",
        "pose200",
        "pose262",
    ]
    strike = pose_clip(gltf, 200)
    assert np.diff(key_times(gltf, strike)) * 60 == pytest.approx([2] * 7 + [1] * 7 + [2] * 6, abs=1e-3)
    (attack,) = strike["extras"]["attacks"]
    assert (attack["start"] * 60, attack["end"] * 60) == pytest.approx((16, 21), abs=1e-3)
    assert (attack["bones"], attack["values"], strike["extras"]["link"]) == (
        ["weapon", "bau_R_Arm"],
        {"targetvalue": 15},
        0,
    )
    assert by_name(gltf, posed(gltf, strike, 9))["d_base"][:3, 3].tolist() == [0, 0, 10]


def test_a_pack_holds_its_weapon_and_needs_no_other_file(project):
    project.must_build("pack:fighter/p0", weapon="w0_0", team="a")
    assert list(tree(project.out)) == ["index.json", "packs/fighters/p0.glb"]
    assert assert_valid(project.out) == 1
    gltf = Gltf(project.out / "packs/fighters/p0.glb")
    assert [gltf.nodes[child]["name"] for child in gltf.node("d_wpnR")["children"]] == ["Sword"]
    assert "figureb02.jpg" in [image["name"] for image in gltf.json["images"]]
    assert len(gltf.json["animations"]) == 5
    assert 'Did you mean "w0_0"?' in project.errors("pack:fighter/p0", weapon="w0_9")


def test_without_character_amb_a_fighter_has_its_own_clips(project):
    built_fighter(project)
    (project.raw / "Common/character.amb").unlink()
    assert [animation["extras"]["pose"] for animation in built_fighter(project).json["animations"]] == [0, 140, 144]
    assert "character.amb" in project.result.notes[0]
    assert not (project.out / "fighters/shared.frames.bin").exists()
    assert not any("character.amb" in note for note in project.must_build(scale=1).notes)


@pytest.mark.parametrize("encoding", ["big5", "gbk", "utf-8-sig", "utf-16"])
def test_comments_in_any_encoding(project, encoding):
    """In Big5, the second of these characters ends in the byte of a closing brace."""
    built_fighter(project)
    before = tree(project.out)
    for path in ("p0.skc", "p0.bnc", "P0.POS"):
        text = (project.raw / "pmodel" / path).read_text()
        project.write(f"pmodel/{path}", text.replace("{\n", "{ # 打開\n").replace("}\n", "} // 功\n").encode(encoding))
    built_fighter(project)
    assert not differing(tree(project.out), before)


def test_the_four_largest_weights_are_kept(project):
    project.replace("pmodel/p0.skc", "Bones 1 2 1.00000", "Bones 6 0 0.05 1 0.1 2 0.4 3 0.2 4 0.1 5 0.15")
    gltf = built_fighter(project, detail=300)
    assert any("p0_300.skc" in note for note in project.result.notes)
    assert assert_valid(project.out) == 1
    own = gltf.primitives(gltf.node("p0"))[1]["attributes"]
    (row,) = np.flatnonzero(gltf.array(own["WEIGHTS_0"])[:, 3])
    assert gltf.array(own["JOINTS_0"])[row].tolist() == [2, 3, 5, 1]
    assert gltf.array(own["WEIGHTS_0"])[row] == pytest.approx(np.array([0.4, 0.2, 0.15, 0.1]) / 0.85)


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        ("p0.bnc", "parent b\r", "parent bau_Head\r", "is its own ancestor"),
        ("p0.bnc", "parent bau_Spine", "parent bau_Spin", 'Did you mean "bau_Spine"?'),
        ("p0.skc", "Bones 1 2 1.0", "Bones 1 70 1.0", "follows bone 70"),
        ("P0.POS", "Speed 2 }", "Speed 2", "never closed"),
    ],
)
def test_a_fault_is_named(project, path, old, new, words):
    project.replace(f"pmodel/{path}", old, new)
    assert words in (message := project.errors("fighter")) and message.startswith(f"pmodel/{path}")
    assert [finding["file"] for finding in project.check()] == [f"pmodel/{path}"]
