from typing import NamedTuple

import pytest


class Language(NamedTuple):
    locale: str

    def choose(self, english, chinese):
        return chinese if self.locale == "zh-CN" else english


@pytest.fixture(params=["en-US", "zh-CN"])
def language(request):
    return Language(request.param)
