"""The real games' levels."""

import numpy as np
import pytest
from support.gltf import Gltf
from support.project import Project
from support.unity import Package, package_of
from support.unity_checks import assert_same_triangles, assert_sound


@pytest.mark.parametrize(("game", "count"), [("meteor", 18), ("ballance", 6)])
def test_every_level_is_sound_has_its_triangles_and_shares_its_assets(tmp_path, data, game, count):
    project = Project(tmp_path, raw=data / game)
    project.must_build("level", "unity", workers=2)
    files, seen = sorted(project.out.glob("unity/*.unitypackage")), {}
    assert len(files) == count
    for file in files:
        package, level = Package(file), project.json(f"levels/{file.stem}/level.json")
        assert_sound(package)
        assert (
            assert_same_triangles(package, Gltf(project.out / f"levels/{file.stem}/level.gltf"), level["mode"]) > 1000
        )
        for path, asset in package.by_path.items():
            content = hash((asset.guid, asset.meta_text, asset.data))
            assert seen.setdefault(path.lower(), content) == content, path


@pytest.mark.parametrize(("merge", "most"), [("", 90), (1, 55)])
def test_level_15_has_few_colliders(tmp_path, data, merge, most):
    root = package_of(Project(tmp_path, raw=data / "meteor"), 15, merge=merge).prefab()
    assert 0 < len(root.having("MeshCollider", inactive=True)) <= most


def test_the_three_knives_of_sn02_swing_apart_and_hurt(tmp_path, data):
    package = package_of(Project(tmp_path, raw=data / "meteor"), 3)
    knives = [one for one in package.prefab().walk() if one.name.lower().startswith("d_knife")]
    clips = [package[knife.components["Animation"]["m_Animation"]].main["m_Name"] for knife in knives]
    assert [clip.removesuffix(" loop") for clip in clips] == ["clip1", "clip1 from 30", "clip1 from 60"]
    for knife in knives:
        assert knife.having("MeshCollider") == []
        triggers = knife.having("BoxCollider")
        assert {trigger.name for trigger in triggers} == {"damage 300"}
        at_rest = np.array([trigger.trigger_bounds() for trigger in triggers])
        knife.play(0)
        assert [trigger.trigger_bounds() for trigger in triggers] == pytest.approx(at_rest, abs=0.001)
        knife.play(0.4)
        assert np.abs([trigger.trigger_bounds() for trigger in triggers] - at_rest).max() > 0.1
