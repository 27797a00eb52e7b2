import os
import shutil

import psutil
import pytest
from support.project import image, tree

from pipeline.games.ballance.sample.game import Map
from pipeline.games.meteor.formats.pak import write_pak

pytestmark = [pytest.mark.slow, pytest.mark.windows]


def test_watch_follows_edits_and_new_files_and_survives_a_half_saved_one(project):
    def until(text):
        while text not in (line := process.stdout.readline()):
            assert line

    des = (project.raw / "sn01/sn01.des").read_bytes()
    with project.start("watch", "level:2") as process:
        try:
            until("Watching")
            project.write("sn01/sn01.des", des[:500])
            until("error: sn01/sn01.des:")
            project.write("sn01/sn01.des", des)
            project.write("TexturePatch/new/sky.jpg", image((1, 2, 3)))
            until(".  manifest:2")
            project.settings.write_text("scale: [")
            until("not YAML")
            project.settings.write_text("scale: 2")
            until(".  manifest:2")
            until("Watching")
        finally:
            process.kill()
    assert (project.out / "textures/texturepatch/sky.jpg").exists()
    assert project.json("levels/2/level.json")["metres_per_unit"] == 2


def test_the_workers_stay_between_builds_and_see_a_replaced_pak(project):
    def workers_after(text):
        for wanted in (text, "Watching"):
            while wanted not in (line := process.stdout.readline()):
                assert line
        return {child.pid for child in psutil.Process(process.pid).children(recursive=True)}

    with project.start("watch", "-n", "1", "level:2") as process:
        try:
            first = workers_after("Tasks: ")
            (project.root / "new.pak").write_bytes(
                write_pak("sn01", project.unpak("sn01") | {"sky.jpg": image((1, 2, 3))})
            )
            (project.root / "new.pak").replace(project.raw / "sn01.pak")
            assert workers_after(".  texture:sn01/sky.jpg") == first != set()
        finally:
            process.kill()
    assert (project.out / "textures/sn01/sky.jpg").read_bytes() == image((1, 2, 3))


def test_watch_outlives_its_folders(ballance):
    def until(text):
        while text not in (line := process.stdout.readline()):
            assert line

    def save_map(name):
        level = Map()
        level.place(name, (0, 0, 0), level.stand_in)
        (ballance.root / "maps").mkdir(exist_ok=True)
        (ballance.root / "maps/far.nmo").write_bytes(level.save())

    save_map("First")
    files = tree(ballance.raw)
    with ballance.start("watch", "level:far", "map=maps/far.nmo") as process:
        try:
            until("Watching")
            shutil.rmtree(ballance.root / "maps")
            until("There is no such file")
            for name in ("Second", "Third"):
                save_map(name)
                until(".  scene:far")
            # Windows cannot remove a folder while the build that this starts is reading a file in it.
            while any(folders or names for _, folders, names in os.walk(ballance.raw)):
                shutil.rmtree(ballance.raw, ignore_errors=True)
            until("error: raw: There is no")  # On Windows, a folder that is watched stays for a while, empty.
            for path, data in files.items():
                ballance.write(path, data)
            until("Tasks: ")
            ballance.write("Textures/Floor.bmp", image((1, 2, 3), "BMP"))
            until(".  texture:textures/floor.bmp")
        finally:
            process.kill()
