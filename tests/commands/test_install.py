"""The package works outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv

import pytest
from support.project import CHECKOUT, differing, image, need, tree

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("origin", [pytest.param("wheel", marks=pytest.mark.windows), "git"])
def test_init_and_build_from_an_installed_package(tmp_path, built, origin):
    def run(*command, cwd=tmp_path):
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    else:
        need(shutil.which("git") and (CHECKOUT / ".git").exists(), "this is not a git checkout")
        package = f"git+{CHECKOUT.as_uri()}"
    venv.create(tmp_path / "env")
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "pip", "--python", programs.parent, "install", "--quiet", "--no-compile", package)
    run(programs / "meteor-pipeline", "init", "my levels")
    run(programs / "meteor-pipeline", "level", "model", cwd=tmp_path / "my levels")
    assert differing(tree(tmp_path / "my levels/build"), tree(built.out)) == []
    # These copy or fill in files of the package that are not Python.
    run(programs / "meteor-pipeline", "report", "unity:2", "godot:2", "blender", cwd=tmp_path / "my levels")
    (installed,) = (tmp_path / "env").rglob("site-packages/pipeline")
    assert {"viewer/static/index.html", "schemas/level.schema.json"} <= tree(installed).keys()


@pytest.mark.windows
def test_init_points_at_a_game_and_overwrites_nothing(project, tmp_path):
    game = project.raw.rename(tmp_path / "流星 #1: [x]")
    project.command("init", "work", game.name)
    assert list(tree(tmp_path / "work")) == ["config/pipeline.yaml"]
    assert "overwrites nothing" in project.command("init", "work", code=3)
    assert "inside the game" in project.command("init", game / "work", game, code=3)
    assert "no game in this folder" in project.command("init", "other", "config", code=3)
    before = tree(game)
    assert "This folder holds a game" in project.command("init", game.name, code=3)
    assert tree(game) == before
    project.root = tmp_path / "work"
    assert "Lantern Lake" in project.command("level:15")


def test_init_writes_down_the_mod_and_the_table(project, tmp_path):
    (tmp_path / "hd/sn14").mkdir(parents=True)
    (tmp_path / "hd/sn14/sky.jpg").write_bytes(image((1, 2, 3)))
    (table,) = project.raw.rglob("FubenBase.txt")
    table.rename(tmp_path / "ids.txt")
    project.command("init", "work", "raw", "mod=hd", "table=ids.txt")
    project.root = tmp_path / "work"
    project.command("level:15")
    assert (tmp_path / "work/build/textures/sn14/sky.jpg").read_bytes() == image((1, 2, 3))
