"""What the prefabs hold."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from support import stages
from support.gltf import Gltf
from support.project import Project, image
from support.unity import TO_GLTF, package_of
from support.unity_checks import assert_same_triangles, assert_sound

from pipeline import limits
from pipeline.export.textures.atlas import MOST_CELLS, evenly_timed
from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.shapes import sheet

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sample(tmp_path_factory, sample_files):
    return package_of(Project(tmp_path_factory.mktemp("unity"), sample_files, Project.SAMPLE_SETTINGS), 15)


def with_settings(project, settings):
    project.settings.write_text(f"levels: {{15: {settings}}}")
    return package_of(project, 15)


def place(game_object):
    return game_object.matrix[:3, 3] * TO_GLTF


def test_it_has_the_triangles_of_the_gltf(sample, built):
    assert assert_same_triangles(sample, Gltf(built.out / "levels/15/level.gltf"), "story") > 1000


def test_a_face_s_normal_is_on_its_clockwise_side(sample):
    mesh = sample.prefab()["Stage/MirrorBall"].mesh()
    a, b, c = mesh.positions[mesh.submeshes[0].T]
    assert (np.einsum("ij,ij->i", np.cross(b - a, c - a), mesh.normals[mesh.submeshes[0][:, 0]]) > -1e-9).all()


def test_what_blocks_is_what_collision_gltf_has(sample, built):
    def extent(triangles):
        return np.round([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))], 3)

    root, collision = sample.prefab(), Gltf(built.out / "levels/15/collision.gltf")
    groups = root["Stage"], root["Common"], root["Modes/story"]
    solid = {one.name: parts for group in groups for one in group.children if (parts := one.having("MeshCollider"))}
    assert solid.keys() == {node["name"].removesuffix("-colonly") for node in collision.nodes}
    for name, parts in solid.items():
        ours = np.vstack([part.triangles("MeshCollider") for part in parts])
        assert extent(ours) == pytest.approx(extent(collision.triangles(collision.node(f"{name}-colonly"))), abs=0.002)
    assert list(root["Stage/Fence"].components) == ["Transform", "MeshCollider"]


def test_each_mode_is_a_group_and_only_the_built_one_is_on(sample, built):
    root, level = sample.prefab(), built.json("levels/15/level.json")
    assert root["Modes"].names == level["modes"]
    assert [group.name for group in root["Modes"].children if group.active] == ["story"]
    for placed in level["placements"]:
        everywhere = placed["modes"] == level["modes"]
        holders = [group for group in (root["Common"], *root["Modes"].children) if placed["name"] in group.names]
        assert [group.name for group in holders] == (["Common"] if everywhere else placed["modes"])
    assert list(root["Modes/team-deathmatch/D_teamA00"].components) == ["Transform"]
    assert place(root["Modes/team-deathmatch/D_teamA00"]) == pytest.approx([-6.25, 0.2, 3.5])
    for number, waypoint in enumerate(level["waypoints"]):
        assert place(root[f"Waypoints/Waypoint {number}"]) == pytest.approx(waypoint["position"])


def test_volumes_are_triggers_that_say_their_kind(sample, built):
    root = sample.prefab()
    volumes = {volume["name"]: volume["bounds"] for volume in built.json("levels/15/level.json")["volumes"]}
    for path, name in (("Common/Depths (kill)", "Depths"), ("Modes/story/Haven (safe)", "Haven")):
        assert root[path].trigger_bounds() == pytest.approx(np.array(list(volumes[name].values())), abs=1e-5)
    assert "Haven (safe)" not in root["Modes/team-deathmatch"].names


@pytest.mark.parametrize("seconds", [0, 0.25, 1.3, 100])
def test_a_pickup_is_a_trigger_that_spins_and_bobs(sample, seconds):
    pickup = sample.prefab(seconds=seconds)["Common/D_Item01"]
    (bun,) = pickup.having("MeshRenderer")
    assert place(bun) == pytest.approx([0, 0.95 + 0.075 - 0.15 * np.sin(5 * seconds), -7.5], abs=0.001)
    assert bun.matrix[:3, 0] * TO_GLTF == pytest.approx([np.cos(2 * seconds), 0, -np.sin(2 * seconds)], abs=0.001)
    assert pickup.trigger_bounds()[:, 1] == pytest.approx([0.7, 1.2])
    assert pickup.having("MeshCollider") == []


def test_a_tilted_pickup_bobs_straight_up(project):
    studio = stages.unlit()
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("D_Item01", (0, 0, 0), model="Item01")
    studio.dummies[0].rotation = [0.5**0.5, 0.5**0.5, 0, 0]
    for path, data in studio.files("sn01/sn01").items():
        project.write(path, data)
    (bun,) = package_of(project, 2).prefab(seconds=0.25)["Common/D_Item01"].having("MeshRenderer")
    assert place(bun) == pytest.approx([0, 0.075 - 0.15 * np.sin(1.25), 0.25], abs=0.001)


def test_hidden_loot_is_whole_but_switched_off(sample):
    loot = sample.prefab()["Common/D_wpBBox01"]
    assert not loot.active
    loot.active = True
    assert [part.name for part in loot.having("MeshRenderer")] == ["Sword"]


def test_a_trap_plays_from_its_frame_and_hurts(project):
    def turn(seconds):
        x, _, z = package.prefab(seconds=seconds)["Common/D_Trap01/Arms"].matrix[:3, 0] * TO_GLTF
        return np.degrees(np.arctan2(-z, x)) % 360

    package = with_settings(project, "{frames: {D_Trap01: 10}}")
    length = float(package.find("/trap01/Clips/clip1.anim").main["m_AnimationClipSettings"]["m_StopTime"])
    expected = [60, 60, 151.5, 330, 96]
    assert [turn(share and share * length) for share in (None, 0, 0.25 + 1 / 240, 0.75, 1.1)] == pytest.approx(
        expected, abs=0.01
    )
    trap = package.prefab()["Common/D_Trap01"]
    assert trap.having("BoxCollider") == [trap["Reach/damage 20"]]
    turned = 2.8 * (np.cos(np.pi / 3) + np.sin(np.pi / 3))
    assert np.ptp(trap["Reach/damage 20"].trigger_bounds(), axis=0) == pytest.approx([turned, 0.8, turned], abs=1e-4)


def test_a_prop_that_hurts_and_marks_no_part_hurts_with_all_of_them(project):
    project.replace(
        "sn14/sn14.pst", "CloseCrates();", 'CloseCrates(); SetSceneItem("D_BBox01", "attribute", "damage", 1);'
    )
    project.replace(
        "sn14/sn14.pst", "CloseCrates();", 'CloseCrates(); SetSceneItem("D_BBox01", "attribute", "damagevalue", 7);'
    )
    root = package_of(project, 15).prefab()
    assert root["Common/D_BBox01"].having("BoxCollider") == [
        root[f"Common/D_BBox01/{part}/damage 7"] for part in ("Body", "Lid")
    ]
    assert root["Modes/story/D_BBox02"].having("BoxCollider") == []


def test_a_model_has_a_prefab_with_all_its_clips_and_the_level_shares_its_assets(sample):
    crate, placed = sample.prefab("/bbox01.prefab"), sample.prefab()["Common/D_BBox01"]
    for one in (crate, placed):
        animation = one.components["Animation"]
        assert [sample[clip].main["m_Name"] for clip in animation["m_Animations"]] == ["clip0", "clip1"]
        assert animation["m_PlayAutomatically"] == "0"
    assert crate["Lid"].mesh() is placed["Lid"].mesh()
    assert crate["Lid"].materials == placed["Lid"].materials
    crate.components["Animation"] = animation | {
        "m_Animation": animation["m_Animations"][1],
        "m_PlayAutomatically": "1",
    }
    crate.play(60)
    assert place(crate["Lid"]) == pytest.approx([1.5, 0.05, 0], abs=1e-4)


def test_hidden_things_still_block_and_removed_ones_are_gone(project):
    root = with_settings(project, "{hide: [Plinth, D_BBox01], remove: [Court, D_Trap01, Depths]}").prefab()
    for hidden in (root["Stage/Plinth"], root["Common/D_BBox01"]):
        assert hidden.having("MeshCollider")
        assert hidden.having("MeshRenderer") == []
    assert {"Court", "D_Trap01", "Depths (kill)"}.isdisjoint(one.name for one in root.walk(inactive=True))


def test_the_level_s_data_is_level_json_without_what_points_into_the_build(sample, built):
    def without_files(value):
        if isinstance(value, dict):
            kept = (
                key for key in value if key not in ("load", "folder", "faces") and not key.endswith(("uri", "uris"))
            )
            return {key: without_files(value[key]) for key in kept}
        return list(map(without_files, value)) if isinstance(value, list) else value

    data = sample.find("/level-15.json").data
    assert json.loads(data) == without_files(built.json("levels/15/level.json"))
    assert b"../" not in data


def test_a_large_mesh_has_long_indices_and_a_flat_one_no_collider(tmp_path):
    studio = stages.unlit()
    field = sheet((0, 0, 0), (900, 0, 0), (0, 900, 0), cuts=190)
    studio.add("Large", (0, 0, 0), [(field, Paint(None)), (field.moved((0, 0, 9)), Paint(None, two_sided=True))])
    studio.add("Line", (0, 0, 0), [(sheet((0, 0, 0), (20, 0, 0), (40, 0, 0)), Paint(None))])
    game = stages.game(tmp_path, studio)
    package = package_of(game, "sn99")
    assert package.find("/Meshes/Large.asset").main["m_IndexFormat"] == "1"
    assert assert_same_triangles(package, stages.level(game), None) == 4 * 190**2 + 2
    assert [one.name for one in package.prefab().having("MeshCollider")] == ["Large"]


def test_a_level_with_nothing_drawn_is_sound(tmp_path):
    studio = stages.unlit()
    studio.add("Unseen", (0, 0, 0), [(stages.square(), Paint(None))], visible="0", blockplayer="no")
    studio.dummy("D_Lost", (0, 0, 0), model="Missing")
    package = package_of(stages.game(tmp_path, studio), "sn99")
    assert_sound(package)
    assert package.prefab()["Stage"].names == []
    assert package.prefab()["Common"].names == ["D_Lost"]


def test_too_many_keys_are_refused_with_a_message(project, monkeypatch):
    monkeypatch.setattr(limits, "UNITY_KEYS", 50)
    assert "keys in its Unity clips is past the limit of 50" in project.errors("unity:15")


def test_a_flip_book_s_frames_are_evenly_timed():
    assert evenly_timed("aabbbb") == [0, 2, 4]
    assert evenly_timed("abab") == [0, 1, 2, 3]
    assert evenly_timed("ab" * MOST_CELLS * 3 + "c")[-2:] == [6 * MOST_CELLS - 12, 6 * MOST_CELLS - 6]


def test_a_flip_book_that_repeats_a_frame_builds_beside_the_gltf(tmp_path):
    textures = {"book.ifl": b"a.jpg 4\nb.jpg 2\n", "a.jpg": image((255, 0, 0)), "b.jpg": image((0, 0, 255))}
    game = stages.one_square(tmp_path, "book.ifl", textures)
    game.must_build("level", "unity")
    package = package_of(game, "sn99")
    (material,) = package.prefab()["Stage/Square"].materials
    assert material.properties["_FlipBook"][:3].tolist() == [2, 2, 3]
    atlas = Image.open(io.BytesIO(package[material.properties["_MainTex"]].data)).resize((2, 2), Image.Resampling.BOX)
    assert np.asarray(atlas).reshape(4, 3)[:3].argmax(axis=1).tolist() == [0, 0, 2]


def test_ballance_has_a_skybox_material_and_a_kill_box(ballance):
    package = package_of(ballance, 1)
    root, skybox = package.prefab(), package.find("/Skybox.mat")
    assert skybox.properties["_Tex"] == root["Sky"].materials[0].properties["_Cubemap"]
    assert root["Common/Pit (kill)"].trigger_bounds()[:, 1].mean() < 0
    assert "Modes" not in root.names


def test_a_prop_that_starts_differently_in_one_mode_is_in_each_mode_s_group(project):
    line = 'if (GameCallBack("mod") == 1) SetSceneItem("D_Trap01", "attribute", "active", 0);'
    project.replace("sn14/sn14.pst", "CloseCrates();", f"CloseCrates(); {line}")
    root = package_of(project, 15).prefab()
    assert "D_Trap01" not in root["Common"].names
    traps = {group.name: group["D_Trap01"].active for group in root["Modes"].children}
    assert traps == {"free-for-all": False, "team-deathmatch": True, "story": True}


def test_a_prop_hurts_only_with_its_parts_and_by_what_the_script_says(project):
    project.replace("sn14/sn14.pst", "CloseCrates();", 'SetSceneItem("D_Trap01", "attribute", "damagevalue", 70);')
    common = package_of(project, 15).prefab()["Common"]
    assert [part.name for part in common.having("BoxCollider") if "damage" in part.name] == ["damage 70"]


def test_a_hidden_prop_stays_hidden_when_it_is_switched_on(project):
    def drawn_parts(settings):
        root = with_settings(project, settings).prefab()
        (loot,) = (one for one in root["Common"].walk(inactive=True) if one.name == "D_wpBBox01")
        return loot.having("MeshRenderer", inactive=True)

    assert drawn_parts("{}")
    assert not drawn_parts("{hide: [D_wpBBox01]}")


def test_a_crate_is_broken_as_the_manual_says(sample):
    root = sample.prefab()
    crate = root["Common/D_BBox01"]
    facts = {fact.name: fact.names for fact in crate["Breaks"].children}
    assert facts == {
        "Health": ["100"],
        "Clip": ["clip1"],
        "HitEffect": ["boxhit"],
        "BreakEffect": ["boxbrk"],
        "Loot": ["Common > D_wpBBox01"],
        "RandomLoot": [],
    }
    assert not root[facts["Loot"][0].replace(" > ", "/")].active
    effect = root[f"Effects/{facts['BreakEffect'][0]}"]
    assert effect.having("ParticleSystemRenderer") and not effect.parent.active
    for clip in (effect.components["Animation"]["m_Animation"], crate.components["Animation"]["m_Animations"][1]):
        assert root.package[clip].main["m_WrapMode"] == "1", "only a clip that stops at its end can be played again"
    crate.play(1, "clip1")
    assert place(crate["Lid"]) - place(crate) == pytest.approx([1.467, 0.05, -0.312], abs=0.01)


def test_a_spawn_has_its_ground_and_a_moving_trigger_a_rigidbody(sample, built):
    root, spawn = sample.prefab(), built.json("levels/15/level.json")["spawns"][1]
    assert place(root[f"Modes/story/{spawn['name']}/Ground"]) == pytest.approx(spawn["ground"], abs=1e-4)
    (trigger,) = root["Common/D_Trap01"].having("BoxCollider")
    assert trigger.components["Rigidbody"]["m_IsKinematic"] == "1"


def test_no_collider_has_an_edge_of_which_unity_warns(tmp_path):
    studio = stages.unlit()
    studio.add("Sea", (0, 0, 0), [(sheet((0, 0, 0), (30_000, 0, 0), (0, 20_000, 0)), Paint(None))])
    triangles = package_of(stages.game(tmp_path, studio), "sn99").prefab()["Stage/Sea"].triangles("MeshCollider")
    edges = triangles - np.roll(triangles, 1, axis=1)
    assert np.linalg.norm(edges, axis=2).max() < 500
    assert np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1).sum() / 4 == pytest.approx(1500 * 1000)


def test_the_sky_does_not_make_the_prefab_open_far_away(ballance):
    sky = package_of(ballance, 1).prefab()["Sky"]
    assert sky.mesh().extent * sky.values["Scale"] == pytest.approx([200] * 3, abs=1)
