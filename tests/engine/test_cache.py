import pytest
from support.project import Project, differing, tree

from pipeline.engine.cache import Cache, Result

pytestmark = pytest.mark.windows


def entries(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def test_a_fresh_checkout_with_a_warm_cache_converts_nothing(project, built, sample_files, tmp_path):
    project.must_build(cache=tmp_path / "cache")
    elsewhere = Project(tmp_path / "elsewhere", sample_files, Project.SAMPLE_SETTINGS)
    assert elsewhere.ran(cache=tmp_path / "cache") == set()
    assert not differing(tree(elsewhere.out), tree(built.out))


@pytest.mark.slow
def test_concurrent_writers(project, built):
    builds = [project.start(f"build=out{number}", "cache=cache") for number in range(3)]
    assert [(process.communicate(), process.returncode)[1] for process in builds] == [0, 0, 0]
    assert project.ran(cache=project.root / "cache") == set()
    assert not differing(tree(project.out), tree(built.out))


def test_damaged_and_swapped_entries_are_not_restored(project, built, tmp_path):
    project.must_build(cache=tmp_path / "cache", build=tmp_path / "first")
    first, *rest = entries(tmp_path / "cache")
    for number, path in enumerate(rest):
        path.write_bytes(first.read_bytes() if number % 2 else path.read_bytes()[:-1] + b"?")
    assert len(project.must_build(cache=tmp_path / "cache").tally.restored) == 1
    assert not differing(tree(project.out), tree(built.out))


def test_an_entry_cannot_name_a_file_outside_the_build(tmp_path):
    cache, key = Cache(str(tmp_path), ["levels"]), "0" * 32
    for path, restored in (
        ("levels/a", True),
        ("../a", False),
        ("levels/../../a", False),
        ("/a", False),
        ("levels/..\\a", False),
    ):
        cache.store(Result(key, {path: b""}, b"null", []))
        assert bool(cache.restore(key)) == restored


def test_the_cap_evicts_only_entries(project, tmp_path):
    foreign = tmp_path / "cache/meteor-pipeline-1/ab/readme.txt"
    foreign.parent.mkdir(parents=True)
    foreign.write_text("mine")
    project.must_build(cache=tmp_path / "cache", cache_megabytes=0.5)
    assert 400_000 < sum(path.stat().st_size for path in entries(tmp_path / "cache")) <= 2**19 + 4
    assert foreign.exists()


def test_a_cache_that_cannot_be_written_does_not_stop_the_build(project, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert any("Nothing could be stored" in note for note in project.must_build(cache=tmp_path / "cache").notes)
