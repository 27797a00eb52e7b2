from typing import NamedTuple

import pytest
from support import yard as yards
from support.browser import View


@pytest.fixture
def own_yard(tmp_path, sample_files):
    """Returns a project with the game of support/yard.py. Nothing is built yet."""
    return yards.project(tmp_path, sample_files)


@pytest.fixture(scope="session")
def yard(tmp_path_factory, sample_files):
    """Returns a `View` of the whole game of support/yard.py. Tests share the view, so they must not change it."""
    return View(yards.project(tmp_path_factory.mktemp("yard"), sample_files), "level", "fighter", "model", "effect")


class Language(NamedTuple):
    locale: str

    def choose(self, english, chinese):
        return chinese if self.locale == "zh-CN" else english


@pytest.fixture(params=["en-US", "zh-CN"])
def language(request):
    return Language(request.param)
