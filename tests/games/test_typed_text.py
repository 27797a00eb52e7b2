"""The text formats as people and their exporters write them: comments, numbers and typing mistakes."""

import re

import pytest

from pipeline.findings import BuildError
from pipeline.games.meteor.formats import bnc, des, fmc, gmc, pos, pose_list, skc, syntax, wp


def skin(bones="1 0 1"):
    return f"Material\nTexture a.jpg\nv 0 0 0 vt 0 0 Bones {bones}\nf 3 0 0 0 0\n"


@pytest.mark.parametrize(
    ("bones", "weights"),
    [("1 11.199948 1", {11: 1}), ("2 11.9 0.25 2.000000 0.75", {11: 0.25, 2: 0.75}), ("2.0 3.1 0.5 3.7 0.5", {3: 1})],
)
def test_a_bone_with_a_fraction_is_cut_to_a_whole_number(bones, weights):
    assert skc.read(skin(bones), "s", 12).weights == [weights]


@pytest.mark.parametrize("bones", ["1 12.1 1", "1 nan 1", "1 inf 1", "inf 0 1"])
def test_a_bone_that_does_not_exist_is_refused(bones):
    with pytest.raises(BuildError, match="s:3: "):
        skc.read(skin(bones), "s", 12)


def skin_values(content):
    found = skc.read(content, "f", 1)
    return found.materials, found.weights, found.faces


# For each format: its lines, a line that would change the result, a reader, and the result.
# A "|" marks the end of a number.
FORMATS = {
    "des": (
        "SceneObjects 1 DummeyObjects 0|\nObject b#2\n{\nPosition: 1 2 3|\n}",
        "Position: 9 9 9 }",
        lambda content: [(entry.name, entry.position) for entry in des.read(content, "f").entries],
        [("b#2", [1, 2, 3])],
    ),
    "gmc": (
        "Textures 0\n{\n}\nSceneObjects 1 DummeyObjects 0\nObject b#2\n{\nVertices 1 Faces 1|\n"
        "v 1 2 3 n 0 0 1 c 9 9 9 9 t 0 0.5|\nf 7 0 0 0|\n}",
        "f 9 0 0 0 }",
        lambda content: [
            (mesh.name, mesh.vertices["uv"].tolist(), mesh.faces["shader"].tolist())
            for mesh in gmc.read(content, "f").objects
        ],
        [("b#2", [[0, 0.5]], [7])],
    ),
    "fmc": (
        "SceneObjects 1 DummeyObjects 0|\nFPS 30 Frames 1|\nframe 0\n{\nt 1 2 3 q 1 0 0 0|\n}",
        "{ t 9 9 9 q 1 0 0 0",
        lambda content: fmc.read(content, "f").poses.tolist(),
        [[[1, 2, 3, 1, 0, 0, 0]]],
    ),
    "wp": (
        "WayPoints 1|\nPos 1 2 3|\nSize 4|\nLink 0|",
        "Size 9",
        lambda content: wp.read(content, "f"),
        [wp.Point([1, 2, 3], 4)],
    ),
    "model's pos": (
        "pose\n{\nstart 1|\nend 72|\n}",
        "end 10 }",
        lambda content: [(span.start, span.end) for span in pos.read(content, "f", [])],
        [(1, 72)],
    ),
    "fighter's pos": (
        'Pose 5|\n{\nStart 1|\nEnd 72|\nEffectID fx#2\nAttack {\nbone = "a ;b", "#c"\nStart 2|\n}\n}',
        "End 10 }",
        lambda content: [
            [pose.values[key] for key in ("start", "end", "effectid")] + [block.values for block in pose.blocks]
            for pose in pose_list.read(content, "f", []).values()
        ],
        [[["1"], ["72"], ["fx#2"], {"bone": ["a ;b", "#c"], "start": ["2"]}]],
    ),
    "bnc": (
        "Bones: 1 Dummey: 1|\nbone b#2\n{\npivot 1 2 3|\n}\nDummey d\n{\nparent b#2\n}",
        "pivot 9 9 9",
        lambda content: [(joint.name, joint.parent, joint.position) for joint in bnc.read(content, "f").joints],
        [("b#2", "NULL", [1, 2, 3]), ("d", "b#2", [0, 0, 0])],
    ),
    "skc": (
        "Material\nTexture body#2.jpg\nTwoSide 1|\nVertices: 1|\nv 0 0 0 vt 0 0 Bones 1 0 1.0|\nf 3 0 0 0 0|",
        "Texture old.jpg",
        skin_values,
        ([skc.Material("body#2.jpg", two_sided=True)], [{0: 1}], [(0, 0, 0, 0)]),
    ),
}


