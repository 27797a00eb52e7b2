import pytest
from support import views
from support.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def sample_in_viewer(browser, built):
    return views.in_viewer(browser, built.out, 15, views.OF_THE_SAMPLE)
