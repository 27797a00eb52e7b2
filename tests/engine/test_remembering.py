"""What a command does not say again stays as it was."""

import errno
import json
import os
import shutil

import pytest
from support.project import differing, image, tree

from pipeline.findings import BuildError
from pipeline.games.meteor.formats import gmb
from pipeline.games.meteor.sample import writers

pytestmark = pytest.mark.slow

SHIFTED = writers.write_table([(15, "Winter Terrace", "sn01"), (16, "Lantern Lake", "sn14")])


def said(result):
    return "\n".join(map(str, [*result.notes, *result.unchanged, *result.warnings]))


def level(project, number=15):
    return project.json(f"levels/{number}/level.json")


def remembered(project):
    return (project.out / ".requests.json").read_bytes()


@pytest.fixture
def install(project):
    """A folder with the meshes that the game lacks, as the Unity remake does."""
    (project.root / "install/sn14").mkdir(parents=True)
    (project.raw / "sn14/sn14.gmb").rename(project.root / "install/sn14/sn14.gmb")
    return project.root / "install"


@pytest.mark.windows
def test_a_mod_lasts_in_a_workspace_that_is_moved_and_loses_its_state(project, install, tmp_path_factory):
    project.cli("level:sn14", f"mod={install}")
    assert str(project.root).encode() not in remembered(project)
    before = tree(project.out)
    project.root = shutil.move(project.root, tmp_path_factory.mktemp("other") / "deeper")
    project.out = project.root / "build"
    shutil.rmtree(project.out / ".state")
    assert "Using mod=install." in project.cli("fighter:p0")
    assert project.cli().count("Using") == 1
    assert before.items() <= tree(project.out).items()
    assert not (project.out / ".rescued").exists()


def test_a_remembered_folder_that_is_missing_refuses_the_build(project, install):
    project.command("mod=install")
    before = tree(project.out), remembered(project)
    shutil.rmtree(install)
    output = project.command(code=3)
    assert "install: There is no such folder. It is remembered in" in output
    assert "from an earlier mod=" in output
    assert (tree(project.out), remembered(project)) == before
    assert "Dropped mod=install, as you asked." in project.command("mod=")
    assert not (project.out / "levels/15").exists()


def test_a_setting_lasts_until_it_is_typed_again_or_edited_in_the_file(project):
    def scale(**variables):
        project.result = project.must_build("model:bbox01", **variables)
        return level(project)["metres_per_unit"]

    project.settings.write_text("scale: 3")
    project.must_build("level:15", scale=1)
    assert [scale(), scale(scale=2), scale(), scale(scale=""), scale(), scale(scale=1)] == [1, 2, 2, 3, 3, 1]
    project.settings.write_text("scale: 3\nstrict: no")
    assert scale() == 1
    project.settings.write_text("scale: 4")
    assert scale() == 4
    assert "Dropped scale=1, because" in said(project.result)
    assert "Dropped" not in said(project.must_build("model:bbox01"))


def test_settings_that_change_no_output_do_not_last(project):
    project.must_build(strict=1, cache=project.root / "cache")
    project.repak("sn14", {"sky.jpg": None})
    shutil.rmtree(project.root / "cache")
    assert project.build().succeeded
    assert not (project.root / "cache").exists()


def test_the_settings_file_and_the_table_last(project):
    (project.root / "other.yaml").write_text("scale: 2")
    (project.root / "ids.txt").write_bytes(SHIFTED)
    project.command("level:sn14", "config=other.yaml", "table=ids.txt")
    assert "Using config=other.yaml, table=ids.txt." in project.command()
    assert level(project, 16)["metres_per_unit"] == 2
    (project.root / "other.yaml").unlink()
    assert "from an earlier config=" in project.command(code=3)
    project.command("config=")
    assert level(project, 16)["metres_per_unit"] == 0.05


@pytest.mark.windows
def test_another_raw_drops_the_other_settings_and_the_same_one_does_not(project):
    shutil.copytree(project.raw, project.root / "game")
    project.command("level:2", "raw=game", "scale=1")
    assert "Using raw=game, scale=1." in project.command("level:2")
    assert "scale=1" in project.command("level:2", f"raw={project.root / 'game'}")
    assert "Dropped scale=1, because raw= is now another folder." in project.command("level:2", "raw=raw")
    assert level(project, 2)["metres_per_unit"] == 0.05


