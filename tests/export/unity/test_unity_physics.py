"""Ballance's bodies and joints in a package."""

import json

import numpy as np
import pytest
from support.project import Project
from support.unity import Package, numbers, package_of
from support.unity_checks import assert_sound

from pipeline.games.ballance import groups
from pipeline.games.ballance.sample.game import Map

JOINTS = {"HingeJoint": {"hinge"}, "ConfigurableJoint": {"ball", "slider"}, "SpringJoint": {"spring"}}


def test_a_level_has_bodies_materials_layers_and_sectors(ballance):
    level = Map()
    level.place("Stopper", (0, -9, 0), level.stand_in, groups.STOPPERS)
    ballance.write("3D Entities/Level/Level_01.NMO", level.save())
    package = package_of(ballance, 1)
    root, ball = package.prefab(), package.prefab("/ball_wood.prefab")["Ball_Wood"]
    assert [root["Sectors/1"].names, len(root["Sectors/2"].names)] == [["P_Box_01", "P_Box_02"], 3]
    crate, board = root["Sectors/1/P_Box_01/P_Box_Body"], root["Sectors/2/P_Modul_19_01/P_Modul_19_Board"]
    assert (crate.components["Rigidbody"]["m_Mass"], crate.components["MeshCollider"]["m_Convex"]) == ("0.5", "1")
    assert list(numbers(crate.components["ConstantForce"]["m_Force"])) == [0, -10, 0]
    material = package[root["Stage/A01_Floor"].components["MeshCollider"]["m_Material"]].main
    assert [material[key] for key in ("dynamicFriction", "bounciness", "frictionCombine")] == ["0.75", "0.25", "2"]
    layers = [one.fields["m_Layer"] for one in (crate, root["Stage/A01_Floor"], board, root["Stage/Stopper"], ball)]
    assert layers == ["0", "26", "26", "27", "27"]
    assert ball.components["SphereCollider"]["m_Radius"] == "0.5"
    checkpoint = root["Common/PC_TwoFlames_01"]
    assert checkpoint["checkpoint trigger"].components["SphereCollider"]["m_IsTrigger"] == "1"
    assert [checkpoint[name].active for name in ("next_flame", "reached_flames")] == [True, False]
    assert len(list(checkpoint.having("ParticleSystemRenderer", inactive=True))) == 3
    assert package.find("/rumble.wav").data.startswith(b"RIFF")


def test_the_real_joints_hold_their_bodies_where_the_game_does(tmp_path, data):
    (game := Project(tmp_path, raw=data / "ballance")).must_build("unity:models")
    assert_sound(package := Package(game.out / "unity/models.unitypackage"))
    for name, model in json.loads((data / "ballance-play.json").read_bytes())["models"].items():
        root = package.prefab(f"/{name.lower()}.prefab")
        by_id = {c["component"]["fileID"]: one for one in root.walk(inactive=True) for c in one.fields["m_Component"]}
        for body in (body for body in model.get("bodies", []) if not body["fixed"]):
            parts = [one for one in root[body["part"]].walk() if "Rigidbody" in one.components]
            assert sum(float(one.components["Rigidbody"]["m_Mass"]) for one in parts) == pytest.approx(body["mass"])
            if parts[1:]:
                assert parts[1].values["Position"] == pytest.approx(np.multiply(body["mass_centre"], 0.25), abs=1e-3)
        for wanted in model.get("joints", []):
            own = root[wanted["a"]]
            (joint,) = (
                fields
                for kind, fields in own.components.items()
                if wanted["kind"] in JOINTS.get(kind.split()[0], ())
                and by_id[fields["m_ConnectedBody"]["fileID"]].name.startswith(
                    wanted["b"].replace("world", f"{own.name} ")
                )
            )
            other = by_id[joint["m_ConnectedBody"]["fileID"]]
            ends = [
                one.matrix @ [*numbers(joint[key]), 1] for one, key in ((own, "m_Anchor"), (other, "m_ConnectedAnchor"))
            ]
            places = [np.multiply(wanted.get(key, wanted.get("anchor")), 0.25) for key in ("anchor_a", "anchor_b")]
            if "axis" in wanted:
                axis = own.matrix[:3, :3] @ numbers(joint["m_Axis"])
                assert axis == pytest.approx(wanted["axis"], abs=1e-3)
                places[1] = places[1] + axis * (float(joint["m_LinearLimit"]["limit"]) if wanted["limits"] else 0)
            assert np.array(ends)[:, :3] == pytest.approx(np.array(places), abs=0.01)
