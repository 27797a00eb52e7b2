import json
import shutil
import subprocess

import numpy as np
import pytest
from support import stages
from support.gltf import Gltf
from support.project import CHECKOUT, image, need, pixels

from pipeline.games.meteor.sample.studio import Paint

pytestmark = pytest.mark.slow


def in_blender(level, stem, eye="0,4,14", target="0,2,0"):
    need(shutil.which("blender"), "blender is not on PATH")
    start = [
        shutil.which("blender"),
        "-b",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "-P",
        CHECKOUT / "scripts/blender_check.py",
    ]
    # Blender would take the first Python on PATH for its own.
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(stem.parent)}
    run = subprocess.run([*start, "--", level, stem, eye, target], capture_output=True, text=True, env=environment)
    assert run.returncode == 0, run.stdout + run.stderr
    return json.loads(run.stdout.partition("RESULT")[2].splitlines()[0])


def assert_whole(level, found):
    gltf = Gltf(level)
    triangles = sum(len(gltf.triangles(node)) for node in gltf.nodes if "mesh" in node)
    assert found["entries"] == len(gltf.json["scenes"][0]["nodes"])
    assert found["triangles"] == pytest.approx(triangles, rel=0.01)  # Blender drops faces that repeat.
    assert found["unloaded_images"] == []


def test_the_sample_imports_and_moves(built, tmp_path):
    found = in_blender(built.out / "levels/15/level.gltf", tmp_path / "sample", "7,4,15")
    assert_whole(built.out / "levels/15/level.gltf", found)
    assert found["share_of_pixels_that_moved"] > 0
    assert found["animated_materials"] == (4 if found["version"] >= [4, 2] else 0)


@pytest.mark.parametrize("level_id", [15, 14, 9])
def test_a_real_level_imports(real_meteor, tmp_path, level_id):
    level = real_meteor.out / f"levels/{level_id}/level.gltf"
    assert_whole(level, in_blender(level, tmp_path / "real"))


def test_texture_times_vertex_colour_is_the_game_s_colour(tmp_path):
    project = stages.one_square(
        tmp_path, Paint("x.bmp", tint=(128 / 255,) * 3 + (1,)), {"x.bmp": image((200,) * 3, "BMP")}
    )
    in_blender(stages.level(project).path, tmp_path / "grey", "0,0.3,0.01", "0,0,0")
    assert np.abs(pixels(tmp_path / "grey-0.png")[180, 320, :3] - 100).max() <= 2
