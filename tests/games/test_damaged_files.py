"""A file that is empty, or that an interrupted download has spoiled, is called that."""

import random

import pytest
from support import stages
from support.gltf import Gltf
from support.project import Project

from pipeline.games.meteor.sample.studio import Paint


@pytest.mark.parametrize(
    ("path", "task"),
    [
        *((f"pmodel/{name}", "fighter:p0") for name in ("p0.amb", "p0.skc", "p0.bnc", "P0.POS")),
        ("Common/character.amb", "fighter:p0"),
        *((f"cmodel/BBox01.{suffix}", "model:bbox01") for suffix in ("des", "fmc", "pos")),
        ("cmodel/W0_0.gmc", "model:w0_0"),
        ("Level/sn01.wp", "level:2"),
        ("sn01/sn01.pst", "level:2"),
    ],
)
def test_a_second_half_of_zeros(project, sample_files, path, task):
    data = sample_files[path]
    project.write(path, data[: len(data) // 2].ljust(len(data), b"\0"))
    message = project.errors(task)
    assert message.startswith(path) and "only zero bytes. The file is damaged." in message


def test_zeros_that_begin_in_a_comment(project):
    project.write("pmodel/P0.POS", b"Pose 0 { source 1 Start 1 End 41 }\r\n# walk" + bytes(99))
    assert project.errors("fighter:p0").startswith("pmodel/P0.POS:2: A part of this line holds only zero bytes.")


def test_a_model_whose_last_objects_are_zeros(tmp_path):
    studio = stages.unlit()
    for name in ("Blade", "Guard", "Grip"):
        studio.add(name, (0, 0, 0), [(stages.square(), Paint(None))])
    files = studio.files("cmodel/x")
    data = files["cmodel/x.gmb"]
    project = Project(tmp_path, files | {"cmodel/x.gmb": data[: data.index(b"Guard") - 4].ljust(len(data), b"\0")})
    assert project.errors("model:x").startswith("cmodel/x.gmb: The last object holds only zero bytes.")


JUNK = random.Random(1).randbytes(400)


@pytest.mark.parametrize(
    "data", [JUNK, b"<html>Not found</html>", b"pose { start 0 end 0 }\n" + JUNK], ids=["junk", "page", "tail"]
)
def test_a_model_s_pos_full_of_junk(project, data):
    project.write("cmodel/BBox01.pos", data)
    message = project.errors("model:bbox01")
    assert message.startswith("cmodel/BBox01.pos:") and "damaged" in message


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf# No clips yet.\r\n"])
def test_an_empty_pos_gives_one_clip(project, data):
    project.write("cmodel/BBox01.pos", data)
    (warning,) = project.must_build("model:bbox01").warnings
    assert (warning.file, str(warning.message)) == ("cmodel/BBox01.pos", "This POS is empty.")
    assert len(Gltf(project.out / "models/bbox01.gltf").json["animations"]) == 1


@pytest.mark.parametrize(("data", "words"), [(b"", "is empty"), (bytes(999), "is damaged")], ids=["empty", "zeros"])
@pytest.mark.parametrize("name", ["x.jpg", "x.tga"])
def test_an_image_that_holds_nothing(tmp_path, name, data, words):
    message = stages.one_square(tmp_path, name, {name: data}).errors()
    assert message.startswith(f"sn99.pak/{name}: ") and words in message


@pytest.mark.parametrize(
    ("path", "task"),
    [
        *((f"pmodel/p0.{suffix}", "fighter") for suffix in ("amb", "bnc", "skc")),
        ("cmodel/BBox01.gmb", "model"),
        ("SFX/Embers.ef", "effect"),
    ],
)
def test_an_empty_file(project, path, task):
    project.write(path, b"")
    message = project.errors(task)
    assert message.startswith(path) and "The file is empty" in message
