import pytest
from support.project import image

pytestmark = pytest.mark.slow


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
        finally:
            process.kill()
    assert (project.out / "textures/texturepatch/sky.jpg").exists()
    assert project.json("levels/2/level.json")["metres_per_unit"] == 2
