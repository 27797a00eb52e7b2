"""Nothing is half written, and nothing finished is lost."""

import errno
import os
import random
import signal
import sys
from contextlib import closing

import psutil
import pytest
from support.project import Project, differing, image, tree

from pipeline.commands.progress import Silent
from pipeline.commands.runner import Runner, RunOptions
from pipeline.engine.locking import locked
from pipeline.engine.pool import Pool
from pipeline.engine.steps import Step, Work
from pipeline.update import opening

pytestmark = pytest.mark.slow


posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def after_tasks(process, count):
    for _ in range(count):
        while not (line := process.stdout.readline()).startswith(".  "):
            assert line, "the build ended first"


def test_a_killed_build_of_the_real_game_resumes_to_a_clean_build_s_bytes(data, tmp_path):
    """KILLS=50 makes it a long run."""
    wanted, dice = Project(tmp_path / "clean", raw=data / "meteor").clean_tree(workers=2), random.Random(3)
    for attempt in range(int(os.environ.get("KILLS", 4))):
        project, finished = Project(tmp_path / str(attempt), raw=data / "meteor"), dice.randrange(1, 1100)
        with project.start(f"raw={project.raw}") as process:
            after_tasks(process, finished)
            process.kill()
        assert all(wanted[path] == content for path, content in tree(project.out).items())
        assert project.must_build(workers=2).tally.fresh >= finished
        assert not differing(tree(project.out), wanted)


@pytest.mark.windows
def test_a_killed_build_leaves_no_worker_and_no_lock(project, built):
    with project.start() as process:
        after_tasks(process, 5)
        process.kill()
        process.stdout.read()  # The workers share this pipe, so it ends only when they have all ended.
    assert project.must_build().tally.fresh >= 5
    assert not differing(tree(project.out), tree(built.out))


@posix
def test_ctrl_c(project, built):
    with project.start() as process:
        after_tasks(process, 5)
        workers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        output = process.stdout.read()
    assert process.returncode == 130
    assert "Traceback" not in output
    assert "Interrupted" in output
    assert not psutil.wait_procs(workers, timeout=10)[1]
    assert project.must_build().tally.fresh >= 5
    assert not differing(tree(project.out), tree(built.out))


@pytest.mark.windows
def test_a_killed_worker_is_replaced(project, built):
    with project.start("-n", 1) as process:
        after_tasks(process, 3)
        psutil.Process(process.pid).children()[0].kill()
        process.stdout.read()
    assert process.returncode == 0
    assert not differing(tree(project.out), tree(built.out))


def crash(job, fatal):
    if fatal:
        os._exit(1)


def write_at(job, path):
    job.write(path, b"")


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (Work(crash, fatal=True), "died"),
        (Work(crash, fatal=lambda: None), "cannot be sent to a worker"),
        (Work(write_at, path="elsewhere/file"), "not in the folder of any kind of task"),
    ],
)
@pytest.mark.windows
def test_a_faulty_step_fails_alone(project, work, message):
    steps = [Step(f"step:{number}", work if number == 7 else Work(crash, fatal=False)) for number in range(30)]
    with opening.opened(project.config(), pytest.fail) as inputs, closing(Pool(inputs.build.setup, 1, True)) as pool:
        tally = Runner(inputs.build, pool, Silent(), RunOptions(1)).run(steps)
    assert tally.failed == ["step:7"]
    assert len(tally.ran) == 29
    assert message in str(tally.errors[0])


@posix
def test_a_disk_that_takes_no_large_file(project, built):
    import resource

    output = project.cli(code=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert "Cannot write" in output
    wanted = tree(built.out)
    assert all(wanted[path] == content for path, content in tree(project.out).items())
    project.must_build()
    assert not differing(tree(project.out), wanted)


@pytest.mark.windows
def test_a_full_disk_keeps_the_old_file(project, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device", paths[0])

    project.must_build()
    before = tree(project.out)
    project.repak("sn14", {"sky.jpg": image((1, 2, 3))})
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", full)
        assert "No space left on device" in project.errors()
    assert tree(project.out) == before
    project.assert_as_clean()


@pytest.mark.windows
def test_a_second_build_waits_and_says_so(project):
    with locked(str(project.out), pytest.fail):
        process = project.start()
        assert "Waiting for another build" in process.stdout.readline()
        assert tree(project.out) == {}
    process.communicate(timeout=60)
    assert process.returncode == 0


@pytest.mark.parametrize("file", ["sn14/sn14.gmb", "sn14/sn14.des", "sn14.pak", "Level/sn14.wp"])
def test_a_damaged_file_fails_only_what_needs_it_and_the_last_good_output_stays(project, file):
    project.must_build("level:15")
    before = tree(project.out)
    project.write(file, (project.raw / file).read_bytes()[:150])
    output = project.command(code=1)
    assert f"error: {file}:" in output
    assert (project.out / "levels/2/level.json").exists()
    assert {path: tree(project.out)[path] for path in before} == before


def test_a_failing_level_keeps_the_buffers_that_its_last_good_gltf_fits(project):
    project.must_build()
    before = tree(project.out)
    project.write("cmodel/BBox01.gmb", b"GMDL")
    project.replace("sn14/sn14.des", "Position: 0.000 150.000", "Position: 9.000 150.000")
    assert "cmodel/BBox01.gmb: At offset 0" in project.errors()
    assert tree(project.out) == before


def test_a_jpeg_that_does_not_decode_is_not_passed_through(project):
    project.repak("sn14", {"sky.jpg": project.unpak("sn14")["sky.jpg"][:-900]})
    assert "sn14.pak/sky.jpg: This image" in project.errors()
    assert not (project.out / "textures/sn14/sky.jpg").exists()


@pytest.mark.parametrize("fault", ["texture", "setting"])
def test_nor_does_a_failing_level_replace_its_models(project, fault):
    project.must_build("level:15")
    before = tree(project.out)
    if fault == "texture":
        project.write("sn14/sky.jpg", b"junk")
    else:
        project.settings.write_text("levels: {15: {clips: {D_Trap01: 9}}}")
    project.errors("level:15", scale=1)
    assert tree(project.out) == before


def test_a_damaged_pak_fails_only_its_own_textures(project):
    project.write("sn01.pak", b"Rar!")
    project.must_build("texture:sn14/sky.jpg")
    assert "sn01.pak: A pak is a ZIP" in project.errors("texture:sn01/sky.jpg")
    assert "sn01.pak: A pak is a ZIP" in project.errors("texture")
    assert (project.out / "textures/ctexture/crate.jpg").exists()
