import pytest
from support import views


@pytest.fixture(scope="session")
def sample_in_viewer(browser, built):
    return views.in_viewer(browser, built.out, 15, views.OF_THE_SAMPLE)
