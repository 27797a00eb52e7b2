"""Ballance maps as the Blender plug-in saves them."""

import numpy as np
import pytest
from PIL import Image
from support.gltf import Gltf
from support.project import Project, pixels

from pipeline.findings import BuildError
from pipeline.games.ballance.formats import objects
from pipeline.games.ballance.sample.game import Map, add_mesh, at
from pipeline.games.ballance.sample.writer import Nmo
from pipeline.games.shapes import box
from pipeline.io import images

BLENDED = 0x0E
SOURCE = np.arange(3 * 5 * 4, dtype=np.uint8).reshape(3, 5, 4) * 4


@pytest.mark.parametrize(
    ("name", "encoding", "stated"),
    [
        ("路面_0", "utf-8", None),
        ("路面_0", "gbk", None),
        ("死亡区", "utf-8", "big5"),
        ("A01_Geländer", "utf-8", None),
        ("A01_Geländer", "cp1252", None),
        ("A01_Geländer", "cp1252", "gbk"),
        ("石头", "gbk", "gbk"),
        ("死亡區", "big5", "big5"),
    ],
)
def test_names_in_each_encoding(name, encoding, stated):
    nmo = Nmo(encoding)
    entity = nmo.entity(name, at(0, 0, 0))
    assert objects.read(nmo.save(), "f", stated).entities[entity].name == name


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_map_whose_only_chinese_is_a_texture_s_file(encoding):
    nmo = Nmo(encoding)
    texture = nmo.texture("自制贴图.png", name="Texture")
    assert objects.read(nmo.save(), "f", None).textures[texture].file == "自制贴图.png"


def test_the_plug_in_s_own_utf_8_names(data):
    def names(kind):
        contents = objects.read((data / f"ballance-plug-in/libcmo_{kind}.nmo").read_bytes(), "f", None)
        return [entity.name for entity in contents.entities.values()] + [own.file for own in contents.textures.values()]

    assert names("utf8") == names("raw")
    assert {"路面_0", "自制.png"} <= set(names("utf8"))


@pytest.mark.parametrize("way", ["included", "image format", "image format with one alpha"])
def test_a_saved_texture_keeps_its_pixels_and_alpha(ballance, way):
    level, source = Map(), SOURCE.copy()
    if way.endswith("one alpha"):
        source[..., 3] = 99
    if way == "included":
        level.nmo.included_texture("vtthumbnail.jpg", b"not a texture")
        texture = level.nmo.included_texture("C:\\贴图\\自制.PNG", images.png(Image.fromarray(source)))
    else:
        texture = level.nmo.bitmap_texture("自制.png", Image.fromarray(source))
    material = level.nmo.material("Glass", texture, switches=BLENDED)
    level.place("Pane", (0, 9, 0), add_mesh(level.nmo, "Pane", box((0, 0, 0), (1, 1, 1)), material))
    ballance.write("3D Entities/Level/Level_01.NMO", level.save())
    assert ballance.must_build().warnings == []
    assert Gltf(ballance.out / "levels/1/level.gltf").base_pixels("Pane").tolist() == source.tolist()


def test_bytes_after_a_map_matter_only_where_a_texture_needs_them():
    nmo = Nmo()
    texture = nmo.included_texture("a.png", b"the image")
    for tail in (b"\r\n", b"made by someone", bytes(99)):
        assert objects.read(nmo.save() + tail, "f", None).textures[texture].embedded == b"the image"
    with pytest.raises(BuildError, match="cut short or damaged"):
        objects.read(nmo.save()[:-1], "f", None)


@pytest.mark.parametrize("way", ["raw", "utf8", "included", "image"])
def test_the_plug_in_s_own_textures(tmp_path, data, way):
    project, wanted = Project(tmp_path, raw=data / "ballance"), pixels(data / "ballance-plug-in/source.png")
    if way == "image":  # This map holds a 24-bit TGA, and no alpha.
        wanted[..., 3] = 255
    assert project.must_build(f"level:libcmo_{way}", map=data / f"ballance-plug-in/libcmo_{way}.nmo").warnings == []
    (output,) = project.out.rglob("自制*")
    assert pixels(output).tolist() == wanted.tolist()
