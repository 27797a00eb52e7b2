"""Effects of our own making: their shapes, their motion, and their place in a level."""

import numpy as np
import pytest
from support import stages
from support.gltf import Gltf, assert_valid
from support.posing import by_name, posed
from support.project import Project

from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.effects import keys, sparks

QUARTER_TURN = (0, 0, 0.5**0.5, 0.5**0.5)


def shape(kind="BOX", name="Shape", own_keys=None, size=(2, 4, 6), **fields):
    own_keys = keys([0, 1]) if own_keys is None else own_keys
    return ef.Element(kind, name, own_keys, size=dict(zip(ef.SIZES[kind], size, strict=True)), **fields)


def converted(tmp_path, *elements):
    project = Project(tmp_path, {"SFX/x.ef": writers.write_ef(list(elements))})
    project.must_build("effect:x", scale=1)
    return Gltf(project.out / "effects/x.gltf")


def matrix_at(gltf, name, time):
    return by_name(gltf, posed(gltf, gltf.animation("x"), time))[name]


@pytest.mark.parametrize(
    ("element", "low", "high"),
    [
        (shape("PLANE", size=(2, 4)), (-1, -2, 0), (1, 2, 0)),
        (shape("BOX", base=True), (-1, 0, -3), (1, 4, 3)),
        (shape("CYLINDER", size=(2, 2, 4, 0, 90)), (0, -2, -2), (2, 2, 0)),
        (shape("SPHERE", size=(3, 0, 90, 0, 90)), (-3, -3, -3), (3, 3, 3)),
        (
            shape("BILLBOARD", own_keys=keys([0, 1], scale=(2, 9, 3), rotation=QUARTER_TURN), size=(2, 4)),
            (-2, -6, 0),
            (2, 6, 0),
        ),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_shapes(tmp_path, element, low, high):
    gltf = converted(tmp_path, element)
    points = gltf.triangles(gltf.node("Shape")).reshape(-1, 3)
    assert [points.min(axis=0), points.max(axis=0)] == pytest.approx(np.array([low, high]), abs=1e-4)


def test_a_shape_is_there_only_from_its_first_key_to_its_last(tmp_path):
    gltf = converted(tmp_path, shape(own_keys=keys([1, 2])), shape(name="Longer", own_keys=keys([0, 3])))
    assert [matrix_at(gltf, "Shape", time)[0, 0] for time in (0, 0.99, 1, 2, 2.01, 3)] == [0, 0, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("anchors", "origin", "its_x"),
    [
        ({"at": "Mover", "turn": "Mover", "relative": True}, (5, 0, -2), (0, 0, -2)),
        ({"at": "Mover", "turn": "Mover"}, (6, 0, 0), (0, 0, -2)),
        ({"at": "Mover", "relative": True}, (6, 0, 0), (1, 0, 0)),
        ({"turn": "Mover", "relative": True}, (0, 0, -2), (0, 0, -2)),
        ({"at": "mover", "turn": "Shape", "relative": True}, (1, 0, 0), (1, 0, 0)),
    ],
)
def test_anchors(tmp_path, anchors, origin, its_x):
    """The anchor is drawn, and ends early. Its followers must not vanish with it."""
    motion = keys([0, 0.5], position=[(0, 0, 0), (5, 0, 0)], rotation=QUARTER_TURN, scale=2)
    gltf = converted(
        tmp_path, shape(own_keys=keys([0, 1], position=(1, 0, 0)), **anchors), shape("BOX", "Mover", motion)
    )
    assert pytest.approx(np.array([origin, its_x]), abs=1e-4) == matrix_at(gltf, "Shape", 0.8)[:3, [3, 0]].T


def test_odd_keys_give_a_valid_file(tmp_path):
    flipping = keys(
        [-0.003, 1, 1, 600],
        rotation=[(0, 0, 0, 1), (0, 0, 0, -1), (0, 0, 0, 0), QUARTER_TURN],
        scale=[[0], [-1], [1], [1]],
    )
    in_a_ring = [shape(name=name, at=other, turn=other) for name, other in ("ab", "ba")]
    gltf = converted(
        tmp_path, shape(own_keys=flipping, size=(0, 0, 0)), shape(name="Two", own_keys=flipping), *in_a_ring
    )
    assert assert_valid(gltf.path.parent) == 1
    assert matrix_at(gltf, "Two", 0.75)[:3, :3] == pytest.approx(-0.75 * np.eye(3), abs=1e-3)


def test_emitters_and_hidden_elements(tmp_path):
    emitters = [
        ef.Element("PARTICLE", name, keys([0, 1]), hidden=name == "Off", particles=sparks("Shape"))
        for name in ("On", "Off")
    ]
    gltf = converted(tmp_path, shape(hidden=True), *emitters)
    emitter = gltf.node("On")["extras"]["emitter"]
    assert (emitter["count"], emitter["source"]["kind"], emitter["target"]) == (24, "box", None)
    assert emitter["directions"] == [[-0.3, 1, -0.3], [0.3, 1, 0.3]]
    assert "emitter" not in gltf.node("Off")["extras"]
    assert "meshes" not in gltf.json


def test_an_unknown_kind_fails_only_that_file(project):
    project.write("SFX/bad.ef", writers.write_ef([ef.Element("TRAPE", "Odd", keys([0]))]))
    project.write("SFX/empty.ef", writers.write_ef([]))
    assert "SFX/bad.ef" in (message := project.errors("effect")) and "TRAPE" in message
    assert {path.stem for path in project.out.glob("effects/*.gltf")} == {"boxbrk", "boxhit", "embers"}


def test_a_level_s_effects_loop_together(built):
    level = Gltf(built.out / "levels/15/level.gltf")
    holders = level.with_role("effect")
    tubes = [child for holder in holders for child in holder["children"] if "mesh" in level.nodes[child]]
    assert len(tubes) == len(holders) == 4
    channels = list(level.channels(level.animation("effect-embers-loop")))
    assert {target["node"] for target, *_ in channels if target["path"] == "scale"} == set(tubes)
    assert {times[-1] for _, _, times, _ in channels} == {2}
    (opacities,) = (values[:, 3] for target, _, _, values in channels if target["path"] == "pointer")
    assert opacities[0] == opacities[2] > opacities[1]


def test_sounds_and_music_are_copied_and_listed(project):
    project.write("Any folder/s1.MP3", b"music")
    project.write("Patch/CRACKLE.wav", b"patched")
    project.must_build("level:15")
    level, folder = project.json("levels/15/level.json"), project.out / "levels/15"
    uris = [level["music_uri"], *{sound["uri"] for sound in level["sounds"]}]
    assert [(folder / uri).read_bytes() for uri in uris] == [b"music", b"patched"]
    assert set(uris) <= {file for step in level["load"]["steps"] for file in step["files"]}
    assert [sound["position"] for sound in level["sounds"]] == [
        p["position"] for p in level["placements"] if "effect" in p
    ]
    (project.raw / "Patch/CRACKLE.wav").unlink()
    project.assert_as_clean("level:15")
    assert (folder / uris[1]).read_bytes() == project.unpak("Waves")["crackle.wav"]


def test_an_effect_inside_a_prop_and_a_missing_one(tmp_path, sample_files):
    stage, lamp = stages.unlit(), stages.unlit()
    stage.dummy("D_Lamp", (10, 0, 0), model="lamp")
    stage.dummy("D_Gone", (0, 0, 0), effect="StonFLL")
    lamp.dummy("d_wick", (0, 0, 5), effect="Embers")
    effect = {path: sample_files[path] for path in ("SFX/Embers.ef", "ETexture.pak", "Waves.pak")}
    project = Project(tmp_path, stage.files("sn99/sn99") | lamp.files("cmodel/lamp") | effect)
    assert [warning.code for warning in project.must_build("level", scale=1).warnings] == ["missing-effect"]
    level = Gltf(project.out / "levels/sn99/level.gltf")
    assert by_name(level, posed(level))["Heat"][:3, 3].tolist() == [10, 5, 0]
    assert [sound["position"] for sound in project.json("levels/sn99/level.json")["sounds"]] == [[10, 5, 0]]
