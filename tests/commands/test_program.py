"""A command in a message names the program that the user has: doit in a clone, meteor-pipeline in a workspace."""

import ast
import re

import pytest
from support.project import CHECKOUT

from pipeline.commands.main import COMMANDS
from pipeline.program import program
from pipeline.requests.kinds import KINDS

_FIXED_COMMAND = re.compile(rf"\bdoit (-|\w+=|({'|'.join([*COMMANDS, *KINDS, 'check', 'help'])})\b)")


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("venv/bin/doit", "doit"),
        ("venv/Scripts/Doit.exe", "doit"),
        ("site-packages/doit/__main__.py", "doit"),
        ("doit/meteor-pipeline", "meteor-pipeline"),
        ("site-packages/pipeline/__main__.py", "meteor-pipeline"),
    ],
)
@pytest.mark.windows
def test_the_name_is_the_one_that_was_started(monkeypatch, script, name):
    monkeypatch.setattr("sys.argv", [script])
    assert program() == name


def test_the_report_follows_the_program_that_built_it_last(project):
    report = project.out / "report/index.html"
    project.doit("-n", "0", "report")
    assert ">doit pack:15<" in report.read_text("utf-8")
    project.cli("-n", "0", "report")
    assert ">meteor-pipeline pack:15<" in report.read_text("utf-8")


def texts_in(path):
    """Returns a file's text without its comments and docstrings."""
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        return [re.sub(r"/\*\*.*?\*/|// .*", "", text)]
    nodes = list(ast.walk(ast.parse(text)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]


def test_no_message_has_a_fixed_doit_command():
    files = (
        path for ending in ("py", "js", "html", "json", "yaml") for path in CHECKOUT.glob(f"pipeline/**/*.{ending}")
    )
    assert [path.name for path in files if any(map(_FIXED_COMMAND.search, texts_in(path)))] == []