@pytest.mark.parametrize("words", [[], ["report"], ["model"]])
def test_choices_stay_until_the_output_is_named_again(project, words):
    project.must_build("level:15", mode="team-deathmatch")
    project.must_build("fighter:p0", weapon="W0_0")
    before = tree(project.out)
    project.must_build(*words)
    assert before.items() <= tree(project.out).items()
    notes = said(project.must_build("level", "fighter:p0"))
    assert "Dropped mode=team-deathmatch for level:15" in notes
    assert "Dropped weapon=W0_0 for fighter:p0" in notes
    assert level(project)["mode"] == "story"


@pytest.mark.parametrize("words", [[], ["report"]])
def test_a_choice_that_is_typed_with_no_task_goes_to_every_output_that_takes_it(project, words):
    outputs = ["level", "pack:15", "fighter:p0", "pack:fighter/p0"]
    project.must_build(*outputs)
    project.must_build(*words, mode="team-deathmatch", weapon="W0_0")
    project.must_build(*words, team="A")
    assert (
        project.clean_tree(*outputs, mode="team-deathmatch", weapon="W0_0", team="A").items()
        <= tree(project.out).items()
    )
    project.must_build(*words, mode="", weapon="", team="")
    assert project.clean_tree(*outputs).items() <= tree(project.out).items()


def test_a_choice_ends_when_the_settings_file_changes_it(project):
    project.settings.write_text("")
    project.must_build("level", mode="team-deathmatch", shadow_strength=0.5)
    project.settings.write_text("levels: {sn14: {mode: free-for-all}}")
    assert "Dropped mode=team-deathmatch for level:15, because" in said(project.must_build("model:bbox01"))
    assert level(project)["mode"] == "free-for-all"
    assert "Kept shadow_strength=0.5, as typed earlier, for level:15." in said(project.must_build())


def test_objects_and_formats_name_other_outputs(project):
    project.must_build("pack:15", mode="team-deathmatch")
    before = tree(project.out)
    for choices in ({"format": "obj"}, {"object": "Crag"}):
        assert "Dropped" not in said(project.must_build("pack:15", **choices))
        with pytest.raises(BuildError, match="goes with"):
            project.build(**choices)
    assert before.items() <= tree(project.out).items()


def test_only_a_build_that_publishes_remembers(project, install):
    project.command("level:15", "mod=install", "mode=team-deathmatch")
    before = remembered(project)
    assert ["15", "Lantern", "Lake", "sn14", "yes"] in [
        row.split()[:5] for row in project.command("levels").splitlines()
    ]
    assert "up to date" in project.command("why", "level:15", "mode=team-deathmatch")
    assert "0 failed" in project.command("nightly")
    for words, code in ((["check"], 0), (["levels"], 0), (["why"], 0), (["nightly"], 1), (["level:99"], 3)):
        project.command(*words, "scale=1", "mode=story", code=code)
    (install / "sn14/sn14.gmb").write_bytes(b"half")
    assert "not remembered" in project.command("level:15", "scale=1", code=1)
    assert remembered(project) == before


@pytest.mark.parametrize("words", [[], ["model:bbox01"]])
def test_a_stage_or_a_name_follows_its_level_and_a_number_stays(project, words):
    project.must_build("level:sn14", "godot:Lantern Lake", mode="team-deathmatch")
    project.must_build("pack:15")
    project.write("FubenBase.txt", SHIFTED)
    result = project.must_build(*words)
    assert "Scenes in your engine still use the old id 15." in said(result)
    assert "pack:15 now holds Winter Terrace" in said(result)
    wanted = project.clean_tree("level:16", "godot:16", mode="team-deathmatch") | project.clean_tree("pack:15")
    assert not differing(tree(project.out), project.clean_tree(*words) | wanted)
    assert not project.must_build(*words).warnings


def test_the_index_leaves_out_an_id_whose_folder_still_holds_another_level(project):
    project.must_build("level:15")
    project.write("FubenBase.txt", SHIFTED)
    project.write("sn01/sn01.gmb", b"half")
    project.errors("model:bbox01")
    assert level(project)["stage"] == "sn14"
    assert [entry["id"] for entry in project.json("index.json")["levels"]] == ["16"]


