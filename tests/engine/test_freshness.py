"""A build is never stale, and does the least."""

import os
import shutil
import time

import pytest
from support.project import differing, image, tree

from pipeline.commands import progress
from pipeline.engine import converter, stamps
from pipeline.engine.worker import Worker
from pipeline.io.files import Files

pytestmark = pytest.mark.slow

PROBE = {"drawing:15/ball", "probe:15/ball"}


def wait_for_the_clock():
    """Wait until stamps are believed, so that a test meets that path and not the hashing of young files."""
    time.sleep(0.06)


@pytest.fixture
def project(project):
    project.must_build()
    wait_for_the_clock()
    assert project.ran() == set()
    return project


def test_touching_every_file_runs_nothing(project):
    for path in (*project.raw.rglob("*"), *project.out.rglob("*")):
        os.utime(path)
    assert project.ran() == set()


@pytest.mark.windows
def test_a_no_op_reads_no_source(project, monkeypatch):
    monkeypatch.setattr("pipeline.io.sources.Reader.read", lambda _, source: pytest.fail(f"read {source.label}"))
    assert project.ran() == set()


def test_repainting_a_texture_in_a_pak(project):
    project.repak("sn01", {"shadow.jpg": image((90, 90, 90))})
    assert project.ran() == {"texture:sn01/shadow.jpg", "texture:sn01/shadow.jpg.shadow", "manifest:2"}


def test_repainting_a_frame_redoes_what_holds_its_pixels(project):
    project.must_build("pack:15")
    project.repak("sn14", {"fire0.jpg": image((90, 9, 9), size=(200, 100))})
    holders = {"texture:sn14/fire.ifl.additive-s.atlas", "probe:15/ball", "pack:15", "manifest:15"}
    assert project.ran() == {"texture:sn14/fire0.jpg", *holders}


def test_a_gltf_is_written_again_only_when_a_uri_changes(project):
    project.repak("sn01", {"sky.jpg": image((9, 9, 90), "PNG")})
    result = project.must_build()
    assert set(result.tally.ran) == {"texture:sn01/sky.jpg", "stage:sn01", "scene:2", "manifest:2"}
    assert result.removed == ["textures/sn01/sky.jpg"]


def test_another_level_s_row(project):
    project.replace("FubenBase.txt", "Winter Terrace", "Snow")
    assert project.ran("level:15") == {"index"}
    assert project.ran() == {"manifest:2"}


@pytest.mark.windows
def test_an_output_that_comes_out_the_same_stops_there_and_keeps_its_mtime(project):
    def times():
        return {path: (project.out / path).stat().st_mtime_ns for path in tree(project.out)}

    before = times()
    project.replace("sn14/sn14.des", "# Written by", "# Edited")
    assert project.ran() == {"read:stage/sn14"}
    (project.out / "stages/sn01.gltf").unlink()
    assert project.ran() == {"stage:sn01"}
    assert differing(times(), before) == ["stages/sn01.gltf"]


def test_a_probe_is_baked_again_only_when_what_it_draws_changes(project):
    project.replace("sn14/sn14.des", "D_Lookout", "D_Tower")
    assert project.ran() & PROBE == {"drawing:15/ball"}
    project.repak("sn14", {"fire3.jpg": image((1, 2, 3))})
    assert not project.ran() & PROBE
    project.repak("ctexture", {"crate.jpg": image((1, 2, 3))})
    assert project.ran() & PROBE == {"probe:15/ball"}
    project.replace("sn14/sn14.des", "Position: -128.000", "Position: -28.000")
    assert project.ran() >= PROBE


def test_one_level_builds_nothing_of_another(tmp_path, project):
    project.must_build("level:2", build=tmp_path / "alone")
    assert not [path for path in tree(tmp_path / "alone") if "sn14" in path or "/15/" in path]


@pytest.mark.parametrize("has_change_time", [True, False], ids=["ntfs or posix", "fat"])
@pytest.mark.windows
def test_an_edit_that_keeps_size_and_mtime(project, monkeypatch, has_change_time):
    if not has_change_time:
        monkeypatch.setattr(stamps, "change_time", lambda path, status: 0)
    project.must_build()
    path = project.raw / "sn14/sn14.des"
    before = path.stat()
    project.replace("sn14/sn14.des", "D_Lookout", "D_Outlook")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    wait_for_the_clock()
    assert "read:stage/sn14" in project.ran()


@pytest.mark.windows
def test_a_restored_older_file(project, tmp_path):
    older = shutil.copy2(project.raw / "sn14.pak", tmp_path)
    project.repak("sn14", {"amist.bmp": image(9, "BMP", mode="L"), "fire.ifl": b"fire1.jpg\nfire0.jpg"})
    project.assert_as_clean()
    shutil.copy2(older, project.raw)
    project.assert_as_clean()


def test_files_that_appear_shadow_and_vanish(project):
    for path, data in (("sn14/sky.jpg", image((1, 2, 3))), ("TexturePatch/fire2.jpg", image((4, 5, 6)))):
        project.write(path, data)
        project.assert_as_clean()
    model = (project.raw / "cmodel/Item01.gmb").rename(project.root / "away")
    project.assert_as_clean()
    model.rename(project.raw / "cmodel/Item01.gmb")
    project.assert_as_clean()


