"""What the first release stored still opens, whole."""

import io
import os
import shutil
import subprocess
import tarfile

import pytest
from support.project import CHECKOUT, differing, need, tree

from pipeline.games.ballance.sample.game import Map

pytestmark = pytest.mark.slow
FIRST_RELEASE = "73856e2"


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    """Runs that release's own code in a project."""
    archive = shutil.which("git") and subprocess.run(
        ["git", "archive", FIRST_RELEASE], cwd=CHECKOUT, capture_output=True
    )
    need(archive and archive.returncode == 0, "this is not a git checkout with its history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")

    def run(project, *words):
        project.cli(*words, env=os.environ | {"PYTHONPATH": str(folder)})
        assert (project.out / ".state/journal-1").exists()

    run.folder = folder
    return run


def test_a_build_and_its_settings_are_brought_up_to_date_and_then_cleaned(project, first_release):
    shutil.copy(first_release.folder / "config/pipeline.yaml", project.settings)
    project.write("cmodel/Spare.gmb", (project.raw / "cmodel/Item01.gmb").read_bytes())
    named = ["pack:2", "probe:2", "model:spare", "texture:sn01/fire3.jpg", "texture:sn01/amist.jpg", "report"]
    first_release(project, *named)
    first_release(project, "nightly")
    first_release(project, "pack:15", "object=Crag,Pole")
    first_release(project, "level:15", "mode=team-deathmatch")
    (project.out / "stages/sn01.gltf").write_text("edited")
    assert "will run" in project.cli("why")

    project.must_build("level:2", scale=1)
    assert project.json("levels/15/level.json")["mode"] == "team-deathmatch"
    project.must_build(scale=1)
    wanted = project.clean_tree(*named, scale=1) | project.clean_tree("pack:15", object="Crag,Pole", scale=1)
    assert differing(tree(project.out), wanted) == ["nightly/junit.xml", "nightly/report.html"]

    project.cli("clean")
    assert tree(project.out) == {}
    assert tree(project.out / ".rescued") == {"stages/sn01.gltf": b"edited"}
    assert tree(project.out / ".state").keys() == {"lock", "steps", "inventory-2", "digests-1", "last-build"}


def test_it_can_be_cleaned_at_once(project, first_release):
    first_release(project, "level", "pack")
    project.cli("clean")
    assert sorted(path.name for path in project.out.iterdir()) == [".state"]


def test_its_maps_and_its_raw_are_remembered(ballance, first_release):
    (ballance.root / "Far.NMO").write_bytes(Map().save())
    ballance.raw = ballance.raw.rename(ballance.root / "game")
    (ballance.root / "raw").mkdir()
    first_release(ballance, "level:far", "map=Far.NMO", "raw=game")
    assert "last built with raw=" in ballance.cli(code=3)
    ballance.must_build(scale=1)
    assert ballance.json("levels/far/level.json")["metres_per_unit"] == 1
