"""What is in a built level, on the sample game."""

import numpy as np
import pytest
import trimesh
from support import stages
from support.gltf import Gltf, assert_valid
from support.project import CHECKOUT, differing, tree

from pipeline.export import references
from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.shapes import box, joined


@pytest.fixture(scope="module")
def level(built):
    return Gltf(built.out / "levels/15/level.gltf")


@pytest.fixture(scope="module")
def manifest(built):
    return built.json("levels/15/level.json")


def test_the_sample_is_valid_and_clean(built):
    assert assert_valid(built.out) == 11
    assert built.check() == []
    assert not [fault for path in built.out.rglob("*.gltf") for fault in references.broken(path)]


def test_the_checkout_holds_the_sample_and_its_settings(sample_files):
    shipped = tree(CHECKOUT / "raw")
    assert shipped.keys() == sample_files.keys()
    # JPEG bytes depend on the library that made them.
    assert all(name.endswith(".pak") for name in differing(shipped, sample_files))
    ours, packaged = (CHECKOUT / folder / "pipeline.yaml" for folder in ("config", "pipeline/commands"))
    assert ours.read_text("utf-8") == packaged.read_text("utf-8")


def test_an_object_is_a_node_about_its_pivot(level):
    node = level.node("Pavilion")
    assert node["translation"] == [0, 0, -7.5]
    assert node["extras"] == {"entry": 8, "name": "Pavilion", "role": "static"}
    assert level.attribute("Pavilion", "POSITION")[:, 2].min() == pytest.approx(-4.85, abs=0.01)
    assert len(level.primitives(node)) == 4


def test_repeated_names_are_numbered(level):
    assert level.node("Brazier#2")["extras"]["name"] == "Brazier"
    assert level.node("Brazier#2")["translation"] == [-4.75, 0.2, -2]


def test_roles(level):
    drawn = {node["name"] for node in level.with_role("static")}
    assert not drawn & {"CameraBox", "Fence", "Depths", "Haven"}
    assert [node["name"] for node in level.with_role("loot")] == ["D_wpBBox01", "D_itBBox0201"]
    assert [node["name"] for node in level.with_role("prop")] == ["D_BBox01", "D_BBox02", "D_Item01", "D_Trap01"]
    for role in ("loot", "spawn", "marker"):
        assert level.with_role(role)
        assert not any("mesh" in node or "children" in node for node in level.with_role(role))


def test_props_share_meshes_and_buffers(level):
    first, second = (
        [level.nodes[child] for child in level.node(name)["children"]] for name in ("D_BBox01", "D_BBox02")
    )
    assert [node["mesh"] for node in first] == [node["mesh"] for node in second]
    assert not any("role" in node["extras"] for node in first)
    assert {"../../stages/sn14.bin", "../../models/bbox01.bin"} <= {buffer["uri"] for buffer in level.json["buffers"]}


def test_a_mode_changes_the_level_and_nothing_shared(project):
    project.must_build("level:15")
    assert project.ran("level:15", mode="team-deathmatch") <= {
        *("scene:15", "collision:15", "manifest:15", "drawing:15/ball", "probe:15/ball", "start:sn14/team-deathmatch")
    }
    level = Gltf(project.out / "levels/15/level.gltf")
    assert "D_BBox03" in {node["name"] for node in level.with_role("prop")}
    assert [node["extras"]["team"] for node in level.with_role("spawn")] == ["A", "A", "B", "B"]


def test_manifest(manifest):
    placements = {placement["name"]: placement for placement in manifest["placements"]}
    assert manifest["id"] == "15"
    assert manifest["name"] == "Lantern Lake"
    assert manifest["mode"] == "story"
    assert placements["D_BBox03"]["modes"] == ["team-deathmatch"]
    assert placements["D_itBBox0201"]["container"] == placements["D_BBox02"]["entry"]
    assert placements["D_wpBBox01"]["title"] == "木劍"
    assert placements["D_Item01"]["title"] == "馒头"
    assert manifest["bounds"] == {"min": [-35, -10, -35], "max": [35, 25, 35]}
    assert manifest["waypoints"][2]["links"][0] == {
        "target": 3,
        "kind": "jump",
        "length": pytest.approx(6.265, abs=1e-3),
    }
    volumes = {volume["kind"]: volume for volume in manifest["volumes"]}
    assert volumes["kill"]["bounds"] == {"min": [-32.5, -6, -32.5], "max": [32.5, -2, 32.5]}
    assert volumes["safe"]["modes"] == ["free-for-all", "story"]
    assert volumes["damage"]["damage"] == 20
    assert volumes["damage"]["box"]["max"][0] == pytest.approx(1.4)


