"""`doit edit`, and a GLB in place of a stage's other files."""

import os
import shutil

import pytest
from support import glbs, levels, stages
from support.gltf import validate
from support.project import Project, image, tree

from pipeline.findings import BuildError
from pipeline.games.meteor.formats import wp
from pipeline.games.meteor.sample.studio import Paint


def codes(result):
    return [warning.code for warning in result.warnings]


def test_the_glb_builds_the_same_level(edited, built):
    assert "read:stage/sn14" in edited.result.tally.ran and not edited.result.warnings
    ours, original = levels.snapshot(edited.out, 15), levels.snapshot(built.out, 15)
    assert list(ours) == list(original) and len(ours) > 60
    assert levels.changed(ours, original) == set()
    assert tree(edited.out / "textures/sn14") == tree(built.out / "textures/sn14")
    validate([edited.glb])


def test_what_no_output_shows_is_kept_too(tmp_path):
    studio = stages.unlit()
    for name in ("Twin", "Twin", "Nothing", "Twin#2", "Copy.001"):
        studio.add(name, (0, 0, 0), [(stages.square(), Paint("a.jpg", "ENABLE d 1-da", "ODD"))], 作者="孟; 星魂")
    first, _, nothing, *_ = studio.meshes.objects
    first.faces["shader"][0], nothing.faces, studio.meshes.shaders[0].opaque = -1, nothing.faces[:0], 0.25
    studio.dummy("D_user01", (0, 0, 1))
    points = [wp.Point([0, 0, 0], 7, [wp.Link(1, 5, 10, 0)]), wp.Point([10, 0, 0], 9)]
    project = stages.game(tmp_path, studio, {"a.jpg": image("red"), "a.bmp": image("white", "BMP")})
    project.write("Level/sn99.wp", wp.write(points))
    found = glbs.read((project.edit() / "sn99/sn99.glb").read_bytes(), "sn99")
    assert [(it.name, it.custom) for it in found.described.entries] == [
        (it.name, it.custom) for it in studio.entries + studio.dummies
    ]
    assert found.described.mesh_count == 5
    assert [mesh.faces["shader"].tolist() for mesh in found.meshes.objects[:3]] == [[-1, 0], [0, 0], []]
    assert (found.meshes.textures, found.meshes.shaders, found.images) == (["a.jpg"], studio.meshes.shaders, {})
    assert found.waypoints == points


@pytest.mark.windows
def test_the_command_remembers_the_mod_and_never_overwrites(project):
    (project.root / "Older").mkdir()
    said = project.doit("edit:15", "to=MyMod", "mod=Older", "level:15").stdout
    assert "MyMod is now the last of your mods" in said and "Using mod=Older + MyMod." in said
    glb = project.root / "MyMod/sn14/sn14.glb"
    assert project.json(".requests.json")["settings"]["mod"]["value"] == ["../Older", "../MyMod"]
    glb.write_bytes(b"mine")
    assert "sn14/sn14.glb" in project.errors("level:15")
    with pytest.raises(BuildError, match="overwrites nothing"):
        project.edit("sn14", to=project.root / "MyMod")
    project.command("clean")
    assert glb.read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("to", "message"),
    [
        ("", "needs the folder of your mod"),
        ("raw", "in the game's folder"),
        ("raw/Mods/Mine", "in the game's folder"),
        ("install/Mine", "in the game's folder"),
        (".", "Choose a folder of its own"),
        ("build/Mine", "Choose a folder of its own"),
    ],
)
@pytest.mark.windows
def test_a_wrong_folder_is_refused(project, to, message):
    (project.root / "install").mkdir()
    (project.root / "install/METEOR.EXE").touch()
    with pytest.raises(BuildError, match=message):
        project.edit("sn14", to=to and project.root / to)
    assert not list(project.root.rglob("*.glb"))


def test_to_needs_edit_and_edit_needs_meteor(ballance):
    assert "to= goes with" in ballance.command("level", "to=Mine", code=3)
    with pytest.raises(BuildError, match="Ballance cannot be edited"):
        ballance.edit()
    ballance.write("box/box.glb", b"not a stage")
    assert "level:1" in ballance.must_build().asked


def test_a_damaged_model_does_not_stop_it(tmp_path):
    project = stages.one_square(tmp_path, Paint(None))
    project.write("cmodel/bad.gmb", b"bad")
    assert (project.edit() / "sn99/sn99.glb").is_file()
    assert project.json(".requests.json")["settings"]["mod"]["value"] == ["../mod"]


@pytest.mark.windows
def test_a_newer_file_that_the_glb_hides_gets_a_warning(project, edited):
    glb = shutil.copytree(edited.glb.parent, project.root / "mod/sn14") / "sn14.glb"
    os.utime(glb, (2e9, 2e9))
    for _ in range(2):  # The second build may skip planning, and so may the third unless it looks at dates.
        assert not codes(project.must_build("game:sn14", mod=project.root / "mod"))
    os.utime(project.raw / "sn14/sn14.des", (2e9 + 9, 2e9 + 9))
    (warning,) = project.must_build("game:sn14", mod=project.root / "mod").warnings
    assert str(warning).startswith("sn14/sn14.des: It is newer than sn14/sn14.glb, which hides it.")
    shutil.copyfile(project.out / "game/sn14/sn14.des", project.raw / "sn14/sn14.des")
    os.utime(project.raw / "sn14/sn14.des", (2e9 + 9, 2e9 + 9))
    assert not codes(project.must_build("game:sn14"))


@pytest.mark.windows
def test_a_glb_is_a_stage_only_in_its_own_folder_at_the_top(tmp_path):
    files = dict.fromkeys(["Arena/ARENA.GLB", "Assets/tree/tree.glb", "rock.glb", "sn31/other.glb"], glbs.ordinary())
    assert Project(tmp_path, files).must_build().asked == ["level:arena"]


def test_a_damaged_image_is_named_with_its_glb(tmp_path):
    project = Project(tmp_path, {"sn30/sn30.glb": glbs.ordinary().replace(b"IDAT", b"XXXX")})
    assert project.errors().startswith("sn30/sn30.glb/glb_asphalt.tga: ")


def test_a_copy_under_another_name_keeps_its_textures(project, edited):
    project.write(
        "sn30/sn30.glb",
        glbs.changed(edited.glb.read_bytes(), lambda it: glbs.add_node(it, name="D_user09", translation=[0, 1, 8])),
    )
    assert not codes(project.must_build("level:sn30", "game:sn30"))
    assert (project.out / "textures/sn14/fire1.jpg").is_file()
    pak = Project(project.root, raw=project.out / "game").unpak("sn30")
    (fire,) = (data.decode().split() for name, data in pak.items() if name.startswith("fire") and name.endswith(".ifl"))
    assert len(fire) == len(project.unpak("sn14")["fire.ifl"].split()) and set(fire) <= pak.keys()
