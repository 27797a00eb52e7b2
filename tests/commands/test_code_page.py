"""Chinese Windows gives a pipe or a file the code page 936, which lacks many characters."""

import locale
import os

import pytest

from pipeline.phrases import chinese_for

pytestmark = pytest.mark.windows

_SET_ON_UNIX = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def test_every_chinese_message_fits_the_code_page():
    characters = set("".join(chinese_for().values()))
    assert len(characters) > 500
    assert {character for character in characters if not character.encode("cp936", "ignore")} == set()


@pytest.mark.skipif(locale.getencoding() != "cp936", reason="needs Chinese Windows")
def test_chinese_windows_gets_chinese_with_no_setting(project):
    plain = {name: value for name, value in os.environ.items() if name not in _SET_ON_UNIX} | {"PYTHONIOENCODING": ""}
    assert "关卡 15" in project.cli("level:灯笼湖", env=plain, encoding="cp936")
    assert "变量“模式”" in project.cli("模式=story", code=3, env=plain, encoding="cp936")
