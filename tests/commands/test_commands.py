"""The command line."""

import configparser
import json
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.project import CHECKOUT, tree

from pipeline.commands.main import COMMANDS
from pipeline.games.meteor.sample import writers


def test_doit_and_the_script_have_the_same_commands():
    parser = configparser.ConfigParser()
    parser.read(CHECKOUT / "doit.cfg")
    assert dict(parser["COMMAND"]) == COMMANDS


@pytest.mark.windows
def test_plain_doit_builds_and_then_runs_nothing(project):
    assert ".  scene:15" in project.doit().stdout
    assert project.doit().stdout.startswith("Tasks: 0 ran")
    assert not list(project.root.glob(".doit*"))


def test_a_no_op_imports_nothing_heavy(project):
    project.cli()
    imported = {
        line.rpartition("| ")[2].strip()
        for line in project.cli(env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).splitlines()
    }
    assert "yaml" in imported
    assert not imported & {"numpy", "PIL", "chardet", "tqdm", "watchfiles"}


@pytest.mark.parametrize("name", ["15", "015", "SN14", "lantern lake", "灯笼湖"])
@pytest.mark.windows
def test_a_level_by_id_stage_or_name(project, name):
    assert "Level 15 is Lantern Lake (sn14, story)." in project.must_build(f"level:{name}").notes
    assert [path.name for path in (project.out / "levels").iterdir()] == ["15"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["level:sn41"], 'Did you mean "sn14"'),
        (["levle:15"], 'Did you mean "level"'),
        (["model:bbox1"], 'Did you mean "bbox01"'),
        (["texture:nothing*"], 'no texture "nothing*"'),
        (["mdoe=story"], 'Did you mean "mode"'),
        (["mode=stroy"], 'Did you mean "story"'),
        (["level:2", "mode=story"], "does not offer story. It has free-for-all"),
        (["scale=big"], "scale=big is not valid: expected a number."),
        (["scale=nan"], "scale=nan is not valid"),
        (["raw=nowhere"], "nowhere: There is no such folder"),
        (["raw=config"], "There is no game in this folder"),
        (["config=none.yaml"], "none.yaml: Cannot read"),
        (["level:15", "-n", "2"], "Options go before tasks"),
        (["level", "15"], 'Did you mean "level:15"'),
        (["unity", "15"], 'Did you mean "unity:15"'),
        (["level:15", "raw＝D:/game"], "Chinese equals sign"),
        (["raw=config/pipeline.yaml"], "This is a file"),
        (["mod=raw", "mod=config"], "mod= can be typed only once"),
        (["level=15"], "level:15"),
        (["level:15", "view"], "`view` is a command"),
        (["clean", "--bogus"], "option --bogus not recognized. See"),
        (["check", "json=config/pipeline.yaml"], "would overwrite the settings"),
        (["encoding=punycode"], 'no encoding "punycode"'),
        (["encoding=ansi"], 'no encoding "ansi"'),
        (["object=Crag"], "object= goes with"),
        (["ignore", "level:15"], "does not use"),
    ],
)
@pytest.mark.slow
@pytest.mark.windows
def test_mistakes_are_refused_with_the_way_out(project, words, message):
    assert message in project.command(*words, code=3)
    assert tree(project.out) == {}


def test_a_mode_that_some_levels_lack(project):
    assert "do not offer story, built in their default mode: 2." in "".join(project.must_build(mode="story").notes)
    assert project.json("levels/2/level.json")["mode"] == "free-for-all"


def test_levels_without_files(project):
    project.write("FubenBase.txt", writers.write_table([(15, "湖", "sn14"), (24, "Gone", "sn23")]))
    rows = [line.split() for line in project.command("levels").splitlines()]
    assert [row[:4] for row in rows[1:-1]] == [
        ["15", "湖", "sn14", "yes"],
        ["24", "Gone", "sn23", "no"],
        ["sn01", "雪台", "sn01", "yes"],
    ]
    assert not project.out.exists()
    project.settings.write_text("")
    assert "Levels without files, left out: 24." in project.command()
    assert "needs sn23.des" in project.command("level:24", code=3)


