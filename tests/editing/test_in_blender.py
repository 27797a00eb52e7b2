"""The extension's editor, in Blender. One run of Blender serves all these tests."""

import shutil

import numpy as np
import pytest
from support import edits, glbs, levels
from support.gltf import validate
from support.project import image, pixels

from pipeline.phrases import chinese_for


@pytest.fixture(scope="module")
def done(tmp_path_factory, blender, edited):
    folder, glb = tmp_path_factory.mktemp("in-blender"), edited.glb
    (folder / "asphalt.bmp").write_bytes(image((10, 200, 30), "BMP"))
    bad = {
        "outside.glb": glbs.changed(glbs.ordinary(), lambda it: it.update(images=[{"uri": "asphalt.bmp"}])),
        "cut.glb": glb.read_bytes()[:99],
        "wrong.glb": glbs.changed(
            glbs.ordinary(), lambda it: it.update(extensionsRequired=["X_y"], extensionsUsed=["X_y"])
        ),
    }
    for name, data in (bad | {"sn31.glb": glbs.ordinary()}).items():
        (folder / name).write_bytes(data)
    results = blender.run(
        "editing.several",
        edit_in_turn={"file": glb, "folder": folder, "house": "Pavilion", "material": "ground.jpg"},
        export_with_blender={"file": glb, "folder": folder / "by-blender"},
        new_map={"folder": folder / "new", "image": folder / "asphalt.bmp"},
        round_trips={"files": [folder / "sn31.glb"], "folder": folder / "foreign"},
        save_blend={"file": glb, "folder": folder},
        panels={"file": glb, "names": ["Pavilion", "D_BBox01", "Waypoint000"]},
        translations={"texts": list(chinese_for("Blender"))},
        open_bad_files={"files": [folder / name for name in bad]},
    )
    return folder, results


def test_one_edit_of_each_kind_changes_only_what_it_should(done, project, built):
    folder, results = done
    assert results["edit_in_turn"]["previews"] > 0
    edits.assert_each_changes_only_its_own(project, folder, 15, levels.snapshot(built.out, 15), "Pavilion", {"Island"})
    (painted,) = (project.out / "textures/sn14.glb").glob("*.tga.png")
    assert (pixels(painted) == (255, 0, 0, 255)).all()
    validate([folder / "hide/sn14/sn14.glb", folder / "new/sn30/sn30.glb"])


def test_blenders_own_exporter_serves_too(done, project, built):
    project.must_build("level:15", mod=done[0] / "by-blender")
    assert levels.changed(levels.snapshot(project.out, 15), levels.snapshot(built.out, 15)) == set()


def test_a_new_map_from_an_empty_scene(done, project):
    folder, results = done
    found = glbs.read((folder / "new/sn30/sn30.glb").read_bytes())
    meshes = {mesh.name: mesh for mesh in found.meshes.objects}
    assert [entry.name for entry in found.described.entries] == ["Floor", "Marble", "Wall", "Words", "D_user01"]
    assert np.ptp(meshes["Floor"].vertices["uv"], axis=0).max() == 8
    wall = meshes["Wall"].vertices
    assert (wall["position"][:, 0].min(), wall["position"][:, 0].max()) == pytest.approx((40, 120))
    assert not wall["colour"][:, 1:3].any() and wall["colour"][wall["normal"][:, 2] > 0.9, 0].min() == 255
    assert results["new_map"] == "游戏无法显示材质 Noise 的节点。请把它烘焙成一张使用 UV 贴图的图像。"
    shutil.copytree(folder / "new", project.raw, dirs_exist_ok=True)
    project.must_build("game:sn30", "level:sn30")
    assert "新地图".encode("gbk") in (project.out / "game/Meteor.res").read_bytes()
    assert (pixels(project.out / "textures/sn30.glb/glb_asphalt.tga.png") == (10, 200, 30, 255)).all()


def test_another_programs_glb_keeps_its_shapes_and_spawns(done):
    def described(glb):
        found = glbs.read(glb)
        corners = {
            it.name: [*it.vertices["position"].min(0), *it.vertices["position"].max(0)] for it in found.meshes.objects
        }
        spawns = {it.name: it.position + it.rotation for it in found.described.entries if it.custom}
        return {name: np.round(numbers, 2).tolist() for name, numbers in (corners | spawns).items()}, found.images

    assert described((done[0] / "foreign/sn31/sn31.glb").read_bytes()) == described(glbs.ordinary())


def test_each_save_writes_the_glb_unless_another_program_has(done):
    steps = done[1]["save_blend"]
    assert steps.pop("files") == ["sn14.glb"]
    assert {title: is_new for title, (is_new, _) in steps.items()} == {
        "first save": True,
        "second save": True,
        "changed by another program": False,
        "confirmed": True,
        "a copy of the folder, in the original": False,
        "a copy of the folder, in the copy": True,
        "not whole": False,
    }
    assert "在打开之后被改动过" in steps["changed by another program"][1]
    assert steps["not whole"][1].startswith("Pavilion 在视图层中被禁用")


def test_a_bad_glb_gives_a_message_and_no_scene(done):
    found = done[1]["open_bad_files"]
    outside, cut, wrong = found["messages"]
    assert "引用了其他文件" in outside and "已损坏" in cut and "已损坏" in wrong
    assert found["new_scenes"] == 0


def test_the_panels_show_what_each_object_has(done):
    house, crate, waypoint = map(set, done[1]["panels"].values())
    assert house & crate & waypoint >= {
        f"Add {it}" for it in ("a prop", "a spawn", "an effect", "a volume", "a waypoint")
    }
    assert house - crate == {"meteor_blend", "meteor_texture", "use_backface_culling"}
    assert crate - house == {"meteor_model", "meteor_effect", "meteor_modes"}
    assert waypoint - crate == {"meteor_waypoint_size", "Link waypoints"}


def test_blenders_own_chinese_hides_none_of_ours(done):
    assert done[1]["translations"] == chinese_for("Blender")
