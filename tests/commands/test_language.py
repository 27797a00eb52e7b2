"""The terminal's language, and what stays in English."""

import os
import re

import pytest
from support.project import tree

CHINESE_SYSTEM = os.environ | {"LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": "", "LANG": "zh_CN.UTF-8"}
MISSING = "摆放了模型“Nothing”，而游戏中没有它。该项已略过。"


def with_a_missing_model(project):
    project.replace("sn14/sn14.des", 'model="BBox01"', 'model="Nothing"')
    return project


def test_a_change_of_language_rebuilds_nothing_and_repeats_the_warnings(project):
    assert 'places the model "Nothing"' in with_a_missing_model(project).cli("level:15", "report")
    before, printed = tree(project.out), project.cli("level:15", "report", "language=zh")
    assert MISSING in printed
    assert "任务：运行了 0 个" in printed
    assert tree(project.out) == before
    assert MISSING in before["report/index.html"].decode()
    assert "warning:" in project.cli("level:15")


def test_the_system_chooses_unless_a_setting_does(project):
    assert "找不到变量“langauge”。你是指“language”吗？" in project.cli("langauge=zh", code=3, env=CHINESE_SYSTEM)
    assert "The ids come from" in project.cli("levels", "language=EN", env=CHINESE_SYSTEM)
    (settings := project.root / "config/pipeline.yaml").write_text("language: zh\n")
    assert "编号来自" in project.cli("levels")
    settings.write_text("scale: big\n")
    assert "错误：config/pipeline.yaml:1：scale 无效：应该是一个数字。" in project.cli("language=zh", code=3)
    settings.write_text("")
    assert "expected one of en, zh" in project.cli("language=fr", code=3)


@pytest.mark.windows
def test_files_for_other_programs_stay_in_english(project):
    assert MISSING in with_a_missing_model(project).cli("check", "json=found.json", "language=zh")
    project.cli("nightly", "language=zh")
    for path in (project.root / "found.json", project.out / "nightly/junit.xml"):
        assert "which the game does not have" in path.read_text("utf-8")
        assert "摆放" not in path.read_text("utf-8")


def test_each_line_of_help_is_in_chinese(project):
    for words in (["--help"], ["help", "run"], ["help", "list"], ["clean", "-h"], ["list"]):
        lines = list(filter(None, project.cli(*words, env=CHINESE_SYSTEM).splitlines()))
        assert len(lines) > 5
        assert [line for line in lines if not re.search("[一-鿿]", line)] == []