def test_a_level_that_the_game_no_longer_lists_does_not_become_another(project):
    project.must_build("pack:sn14")
    before = tree(project.out)["packs/15.glb"]
    shutil.rmtree(project.raw / "sn14")
    project.write("FubenBase.txt", writers.write_table([(15, "Winter Terrace", "sn01")]))
    assert "The source of pack:15 is gone." in said(project.must_build("model:bbox01", scale=1))
    assert tree(project.out)["packs/15.glb"] == before
    assert "packs/15.glb" in project.must_build().removed


def test_a_remembered_request_that_fails_says_how_to_drop_it(project):
    project.must_build("fighter:p0", weapon="W0_0")
    project.write("cmodel/Spare.gmb", (project.raw / "cmodel/Item01.gmb").read_bytes())
    project.must_build("model:spare")
    project.write("cmodel/Spare.gmb", b"half")
    for path in project.raw.glob("cmodel/W0_0.*"):
        path.unlink()
    output = project.command(code=1)
    assert "fighter:p0 has weapon=W0_0 from an earlier command" in output
    assert "as in `clean model:spare`" in output
    project.command("fighter:p0")
    project.command("clean", "model:spare")
    project.command()


def test_without_its_state_a_directory_knows_which_bytes_are_its_own(project):
    project.must_build("level:15", "pack:15", mode="team-deathmatch")
    shutil.rmtree(project.out / ".state")
    project.repak("sn14", {"sky.jpg": image((1, 2, 3), "PNG")})
    project.must_build()
    assert not (project.out / "textures/sn14/sky.jpg").exists()
    shutil.rmtree(project.out / ".state")
    project.command("clean")
    assert [path.name for path in project.out.iterdir()] == [".state"]


@pytest.mark.parametrize("change", ["deleted", "damaged", "saved by notepad", "older"])
def test_the_file_itself_may_be_changed(project, change):
    project.must_build("level:15", mode="team-deathmatch", scale=1)
    older, path = remembered(project), project.out / ".requests.json"
    project.replace("sn14/sn14.des", "D_Lookout", "D_Tower")
    project.must_build()
    data = remembered(project)
    notepad = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
    path.write_bytes({"damaged": data[:99], "saved by notepad": notepad}.get(change, older))
    if change == "deleted":
        path.unlink()
    project.must_build()
    assert remembered(project) == data
    assert list(tree(project.out / ".rescued", hidden=True)) == [".requests.json"] * (change == "damaged")


def test_a_damaged_file_with_no_state_beside_it_is_refused(project):
    project.must_build("level:2", scale=1)
    shutil.rmtree(project.out / ".state")
    content = json.loads(remembered(project))
    content["settings"]["scale"]["value"] = "big"
    for text, message in ((json.dumps(content), "scale= is not valid"), ("<<<<<<< HEAD", "This file is damaged")):
        (project.out / ".requests.json").write_text(text)
        assert message in project.command(code=3)


@pytest.mark.windows
def test_a_folder_of_outputs_on_another_disk(project, monkeypatch):
    def replace(source, target, rename=os.replace):
        if ("/packs/" in str(source)) != ("/packs/" in str(target)):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(source, target)

    monkeypatch.setattr(os, "replace", replace)
    project.assert_as_clean("pack:2")
    (project.out / "packs/2.glb").write_text("edited")
    project.assert_as_clean("pack:2", scale=1)
    project.assert_as_clean("pack:2", scale=2)
    assert tree(project.out / ".rescued") == {"packs/2.glb": b"edited"}


def test_every_gltf_changes_when_one_of_its_buffers_does(project):
    project.must_build("level:15", "godot:15", "fighter")
    before = tree(project.out)
    for path in ("sn14/sn14.gmb", "cmodel/BBox01.gmb"):
        meshes = gmb.read((project.raw / path).read_bytes(), path, None)
        meshes.objects[0].vertices = vertices = meshes.objects[0].vertices.copy()
        vertices["colour"][:, :3] //= 2
        project.write(path, gmb.write(meshes))
    project.must_build()
    after = tree(project.out)
    changed = set(differing(before, after))
    assert {"stages/sn14.bin", "models/bbox01.bin"} <= changed
    for path in (path for path in after if path.endswith(".gltf")):
        buffers = json.loads(after[path]).get("buffers", [])
        files = {os.path.normpath(f"{path}/../{buffer['uri']}").replace(os.sep, "/") for buffer in buffers}
        assert path in changed or not files & changed
