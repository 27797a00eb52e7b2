"""These tests hold the engine to telling apart what only looks alike."""

import pytest
from support.project import tree

from pipeline.engine.steps import Work
from pipeline.findings import BuildError
from pipeline.io.sources import Source
from pipeline.update import opening


def added(job, a, b=0):
    return a + b


def multiplied(job, a, b):
    return a * b


def test_another_function_or_an_argument_that_is_left_out_is_other_work(project):
    works = [Work(added, a=2, b=3), Work(multiplied, a=2, b=3), Work(added, a=2, b=3), Work(added, a=2)]
    with opening.opened(project.config(), pytest.fail) as inputs:
        assert [inputs.build.compute("sum", work, int) for work in works] == [5, 6, 5, 2]


def test_sources_with_one_label_have_different_keys():
    in_pak, loose = Source("raw", "sn14.pak", "sn14/a.jpg", "a.jpg"), Source("raw", "sn14.pak/a.jpg")
    first, second = Source("raw", "\udcb5.bmp"), Source("raw", "\udcb6.bmp")
    assert (in_pak.label, first.label) == (loose.label, second.label)
    assert len({source.key for source in (in_pak, loose, first, second)}) == 4


@pytest.mark.parametrize("path", [".state", ".state/store/notes.txt", ".state/steps/notes.txt"])
def test_a_user_s_own_state_folder_is_left_alone(project, path):
    (project.out / path).parent.mkdir(parents=True)
    (project.out / path).write_text("mine")
    with pytest.raises(BuildError, match="did not write this"):
        project.build("model:bbox01")
    assert (project.out / path).read_text() == "mine"


def test_a_later_release_s_directory_is_left_alone(project):
    project.must_build("model:bbox01")
    requests = project.out / ".requests.json"
    requests.write_text(requests.read_text("utf-8").replace('"format": 1', '"format": 2'), "utf-8")
    before = tree(project.out)
    with pytest.raises(BuildError, match="A later release"):
        project.build()
    assert tree(project.out) == before
