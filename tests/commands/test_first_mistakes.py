"""These tests make the mistakes that a new user makes."""

import os
import subprocess

import pytest

from pipeline.findings import BuildError


def test_a_new_build_directory_does_not_quietly_take_another_game(project):
    project.raw.rename(project.root / "Meteor")
    project.cli("model:bbox01", "raw=Meteor")
    refusal = project.cli("model:bbox01", "build=MyGame/meteor", code=3)
    assert "remembers raw=Meteor, but each build directory has its own settings" in refusal
    assert not (project.root / "MyGame").exists()
    assert "no such folder" in project.cli("model:bbox01", "build=MyGame/meteor", "raw=", code=3)
    project.cli("model:bbox01", "build=MyGame/meteor", "raw=Meteor")
    project.cli("model:item01", "build=MyGame/meteor")
    assert "Dropped raw=Meteor. To use them again" in project.cli("clean")


def test_a_damaged_usual_directory_does_not_stop_another_that_names_its_game(project):
    project.out.mkdir()
    (project.out / ".requests.json").write_text("{")
    project.command("model:bbox01", "build=other", "raw=raw")
    assert (project.root / "other/models/bbox01.gltf").exists()


@pytest.mark.parametrize("words", [("level:15", "--mode", "story"), ("--mode=story", "level:15")])
def test_a_setting_that_is_typed_as_an_option_gets_its_true_form(project, words):
    assert "Type mode=VALUE." in project.cli(*words, code=3)


def test_a_colon_serves_for_the_slash_after_a_kind_of_asset(project):
    assert project.must_build("pack:model:bbox01").asked == ["pack:model/bbox01"]


def test_a_mode_in_chinese_leads_to_its_name(project):
    with pytest.raises(BuildError, match='Did you mean "team-deathmatch"'):
        project.build("level:15", mode="死斗")


def test_a_chinese_comma_in_a_list_is_pointed_out(project):
    project.settings.write_text("levels:\n  15:\n    hide: [Crag，MirrorBall]\n", "utf-8")
    assert "Put an English comma between names." in project.errors("level:15")


@pytest.mark.parametrize(
    "words", [["help"], ["clean", "-h"], ["levels"], pytest.param(["list"], marks=pytest.mark.windows)]
)
def test_a_command_survives_its_console(project, words):
    in_ascii = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "\\u" in project.cli(*words, env=in_ascii | {"LANGUAGE": "zh"})
    reading, writing = os.pipe()
    os.close(reading)
    with project.start(*words, stdout=writing, stderr=subprocess.PIPE) as command:
        os.close(writing)
        assert (command.stderr.read(), command.wait()) == ("", 1)
