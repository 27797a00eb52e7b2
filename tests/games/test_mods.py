"""A mod's file that could be used, and is not, gets a warning."""

import pytest
from support.project import image

from pipeline.games.meteor.formats.pak import write_pak


def unused(project, files, *words):
    for path, data in files.items():
        (project.root / "mod" / path).parent.mkdir(parents=True, exist_ok=True)
        (project.root / "mod" / path).write_bytes(data)
    result = project.must_build(*words, mod=project.root / "mod")
    return [str(warning) for warning in result.warnings if warning.code == "differing-copy"]


@pytest.mark.parametrize(
    ("path", "used"),
    [
        ("sn14/sn14.gmc", "sn14/sn14.gmb"),
        ("stages/sn14.des", "sn14/sn14.des"),
        ("stages/sn14.pst", "sn14/sn14.pst"),
        ("Crates.pst", "PScriptLib/Crates.pst"),
        ("tables/Meteor.res", "Meteor.res"),
        ("crackle.wav", "Waves.pak/crackle.wav"),
        ("sn14/stone.png", "sn14.pak/stone.jpg"),
        ("pictures/stone.jpg", "sn14.pak/stone.jpg"),
    ],
)
@pytest.mark.windows
def test_a_mods_file_that_another_hides(project, path, used):
    project.settings.write_text("")
    (warning,) = unused(project, {path: b"other"}, "level:15")
    assert warning.startswith(f"{used}: It differs from the mod's {path}.")


def test_a_mods_pak_that_an_unpacked_image_hides(project):
    project.write("sn14/stone.jpg", image("red"))
    pak = write_pak("sn14", project.unpak("sn14"))
    assert "unpack it to sn14/stone.jpg" in unused(project, {"sn14.pak": pak}, "stage:sn14")[0]


def test_used_files_and_other_stages_images_get_no_warning(project):
    files = {"sn01/stone.png": b"other", "sn14/wood.jpg": image("red"), "readme.txt": b"hello"}
    assert not unused(project, files, "stage:sn14")


def test_a_ballance_mods_texture_in_the_wrong_folder(ballance):
    used = min(ballance.raw.glob("Textures/*.bmp"))
    assert len(unused(ballance, {used.name: b"other"}, "level", "model")) == 1
