"""Ballance maps as the Blender plug-in saves them."""

import pytest

from pipeline.games.ballance.formats import objects
from pipeline.games.ballance.sample.game import at
from pipeline.games.ballance.sample.writer import Nmo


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
