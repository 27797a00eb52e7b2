"""What earlier releases stored still opens, whole."""

import io
import os
import shutil
import subprocess
import tarfile

import pytest
from support.project import CHECKOUT, differing, need, tree

from pipeline.games.ballance.sample.game import Map

pytestmark = pytest.mark.slow


def release(tmp_path_factory, commit, state_file):
    """Returns a function that runs that commit's own code in a project."""
    archive = shutil.which("git") and subprocess.run(["git", "archive", commit], cwd=CHECKOUT, capture_output=True)
    need(archive and archive.returncode == 0, "this is not a git checkout with its history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")

    def run(project, *words):
        project.cli(*words, env=os.environ | {"PYTHONPATH": str(folder)})
        assert (project.out / ".state" / state_file).exists()
        assert not (project.out / ".requests.json").exists()

    run.folder = folder
    return run


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    return release(tmp_path_factory, "73856e2", "journal-1")


@pytest.fixture(scope="module")
def second_release(tmp_path_factory):
    return release(tmp_path_factory, "57af772", "inventory-2")


def test_the_second_release_s_build_keeps_its_choices_and_is_then_cleaned(project, second_release):
    shutil.copy(second_release.folder / "config/pipeline.yaml", project.settings)
    project.raw = project.raw.rename(project.root / "游戏")
    commands = [
        (["level", "report"], {}),
        (["level:15", "unity:15", "godot:15"], {"mode": "team-deathmatch"}),
        (["fighter:p0"], {"weapon": "W0_0"}),
        (["pack:2"], {"object": "Crag,Pole", "format": "obj"}),
    ]
    for words, choices in commands:
        second_release(project, *words, "raw=游戏", *map("=".join, choices.items()))
    assert "Using raw=游戏" in project.cli()

    for words, choices in [*commands, ([], {})]:
        project.must_build(*words, build=project.root / "new", **choices)
    assert not differing(tree(project.out), tree(project.root / "new"))
    assert project.json("levels/15/level.json")["mode"] == "team-deathmatch"
    project.cli("clean")
    assert sorted(path.name for path in project.out.iterdir()) == [".state"]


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
    project.must_build(mode="")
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
    assert "Using raw=game" in ballance.cli()
    ballance.must_build(scale=1)
    assert ballance.json("levels/far/level.json")["metres_per_unit"] == 1