@pytest.mark.parametrize(("command", "code"), [("run", 3), ("check", 1), ("nightly", 3)])
def test_no_level_is_no_success(project, command, code):
    for stage in ("sn14", "sn01"):
        (project.raw / stage / f"{stage}.gmb").unlink()
    output = project.command(command, code=code)
    assert "There is no level to build. Looked for a stage's NAME.des" in output
    assert "Found 4 models, and 2 levels whose files" in output


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file name")
def test_a_file_s_name_cannot_drive_the_terminal_or_spoil_the_junit_file(project):
    project.write("cmodel/a\x1b[2J\uffff.gmb", b"junk")
    for words, code in ((["list", "--all"], 0), (["-r", "console", "model"], 1), (["nightly"], 1)):
        assert "\x1b" not in project.cli(*words, code=code)
    assert ElementTree.parse(project.out / "nightly/junit.xml").find(".//failure") is not None
    assert "At offset 0" in project.errors("model:a%1B[2j\uffff")


@pytest.mark.slow
@pytest.mark.windows
def test_a_build_says_which_file_to_open(project):
    notes = project.must_build("godot:2", "blender", "pack:2", format="obj").notes
    places = [Path(note.partition(" is in ")[2][:-1]) for note in notes if " is in " in note]
    assert [place.suffix for place in places if place.is_file()] == [".tscn", ".zip", ".obj"]


@pytest.mark.slow
@pytest.mark.windows
def test_outside_a_workspace(project):
    project.root = project.raw
    assert "Go to your workspace" in project.cli("levels", code=3)
    assert project.cli("--version").startswith("meteor-pipeline 0.")


@pytest.mark.windows
def test_ctrl_c_while_modules_load(project):
    (project.root / "msgspec.py").write_text("raise KeyboardInterrupt")
    assert project.cli(code=130) == "Interrupted.\n"


def test_either_catalogue_alone_is_enough(project):
    table = (project.raw / "FubenBase.txt").rename(project.root / "table")
    project.must_build("level:14")
    assert [project.json("levels/14/level.json")[key] for key in ("name", "music")] == ["灯笼湖", "S1"]
    table.rename(project.raw / "FubenBase.txt")
    (project.raw / "Meteor.res").unlink()
    project.must_build("level:2")
    assert len(project.json("levels/2/level.json")["modes"]) == 6


def test_a_damaged_catalogue_does_not_stop_a_model(project):
    project.write("Meteor.res", b"junk")
    assert "Meteor.res: At offset 0" in project.errors("model:bbox01")
    assert (project.out / "models/bbox01.gltf").exists()


def test_one_asset(project):
    project.must_build("texture:SN01/Roof.bmp", "model:W0_0", "stage:SN14")
    assert {"textures/sn01/roof.bmp.png", "models/w0_0.gltf", "stages/sn14.gltf", "index.json"} <= tree(
        project.out
    ).keys()
    assert not (project.out / "levels").exists()


@pytest.mark.slow
def test_forget_info_list_and_always(project):
    project.command("level:2")
    assert "up-to-date" in project.command("info", "level:2")
    assert "U level:2" in project.command("list", "--all", "--status", "level")
    project.command("forget", "level:2")
    assert "status     : run" in project.command("info", "level:2", code=1)
    assert project.ran("level:2") == {"scene:2", "manifest:2"}
    assert "up to date" not in project.command("-a", "level:2")


def test_doit_s_json_reporter(project):
    tasks = json.loads(project.doit("-r", "json", "model:item01").stdout)["tasks"]
    assert {task["name"] for task in tasks if task["result"] == "success"} == {
        "read:model/item01",
        "model:item01",
        "index",
    }


@pytest.mark.windows
def test_a_console_without_chinese_and_a_name_with_escapes(project):
    project.replace("FubenBase.txt", "Winter Terrace", "雪\x1b[2J")
    assert "\\u96ea?[2J" in project.cli("levels", env=os.environ | {"PYTHONIOENCODING": "cp1252"})


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_bar(project):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    with project.start(stdout=theirs, stderr=theirs, env=os.environ | {"CI": ""}):
        os.close(theirs)
        shown = b""
        while b"Tasks:" not in shown:
            shown += os.read(ours, 4096)
    assert b"\r " in shown
    assert b".  " not in shown
