from typing import NamedTuple

import pytest
from support.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


class Language(NamedTuple):
    locale: str

    def choose(self, english, chinese):
        return chinese if self.locale == "zh-CN" else english


@pytest.fixture(params=["en-US", "zh-CN"])
def language(request):
    return Language(request.param)
