"""Every message has its Chinese in the one catalogue."""

import ast
import re
import runpy
from string import Formatter

import pytest
from support.project import CHECKOUT

from pipeline.games.ballance.stages import BARS
from pipeline.games.meteor.modes import MODES
from pipeline.phrases import NOTHING, chinese_for, counted, listed, phrase, sentences, term

PACKAGE = CHECKOUT / "pipeline"
_WRITES_FOR_PROGRAMS = re.compile(r"/sample/|blender/extension|install/script|export/(unity|obj|godot)/")
_SENTENCE = re.compile(r"[a-z]{2}.* .* .*[a-z}X\")]\.$", re.DOTALL)


@pytest.fixture(scope="module")
def tool():
    return runpy.run_path(str(CHECKOUT / "scripts/translations.py"))


def placeholders(template):
    return {tuple(field) for _, *field in Formatter().parse(template) if field[0] is not None}


def test_the_catalogue_has_just_the_texts_of_the_source(tool):
    found, known = ({(it.context, it.id) for it in tool[name]() if it.id} for name in ("extracted", "translated"))
    assert len(found) > 900
    assert found ^ known == set(), "Run scripts/translations.py."


def test_each_text_has_its_chinese_with_the_same_placeholders(tool):
    for entry in (entry for entry in tool["translated"]() if entry.id):
        english, chinese = (entry.id[1], entry.string[0]) if entry.pluralizable else (entry.id, entry.string)
        assert chinese and not entry.fuzzy, english
        assert placeholders(chinese) == placeholders(english), english
        assert not chinese.isascii() or not re.search("[a-z]", re.sub(r"\{\w+\}", "", english)), english


def test_the_compiled_catalogue_is_up_to_date(tool):
    assert tool["COMPILED"].read_bytes() == tool["compiled"](tool["translated"]()), "Run scripts/translations.py."


def test_the_words_that_come_from_data_are_there():
    tables = "".join(path.read_text("utf-8") for path in CHECKOUT.glob("docs/formats/*.md"))
    rows = re.findall(r"^\| (`.*?`) \| (?:error|warning)", tables, re.MULTILINE)
    codes = {code for row in rows for code in re.findall(r"`(\w[\w-]*)`", row)}
    assert len(codes) > 30
    assert codes.union(MODES, BARS) - chinese_for().keys() == set()


def test_no_sentence_is_outside_a_phrase():
    loose = []
    for path in (path for path in PACKAGE.rglob("*.py") if not _WRITES_FOR_PROGRAMS.search(path.as_posix())):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        calls = (
            node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) in ("phrase", "counted")
        )
        marked = {node.value for node in nodes if isinstance(node, ast.Expr)} | {
            it for call in calls for it in call.args
        }
        for node in (node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr) and node not in marked):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "X" for part in parts)
            loose += [(path.name, text)] * bool(_SENTENCE.search(text) and "..." not in text)
    assert loose == []


def test_a_phrase_keeps_its_values_as_text():
    message = phrase('The sound "{name}" is not in the game.', name="{name.__class__} {0}")
    assert message.in_both_languages() == {
        "en": 'The sound "{name.__class__} {0}" is not in the game.',
        "zh": "游戏中没有声音“{name.__class__} {0}”。",
    }
    assert term("{odd}").in_language("zh") == "{odd}"


def test_phrases_are_counted_and_joined_in_each_language():
    removed = [counted(count, "Removed {count:,} file.", "Removed {count:,} files.") for count in (1, 2000)]
    assert sentences(removed[0], NOTHING, removed[1]).in_both_languages() == {
        "en": "Removed 1 file. Removed 2,000 files.",
        "zh": "已删除 1 个文件。已删除 2,000 个文件。",
    }
    assert listed("abcd", most=2).in_both_languages() == {"en": "a, b and 2 more", "zh": "a、b 以及另外 2 个"}