def test_a_new_converter_runs_everything(project, monkeypatch):
    monkeypatch.setattr(converter, "version", lambda: "another")
    assert project.must_build().tally.fresh == 0


def test_the_converter_s_version_follows_its_code(tmp_path, monkeypatch):
    monkeypatch.setattr(converter, "_PACKAGE", str(tmp_path))
    versions = set()
    for text in ("one", "two"):
        (tmp_path / "writer.py").write_text(text)
        versions.add(converter.version.__wrapped__())
    assert len(versions) == 2


@pytest.mark.parametrize("moment", ["before", "after"])
def test_an_edit_during_a_build_and_then_its_undoing(project, monkeypatch, moment):
    project.replace("sn01/sn01.des", "D_Lookout", "D_First")
    wait_for_the_clock()
    perform = Worker._perform

    def racing(worker, work, cache):
        racy = "raw:sn01/sn01.des" in work.sources
        if racy and moment == "before":
            project.replace("sn01/sn01.des", "D_First", "D_Other")
        outcome = perform(worker, work, cache)
        if racy and moment == "after":
            project.replace("sn01/sn01.des", "D_First", "D_Other")
        return outcome

    with monkeypatch.context() as patch:
        patch.setattr(Worker, "_perform", racing)
        project.must_build()
    if moment == "before":
        project.replace("sn01/sn01.des", "D_Other", "D_First")
    project.assert_as_clean()


@pytest.mark.windows
def test_every_damaged_output_and_record_heals(project):
    wanted = tree(project.out)
    for damage in (lambda data: data[:-1], lambda data: data[:40] + b"?" + data[41:]):
        for path in (path for path in project.out.rglob("*") if path.is_file()):
            path.write_bytes(damage(path.read_bytes()))
        project.must_build()
        assert not differing(tree(project.out), wanted)
    shutil.rmtree(project.out / ".state")
    (project.out / ".state").write_text("a file")
    project.must_build()
    assert not differing(tree(project.out), wanted)


def test_a_level_refreshes_its_probes_and_packs_even_without_its_state(project):
    project.must_build("probe:2", "pack:2")
    project.must_build("pack:2", object="Pavilion,Pole")
    shutil.rmtree(project.out / ".state")
    project.repak("sn01", {"wood.jpg": image((1, 200, 3))})
    project.must_build("level:2")
    wanted = project.clean_tree("probe:2", "pack:2") | project.clean_tree("pack:2", object="Pavilion,Pole")
    assert {path: tree(project.out)[path] for path in wanted} == wanted


def test_warnings_are_remembered(project, tmp_path):
    (project.raw / "cmodel/BBox01.pos").unlink()
    project.repak("sn14", {"sky.jpg": None})
    for options in ({"cache": tmp_path / "cache"}, {}, {"cache": tmp_path / "cache", "build": tmp_path / "other"}):
        result = project.build(strict=1, **options)
        assert [warning.code for warning in result.warnings] == ["missing-pos", "missing-texture"]
        assert not result.succeeded


@pytest.mark.windows
def test_why_names_each_task_and_its_cause(project):
    assert "Everything is up to date" in project.command("why", "level:15", "raw=raw")
    project.repak("sn14", {"sky.jpg": image((1, 2, 3))})
    (project.out / "models/bbox01.bin").write_bytes(b"")
    before = tree(project.out)
    lines = project.command("why", "level:15").splitlines()
    assert "will run  texture:sn14/sky.jpg: sn14.pak/sky.jpg changed" in lines
    assert "will run  model:bbox01: models/bbox01.bin is not what was written" in lines
    assert tree(project.out) == before
    assert project.ran("level:15", reporter=progress.Silent()) <= {line[10:].partition(": ")[0] for line in lines}
    assert "scene:15: its level changed" in project.command("why", "level:15", "shadow_strength=0.1")


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody replace an open file")
def test_a_pak_that_is_replaced_while_it_is_open(project, monkeypatch):
    listing, old = Files._list, (project.raw / "sn14.pak").read_bytes()
    project.repak("sn14", {"ground.jpg": image((1, 2, 3))})
    new = (project.raw / "sn14.pak").rename(project.root / "new.pak")
    project.write("sn14.pak", old)

    def racing(files, name, pak):
        entries = listing(files, name, pak)
        if pak.path == "sn14.pak":
            os.replace(new, project.raw / "sn14.pak")
        wait_for_the_clock()
        return entries

    with monkeypatch.context() as patch:
        patch.setattr(Files, "_list", racing)
        project.must_build()
    project.assert_as_clean()


def test_workers_refuse_to_record_new_code_as_the_old(project, monkeypatch):
    monkeypatch.setattr(converter, "version", lambda: "as it was when watch began")
    assert "has changed since this command began" in project.errors("model:item01", workers=1)


@pytest.mark.windows
def test_things_of_the_wrong_kind_in_the_state_heal(project):
    shutil.rmtree(project.out / ".state")
    for name in ("steps", "inventory-2", "publishing"):
        (project.out / ".state" / name).mkdir(parents=True)
    (project.out / ".state/store").write_text("")
    project.assert_as_clean()
