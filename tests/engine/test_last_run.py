"""A command that is repeated does not plan again, unless anything at all has changed."""

import os
import shutil
import time

import pytest
from support.project import Project, image

from pipeline.io.sources import Reader

RED = image((255, 0, 0))


def repeated(project, *words, **variables):
    """Whether it was over without planning."""
    return not project.must_build(*words, **variables).tally.visited


@pytest.fixture
def settled(project):
    project.write("sn14/extra.txt", "")
    time.sleep(0.05)  # Only then do stamps stand in for content.
    project.must_build()
    assert repeated(project)
    return project


def _keep_size_and_date(project):
    before = (project.raw / "sn14/sn14.des").stat()
    project.replace("sn14/sn14.des", "D_Lookout", "D_Outlook")
    os.utime(project.raw / "sn14/sn14.des", ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "edit": _keep_size_and_date,
    "pak": lambda project: project.repak("sn14", {"sky.jpg": RED}),
    "include": lambda project: project.write("PScriptLib/Crates.pst", ""),
    "new file": lambda project: project.write("TexturePatch/sky.jpg", RED),
    "lost file": lambda project: (project.raw / "Level/sn14.wp").unlink(),
    "settings": lambda project: project.settings.write_text("scale: 2"),
    "lost output": lambda project: (project.out / "models/bbox01.bin").unlink(),
    "damaged output": lambda project: (project.out / "index.json").write_text("{}"),
    "lost store": lambda project: shutil.rmtree(project.out / ".state/store"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_is_seen(settled, change):
    CHANGES[change](settled)
    assert settled.ran()
    settled.assert_as_clean()


def test_another_command_in_between_is_seen(settled):
    settled.must_build("level:15", mode="free-for-all")
    assert not repeated(settled)
    assert settled.json("levels/15/level.json")["mode"] == "free-for-all"


def test_it_says_what_a_planned_run_would(project):
    project.repak("sn14", {"sky.jpg": None})
    project.must_build("pack:15")
    for words in ((), ("pack:15",)):
        project.must_build(*words)
        (project.out / ".state/last-build").unlink()
        planned, again = project.must_build(*words), project.must_build(*words)
        assert planned.tally.visited and planned.warnings and not again.tally.visited
        assert (again.warnings, again.notes, again.tally.fresh) == (
            planned.warnings,
            planned.notes,
            planned.tally.fresh,
        )
    assert not project.build(strict=1).succeeded


@pytest.mark.windows
def test_a_file_that_could_not_be_read_is_tried_again(tmp_path, sample_files, monkeypatch):
    """Only its DES says that `arena` is a stage."""
    arena = {f"maps/arena.{suffix}": sample_files[f"sn14/sn14.{suffix}"] for suffix in ("des", "gmb")}
    project = Project(tmp_path, sample_files | arena)

    def in_use(path, *arguments, **keywords):
        if path.endswith("arena.des"):
            raise PermissionError(13, "It is in use")
        return open(path, *arguments, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(f"{Reader.__module__}.open", in_use, raising=False)
        assert "scene:arena" not in project.ran()
    assert "scene:arena" in project.ran()


def test_a_check_is_repeated_and_outlives_a_build(settled, monkeypatch):
    settled.replace("sn14/sn14.des", 'BBox01"', 'BBox99"')
    findings = settled.check()
    assert [finding["code"] for finding in findings] == ["missing-model"]
    settled.must_build()
    monkeypatch.setattr("pipeline.engine.worker.Worker.perform", None)
    assert settled.check() == findings
    monkeypatch.setattr("pipeline.commands.check.Runner", None)
    assert settled.check() == findings


def test_a_copy_that_a_kill_left_in_the_store_does_not_hide_a_lost_output(settled, monkeypatch):
    settled.command("forget")
    with monkeypatch.context() as patch:
        patch.setattr("pipeline.engine.build.is_half_published", lambda folder: True)  # So the store is not emptied.
        settled.must_build()
    (settled.out / "levels/15/level.gltf").unlink()
    settled.must_build()
    assert (settled.out / "levels/15/level.gltf").exists()
