"""The pipeline deletes what it wrote and no longer needs, and nothing else."""

import os
import re
import shutil
import sys

import pytest
from support.project import Project, differing, tree

from pipeline.export import references
from pipeline.findings import BuildError

pytestmark = pytest.mark.slow

FOREIGN = ["levels/2/level.gltf.meta", "textures/sn01.meta", "levels/2/notes.txt", "packs/2/mine.glb"]


def add_foreign(project):
    for path in FOREIGN:
        (project.out / path).parent.mkdir(parents=True, exist_ok=True)
        (project.out / path).write_text("mine")


@pytest.mark.windows
def test_outputs_go_with_their_source_but_only_in_a_plain_build(project):
    project.must_build("level", "pack:2", "probe:2", "stage:sn01", "texture:sn01/sky.jpg", "report")
    add_foreign(project)
    shutil.rmtree(project.raw / "sn01")
    (project.raw / "sn01.pak").unlink()
    assert project.must_build("level").removed == []
    project.must_build()
    assert differing(tree(project.out), project.clean_tree("report")) == sorted(FOREIGN)


def test_nothing_is_pruned_after_a_failure(project):
    project.must_build()
    shutil.rmtree(project.raw / "sn01")
    project.write("sn14/sn14.gmb", b"half")
    project.errors()
    assert (project.out / "levels/2/level.gltf").exists()


def test_what_was_asked_for_stays_while_its_source_does(project):
    project.write("cmodel/Spare.gmb", (project.raw / "cmodel/Item01.gmb").read_bytes())
    project.must_build("model", "pack:15", "probe:15", "texture:fire.ifl")
    project.must_build("pack:15", object="Crag")
    assert project.must_build().removed == []
    (project.raw / "cmodel/Spare.gmb").unlink()
    project.replace("sn14/sn14.des", "Object Crag", "Object Rock")
    removed = [path for path in project.must_build().removed if not path.startswith(".state")]
    assert removed == ["models/spare.bin", "models/spare.gltf", "packs/15/Crag.glb"]


@pytest.mark.windows
def test_clean(project):
    project.command()
    add_foreign(project)
    everything = tree(project.out)
    assert "would remove index.json" in project.command("clean", "--dry-run")
    assert tree(project.out) == everything
    project.command("clean", "level:Winter Terrace")
    assert {path.rpartition("/")[0] for path in differing(tree(project.out), everything)} == {"levels/2"}
    shutil.rmtree(project.raw)
    project.command("clean")
    assert list(tree(project.out)) == sorted(FOREIGN)


@pytest.mark.parametrize("variable", ["build", "cache"])
@pytest.mark.windows
def test_writing_into_the_game_is_refused(project, variable):
    before = tree(project.raw)
    places = [project.raw, project.raw / "sn14/out"]
    if os.name != "nt":  # There, a link needs a privilege.
        (project.root / "link").symlink_to(project.raw)
        places.append(project.root / "link/out")
    for place in places:
        with pytest.raises(BuildError, match="would write into the game"):
            project.build(**{variable: place})
    assert tree(project.raw) == before


@pytest.mark.windows
def test_a_game_inside_an_output_folder_is_refused(tmp_path, sample_files):
    project = Project(tmp_path, sample_files, raw=tmp_path / "build/textures")
    with pytest.raises(BuildError, match="would write into the game"):
        project.build()


def test_clean_takes_exactly_what_is_named(project):
    project.must_build("level:15", "probe:15", "pack:15")
    project.must_build("pack:15", object="Crag")
    before = tree(project.out)
    project.command("clean", "pack:15", "object=crag")
    assert differing(tree(project.out), before) == ["packs/15/Crag.glb"]
    project.command("clean", "level:15")
    assert not (project.out / "levels").exists()
    project.command("nightly")
    project.command("clean")
    assert tree(project.out) == {}


def test_a_pack_of_objects_outlives_a_change_of_mode(project):
    project.must_build("pack:15", object="D_BBox02")
    before = (project.out / "packs/15/D_BBox02.glb").read_bytes()
    project.must_build(mode="team-deathmatch")
    assert (project.out / "packs/15/D_BBox02.glb").read_bytes() == before
    assert "nothing to pack" in project.errors("pack:15", object="Fence")


def test_a_kept_model_follows_its_textures(project):
    project.write("cmodel/Spare.gmb", (project.raw / "sn01/sn01.gmb").read_bytes())
    project.write("loose/sky.jpg", project.unpak("sn01")["sky.jpg"])
    project.must_build("model:spare")
    (project.raw / "loose/sky.jpg").unlink()
    assert project.must_build().removed == ["textures/loose/loose/sky.jpg"]
    assert references.broken(project.out / "models/spare.gltf") == []


def test_a_game_whose_folder_is_not_valid_text(project):
    other = project.raw.rename(project.root / os.fsdecode(b"game\xc1" if sys.platform == "linux" else b"game"))
    project.must_build(raw=other)
    assert project.ran(raw=other) == set()


@pytest.mark.windows
def test_edited_outputs_are_rescued_and_never_lost(project):
    project.must_build()
    for text in ("first", "second"):
        (project.out / "levels/15/level.json").write_text(text)
        assert any("levels/15/level.json was not as the pipeline wrote it" in n for n in project.must_build().notes)
    (project.out / "stages/sn01.gltf").write_text("pruned")
    shutil.rmtree(project.raw / "sn01")
    project.must_build()
    (project.out / "index.json").write_text("cleaned")
    assert ".rescued" in project.command("clean")
    assert tree(project.out) == {}
    assert tree(project.out / ".rescued") == {
        "levels/15/level.json": b"first",
        "2/levels/15/level.json": b"second",
        "stages/sn01.gltf": b"pruned",
        "index.json": b"cleaned",
    }


@pytest.mark.windows
def test_a_user_s_own_files_in_a_fresh_build_directory(project):
    own = {"index.json": b"{}", "packs/15.glb": b"mine", "models": b"a file", "stages/sn14.bin/inside": b"a folder"}
    Project(project.root, own, raw=project.out)
    project.must_build()
    assert (project.out / "packs/15.glb").read_bytes() == b"mine"
    project.must_build("pack:15")
    project.command("clean")
    assert tree(project.out / ".rescued") == own


@pytest.mark.parametrize("folder", ["sn14", "cmodel"])
def test_a_raw_that_is_one_folder_too_deep_is_refused(project, folder):
    project.must_build()
    before = tree(project.out)
    for words in ([], ["model"]):
        with pytest.raises(BuildError, match=f"Did you mean raw={re.escape(str(project.raw))}\\?"):
            project.build(*words, raw=project.raw / folder)
    assert tree(project.out) == before


@pytest.mark.windows
def test_a_drive_without_inodes_is_not_taken_for_the_game(project, monkeypatch):
    stat = os.stat

    def without_inode(*arguments, **options):
        status = stat(*arguments, **options)
        return os.stat_result((status.st_mode, 0, *status[2:]), status.__reduce__()[1][1])

    monkeypatch.setattr(os, "stat", without_inode)
    assert project.build().succeeded
    with pytest.raises(BuildError, match="would write into the game"):
        project.build(build=project.raw / "out")
