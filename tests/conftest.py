import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support.blender import Blender
from support.project import Project, lacking, need

from pipeline.engine.pool import default_size
from pipeline.games.ballance.sample import game as ballance_sample
from pipeline.games.meteor import sample

_UNTIMED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("seeded", derandomize=True, max_examples=150, **_UNTIMED)
settings.register_profile("fuzz", max_examples=int(os.environ.get("FUZZ_EXAMPLES", 20_000)), **_UNTIMED)
settings.load_profile("fuzz" if "FUZZ_EXAMPLES" in os.environ else "seeded")


_SLOW_FIXTURES = {"data", "browser", "blender"}


def pytest_configure():
    os.environ["LANGUAGE"] = "en"  # The tests read the messages, on a Chinese system too.
    # Hundreds of processes are started, and each would compile the package again and start a thread for every core.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A shell's background job ignores Ctrl-C, and so would the builds that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers():
    """Returns one more than the number of cores, since tests often wait for the disk or for another program."""
    return default_size() + 1


def pytest_collection_modifyitems(items):
    for item in items:
        if _SLOW_FIXTURES & set(item.fixturenames) or getattr(item.function, "is_hypothesis_test", False):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    lacking.clear()
    result = yield
    need(not lacking, "; ".join(set(lacking)))
    return result


@pytest.fixture(scope="session")
def sample_files():
    return sample.generate()


@pytest.fixture
def project(tmp_path, sample_files):
    """Returns a project with the sample game and its settings. Nothing is built yet."""
    return Project(tmp_path, sample_files, Project.SAMPLE_SETTINGS)


@pytest.fixture(scope="session")
def built(tmp_path_factory, sample_files):
    """Returns the built sample game. Tests share this project, so they must not change it."""
    made = Project(tmp_path_factory.mktemp("built"), sample_files, Project.SAMPLE_SETTINGS)
    made.must_build("level", "model")
    return made


@pytest.fixture
def ballance(tmp_path):
    return Project(tmp_path, ballance_sample.generate())


@pytest.fixture(scope="session")
def browser():
    from support.browser import chromium

    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def extension(tmp_path_factory, sample_files):
    game = Project(tmp_path_factory.mktemp("extension"), sample_files)
    game.must_build("blender")
    return game.out / "blender/meteor_pipeline.zip"


@pytest.fixture(scope="session")
def blender(tmp_path_factory, extension):
    return Blender(tmp_path_factory.mktemp("blender"), extension)


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("PIPELINE_DATA")
    need(folder and Path(folder).is_dir(), "PIPELINE_DATA does not name the folder with the real games")
    return Path(folder).resolve()


def _real(tmp_path_factory, raw):
    made = Project(tmp_path_factory.mktemp(raw.name), raw=raw)
    made.result = made.must_build("level", "model", workers=2)
    return made


@pytest.fixture(scope="session")
def real_meteor(tmp_path_factory, data):
    return _real(tmp_path_factory, data / "meteor")


@pytest.fixture(scope="session")
def real_ballance(tmp_path_factory, data):
    return _real(tmp_path_factory, data / "ballance")
