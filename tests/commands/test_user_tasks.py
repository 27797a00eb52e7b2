"""Tasks that users add to dodo.py behave as in plain doit."""

import json
from functools import partial

import pytest
from support.project import tree

from pipeline.requests.asking import word_for_file
from pipeline.update import opening

pytestmark = pytest.mark.slow


SHIP = """
import shutil
from doit import get_var

def task_ship():
    return {
        "file_dep": ["build/levels/2/level.gltf"],
        "targets": ["shipped"],
        "actions": [lambda: bool(shutil.copy("build/levels/2/level.gltf", "shipped")), lambda: print("copied")],
        "clean": True,
    }

def task_others():
    version = get_var("ver" + "sion")
    yield {"basename": "tag", "task_dep": ["level:SN14"], "actions": [lambda: print("tag", version, get_var("late"))]}
"""


@pytest.fixture
def doit(project):
    return partial(project.doit, own_tasks=SHIP)


@pytest.mark.windows
def test_a_file_dep_on_an_output_builds_it_first_and_follows_its_changes(project, doit):
    assert "copied" in doit("ship").stdout
    assert not (project.out / "levels/15").exists()
    assert "copied" not in doit("ship").stdout
    project.replace("sn01/sn01.des", "D_Lookout", "D_Tower")
    doit("ship")
    assert b"D_Tower" in (project.root / "shipped").read_bytes()


def test_a_basename_any_spelling_and_variables(project, doit):
    assert "tag 3 4" in doit("tag", "version=3", "late=4").stdout
    assert (project.out / "levels/15/level.json").exists()
    assert "tag" in doit("list", "version=3").stdout
    for command in ("tag", "list"):
        assert 'no variable "verison"' in doit(command, "verison=3", code=3).stderr


def test_an_output_that_a_user_s_task_needs_keeps_its_choices(project, doit):
    doit("level:15", "mode=team-deathmatch")
    doit("tag")
    assert project.json("levels/15/level.json")["mode"] == "team-deathmatch"
    doit("tag", "level:15")
    assert project.json("levels/15/level.json")["mode"] == "story"


def test_our_failure_stops_the_user_s_task(project, doit):
    project.repak("sn01", {"sky.jpg": None})
    assert "copied" not in doit("ship", "strict=1", code=1).stdout


def test_always_and_a_reporter(doit):
    doit("ship")
    again = doit("-a", "ship").stdout
    assert "copied" in again
    assert ".  scene:2" in again
    tasks = json.loads(doit("-r", "json", "ship").stdout)["tasks"]
    assert {task["name"]: task["result"] for task in tasks} == {"level:2": "success", "ship": "up-to-date"}


def test_info_forget_and_clean(project, doit):
    doit("ship")
    assert "up-to-date" in doit("info", "ship").stdout
    doit("forget", "ship")
    assert "copied" in doit("ship").stdout
    doit("clean", "ship")
    assert not (project.root / "shipped").exists()
    assert (project.out / "levels/2/level.gltf").exists()
    doit("ship")
    doit("clean", "-a")
    assert not (project.root / "shipped").exists()
    assert tree(project.out) == {}


@pytest.mark.parametrize(
    ("path", "word"),
    [
        ("levels/15/level.bin", "level:15"),
        ("levels/15/probes/centre/px.png", "probe:15"),
        ("packs/2.glb", "pack:2"),
        ("models/w0_0.gltf", "model:w0_0"),
        ("textures/sn01/roof.bmp.png", "texture:sn01/roof.bmp"),
        ("index.json", "index"),
        ("levels/150/level.gltf", None),
    ],
)
@pytest.mark.windows
def test_the_task_that_writes_a_file(project, path, word):
    with opening.opened(project.config()) as inputs:
        assert word_for_file(inputs, path) == word


PICK = """
def task_pick():
    option = {"name": "mode", "long": "mode", "default": ""}
    return {"actions": [lambda mode: print("got", mode)], "params": [option]}
"""


def test_a_task_s_own_option_may_have_the_name_of_a_setting(project):
    assert "got quick" in project.doit("pick", "--mode", "quick", own_tasks=PICK).stdout