def test_the_load_plan_has_each_file_of_the_level_once_with_its_true_size(built, level, manifest):
    plan = manifest["load"]
    assert plan["pools"] == {"bbox01": 2, "item01": 2, "trap01": 1, "w0_0": 1}
    files = [level.file(uri) for step in plan["steps"] for uri in step["files"]]
    assert len(set(files)) == len(files)
    assert {level.file(item["uri"]) for kind in ("buffers", "images") for item in level.json[kind]} <= set(files)
    for step in plan["steps"]:
        assert step["bytes"] == sum(level.file(uri).stat().st_size for uri in step["files"])


def test_collision_holds_what_blocks_drawn_or_not(built):
    names = {node["name"] for node in Gltf(built.out / "levels/15/collision.gltf").nodes}
    assert all(name.endswith("-colonly") for name in names)
    names = {name.removesuffix("-colonly") for name in names}
    assert {"Fence", "Island", "Brazier#2", "D_BBox02", "D_Trap01"} <= names
    assert not names & {"CameraBox", "Sky", "Depths", "D_BBox03", "D_wpBBox01", "D_Item01"}


def test_collision_is_welded_and_cleaned(tmp_path):
    studio, cube = stages.unlit(), box((0, 0, 0), (20, 20, 20))
    studio.add("Twice", (0, 0, 0), [(joined(cube, cube, box((0, 0, 0), (0, 0, 9))), Paint(None))])
    project = stages.game(tmp_path, studio)
    project.must_build()
    gltf = Gltf(project.out / "levels/sn99/collision.gltf")
    (primitive,) = gltf.primitives(gltf.nodes[0])
    vertices, faces = gltf.array(primitive["attributes"]["POSITION"]), gltf.array(primitive["indices"]).reshape(-1, 3)
    mesh = trimesh.Trimesh(vertices, faces, process=False)
    assert len(vertices) == 8
    assert len(faces) == 12
    assert mesh.is_watertight
    assert mesh.volume == pytest.approx(1)


def test_a_model_carries_its_colliders(built):
    trap = Gltf(built.out / "models/trap01.gltf")
    assert [node["extras"]["blocks"] for node in trap.nodes] == [True, False, False]
    reach = trap.node("Reach")
    assert "mesh" not in reach
    assert reach["extras"]["volume"]["damage"] == 20
    assert len(trap.triangles({"mesh": reach["extras"]["collider_mesh"]})) == 12


def test_names_that_godot_would_act_on_are_defused_and_many_primitives_are_split(tmp_path):
    studio = stages.unlit()
    studio.add("cart_wheel01", (0, 0, 0), [(stages.square(), Paint(f"{number}.jpg")) for number in range(300)])
    level = stages.level(stages.game(tmp_path, studio))
    assert level.nodes[0]["name"] == "cart_wheel01#1"
    assert level.nodes[0]["extras"]["name"] == "cart_wheel01"
    assert [len(level.primitives(node)) for node in level.nodes] == [256, 44]


def test_a_stage_with_nothing_in_it_is_valid(tmp_path):
    project = stages.game(tmp_path, stages.unlit())
    project.must_build("level", "pack", "probe", "report")
    assert assert_valid(project.out) == 4


def test_scale_is_baked_in(project):
    project.must_build("level:2", scale=1)
    level = Gltf(project.out / "levels/2/level.gltf")
    assert level.node("Pavilion")["translation"] == [0, 0, -150]
    assert np.ptp(level.triangles(level.node("MirrorBall"))[..., 1]) == pytest.approx(44)


def test_a_pack_is_self_contained_and_an_object_comes_about_its_pivot(project):
    project.must_build("pack:15")
    project.must_build("pack:15", object="pavilion,Lantern,D_BBox01")
    assert assert_valid(project.out / "packs") == 2
    assert b'"uri"' not in (project.out / "packs/15.glb").read_bytes()
    lifted = Gltf(project.out / "packs/15/Pavilion.glb")
    roots = [lifted.nodes[index] for index in lifted.json["scenes"][0]["nodes"]]
    assert [node["name"] for node in roots] == ["Pavilion", "Lantern", "Lantern#2", "D_BBox01"]
    assert "translation" not in roots[0]
    assert roots[1]["translation"] == [-3.1, 3.5, 4.9]
    project.must_build("level:15")
    whole = Gltf(project.out / "levels/15/level.gltf")
    assert lifted.triangles(roots[0]) == pytest.approx(whole.triangles(whole.node("Pavilion")) + np.array([0, 0, 7.5]))
    assert 'Did you mean "Pavilion"?' in project.errors("pack:15", object="Pavillion")


def test_the_same_bytes_wherever_the_game_and_the_build_are(built, project):
    project.must_build("level", "model", workers=2)
    assert not differing(tree(project.out), tree(built.out))