@pytest.mark.parametrize("sign", ["#", "# ", ";", "; ", "//"])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_one_rule_for_comments(name, sign):
    content, harmful, read, wanted = FORMATS[name]
    rows, comment = content.replace("|", "").split("\n"), sign + harmful
    assert read("".join(f"{comment}\n{row}\n" for row in rows)) == wanted
    assert read("".join(f"{row} {comment}\n" for row in rows)) == wanted


@pytest.mark.parametrize("ending", ["#old 10", "//old 10", ";"])
@pytest.mark.parametrize("name", FORMATS)
def test_a_comment_may_follow_a_number_without_a_space(name, ending):
    content, _, read, wanted = FORMATS[name]
    assert read(content.replace("|", ending)) == wanted


@pytest.mark.parametrize("encoding", ["big5", "gbk", "utf-8"])
def test_a_name_whose_bytes_end_like_a_brace_or_a_space_keeps_its_sign(encoding):
    """In Big5, 開 ends in the byte of "}". In UTF-8, 加 ends in the byte of a no-break space."""
    data = 'bone 開#2 # 打開\rbone 加#2\rbone "a"#b'.encode(encoding)
    joints = bnc.read(syntax.fighter_text(data, "f", encoding), "f").joints
    assert [(joint.name, joint.line) for joint in joints] == [("開#2", 1), ("加#2", 2), ("a", 3)]


POSES = """Pose 0
{
  source 1   Start 1   End 41
}
Pose 140
{
  source 1   Start 42   End 72
}
Pose 200
{
  source 0   Start 1   End 21   link 0
  Action { Start 8 End 14 Speed 2 }
  Attack { bone = "weapon" Start 10 End 14 }
}"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("Start 42", "Strat 42", 7, 'no key "Strat" here. .* Did you mean "Start"'),
        ("Start 42", "Start: 42", 7, 'no key "Start:" here. .* Did you mean "Start"'),
        ("End 72", "End72", 7, 'no key "End72" here. .* Did you mean "End"'),
        ("End 72", "End l2", 7, 'End needs one number, not "l2"'),
        ("End 72", "End 7l", 7, 'End needs one number, not "7l"'),
        ("End 72", "End 7 2", 7, 'End needs one number, not "7 2"'),
        ("End 72", "End", 7, 'End needs one number, not ""'),
        ("End 72", "End 72 End 50", 7, "has End twice"),
        ("Start 42", "", 5, "an End but no Start"),
        ("link 0", "lnik 0", 11, 'Did you mean "link"'),
        ("source 1   Start 42", "1 source 1 Start 42", 7, '"1" belongs to no key'),
        ("Speed 2", "Sped 2", 12, 'Did you mean "Speed"'),
        ("Attack {", "Atack {", 13, 'no block "Atack" here. .* Did you mean "Attack"'),
        ("Pose 140", "End 10\nPose 140", 5, '"End 10" belongs to no pose'),
        ("Pose 140", "Pose 200", 9, "Pose 200 is on line 5 too"),
    ],
)
def test_a_mistake_in_a_fighter_s_poses_is_one_warning_with_its_line(project, old, new, line, words):
    project.write("pmodel/P0.POS", POSES.replace(old, new))
    (warning,) = project.must_build("fighter:p0").warnings
    assert (warning.code, warning.file, warning.line) == ("pose-mistake", "pmodel/P0.POS", line)
    assert re.search(words, str(warning))


def test_an_empty_pose_may_be_filled_in_further_down():
    findings = []
    assert pose_list.read("Pose 7 {}\nPose 7 { Start 3 }", "f", findings)[7].values == {"start": ["3"]}
    assert findings == []


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("end 20", "edn 20", [9]),
        ("end 20", "end20", [9]),
        ("start 0\r\n\tend 20", "strat 5\r\n\tend 20", [8]),
        ("end 0", "edn 0", []),
        ("end 20", "end 20 speed 2", []),
    ],
)
def test_a_mistake_in_a_model_s_poses_is_a_warning_if_it_changes_a_clip(project, old, new, lines):
    project.replace("cmodel/BBox01.pos", old, new)
    found = [(warning.code, warning.file, warning.line) for warning in project.must_build("model:bbox01").warnings]
    assert found == [("pose-mistake", "cmodel/BBox01.pos", line) for line in lines]


def test_the_game_s_own_poses_have_no_mistake(data):
    paths, findings = [path for path in (data / "meteor").rglob("*") if path.suffix.lower() == ".pos"], []
    for path in paths:
        read = pose_list.read if path.parent.name == "pmodel" else pos.read
        assert read(syntax.fighter_text(path.read_bytes(), path.name, None), path.name, findings)
    assert len(paths) > 50
    assert findings == []
