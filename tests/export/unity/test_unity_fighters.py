"""Fighters and weapons. A fighter is posed from nothing but its package, and compared with its glTF."""

import json

import numpy as np
import pytest
from support import posing
from support.fighters import mod_with_shared_frames
from support.gltf import Gltf
from support.project import Project
from support.unity import TO_GLTF, package_of
from support.unity_checks import assert_sound

from pipeline.export.unity import curves

pytestmark = pytest.mark.slow


def worst_error(project, package, name, wanted=None):
    """Returns the greatest distance of any vertex or socket from the glTF's, over those states, in millimetres."""
    gltf, root, errors = Gltf(project.out / f"fighters/{name}.gltf"), package.prefab(f"/{name}.prefab"), []
    (body,), clips = root.having("SkinnedMeshRenderer"), json.loads(package.find(f"/{name}/clips.json").data)["clips"]
    corners = np.vstack(body.mesh("SkinnedMeshRenderer").submeshes)[:, [0, 2, 1]].ravel()
    (hips,), socket = body.bones("m_RootBone"), next(one for one in root.walk() if one.name == "d_wpnR")
    for clip in (clip for clip in clips if not wanted or clip["name"] in wanted):
        animation = posing.pose_clip(gltf, clip["pose"])
        skipped, times = animation["extras"]["loop"]["start"] if clip["loops"] else 0, posing.key_times(gltf, animation)
        inside = times[(times >= skipped) & (times < skipped + clip["length"] - 1e-3)]
        for time in inside[:: len(inside) // 5 + 1]:
            root.play(time - skipped, clip["name"])
            matrices, ours = posing.posed(gltf, animation, time), body.skinned_vertices()
            errors += [*(ours[corners] * TO_GLTF - posing.skinned_vertices(gltf, matrices))]
            errors.append(socket.matrix[:3, 3] * TO_GLTF - posing.by_name(gltf, matrices)["d_wpnR"][:3, 3])
            reach = float(body.components["SkinnedMeshRenderer"]["m_AABB"]["m_Extent"]["x"])
            assert np.linalg.norm(ours - hips.matrix[:3, 3], axis=1).max() < reach < 3
    return 1000 * np.linalg.norm(errors, axis=1).max()


def test_the_sample_fighter_has_its_states_and_their_poses(project):
    project.must_build("fighter:p0")
    assert_sound(package := package_of(project, "fighter/p0"))
    states = package.prefab("/p0.prefab").states
    loops = {name for name, clip in states.items() if clip.main["m_AnimationClipSettings"]["m_LoopTime"] == "1"}
    assert loops == {"idle", "run", "walk-forward"}
    assert states.keys() - loops == {"run-whole", "sword-attack-1", "darts-attack-1"}
    assert worst_error(project, package, "p0") < 2
    keys = states["run"].main["m_RotationCurves"][5]["curve"]["m_Curve"]
    assert (keys[0]["value"], float(keys[-1]["time"])) == (keys[-1]["value"], pytest.approx(16 / 30, abs=1e-5))
    (attack,) = (it for it in json.loads(package.find("/clips.json").data)["clips"] if it["name"] == "sword-attack-1")
    assert (attack["title"], attack["attacks"][0]["start"]) == ("橫掃", pytest.approx(7 / 30, abs=1e-5))
    assert json.loads(package.find("/catalogue.json").data)["weapons"][0]["model"] == "w0_0"


def test_rotations_that_are_not_mirrored_are_noticed(project, monkeypatch):
    monkeypatch.setitem(curves._SIGNS, "rotation", np.ones(4))
    project.must_build("fighter:p0")
    assert worst_error(project, package_of(project, "fighter/p0"), "p0", ["run"]) > 100


def test_a_weapon_fits_the_hand_and_has_no_solid_collider(project):
    alone, armed = package_of(project, "model/w0_0"), package_of(project, "fighter/p0", weapon="W0_0")
    assert_sound(armed)
    held = next(one for one in armed.prefab("/p0 w0_0.prefab").walk() if one.name == "d_wpnR")["w0_0"]
    sword = alone.prefab("/w0_0.prefab")
    assert not sword.having("MeshCollider") and not held.having("MeshCollider")
    assert [one.components["BoxCollider"]["m_IsTrigger"] for one in sword.having("BoxCollider")] == ["1"]
    assert held["Sword"].values["Rotation"].tolist() == sword["Sword"].values["Rotation"].tolist()
    assert package_of(project, "model/bbox01").prefab("/bbox01.prefab").having("MeshCollider")


def test_packages_agree_on_the_files_that_they_share(project):
    subjects = (15, 2, "models", "effects", "fighters", "model/bbox01", "effect/boxhit", "fighter/p0")
    seen = {}
    for package in [package_of(project, subject) for subject in subjects]:
        assert_sound(package)
        for path, asset in package.by_path.items():
            assert seen.setdefault(path, asset) == asset, path
    assert {"boxbrk.prefab", "trap01.prefab", "p0.controller"} <= {path.rpartition("/")[2] for path in seen}
    project.command("clean", "unity:fighters")
    assert [path.name for path in project.out.glob("unity/fighters*")] == ["fighters"]


def test_real_fighters_share_their_clips_and_stay_within_two_millimetres(tmp_path, data):
    project, mod = Project(tmp_path, raw=data / "meteor"), mod_with_shared_frames(tmp_path / "mod", data)
    project.must_build("fighter:p0", "fighter:p1", "unity:fighter/p0", "unity:fighter/p1", mod=mod, workers=2)
    packages = {name: package_of(project, f"fighter/{name}") for name in ("p0", "p1")}
    states = {name: package.prefab(f"/{name}.prefab").states for name, package in packages.items()}
    assert sum(clip == states["p1"].get(name) for name, clip in states["p0"].items()) > 400
    assert states["p0"]["darts-stance"] != states["p1"]["darts-stance"]
    wanted = ["idle", "run", "walk-forward", "taunt", "darts-stance", "sword-attack-1", "sword-super-1", "hurt-1"]
    assert max(worst_error(project, package, name, wanted) for name, package in packages.items()) < 2
