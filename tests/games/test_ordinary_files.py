"""Files as people really save and type them give the same build as clean ones."""

import io
import re
import stat
import zipfile

import numpy as np
import pytest
from PIL import Image
from support import stages
from support.gltf import Gltf, assert_valid
from support.project import Project, differing, image, tree

from pipeline.findings import BuildError
from pipeline.games.meteor.formats import des, ef, gmc, pos, table
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample import effects, writers
from pipeline.games.meteor.sample.studio import Paint
from pipeline.io import images, text

ROWS = [["FuBenID", "Name", "goodList", "Goal"], ["15", "炎硫岛", "sn14", "一, 二"], ["2", "钟乳洞", "sn01", ""]]


def tabulate(rows, separator="\t"):
    return "".join(separator.join(f'"{cell}"' if "," in cell else cell for cell in row) + "\r\n" for row in rows)


TABLES = {
    "plain": tabulate(ROWS),
    "title rows": "关卡表\r\n\r\n编号\t名称\r\n" + tabulate(ROWS) + "\t\t\r\n" * 200,
    "moved": tabulate([row[::-1] for row in ROWS]),
    "later headings": tabulate([["ID", "NAME", "Scene Items", "goal"], *ROWS[1:]]),
    "commas": tabulate(ROWS, ","),
    "semicolons": "sep=;\r\n" + tabulate(ROWS, ";"),
    "padded": tabulate([[f" {cell}\u3000" for cell in row] for row in ROWS]),
    "numbers": tabulate(ROWS).replace("15", "15.0").replace("sn14", "SN14"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("form", TABLES)
def test_the_level_table(form, encoding):
    rows = table.read(text.decode(TABLES[form].encode(encoding), "t", None), "t", [])
    assert rows == [table.Row("15", "炎硫岛", "sn14", {"goal": "一, 二"}), table.Row("2", "钟乳洞", "sn01", {})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tabulate([*ROWS, ["15", "又", "sn02", ""]]), "t:4: Level 15 is on line 2 too"),
        (tabulate(ROWS[1:]), "No row names the columns"),
        (tabulate(ROWS).replace("钟", '"钟'), "t:3: A cell opens a quote"),
    ],
)
def test_an_ambiguous_table_says_why(content, message):
    with pytest.raises(BuildError, match=message):
        table.read(content, "t", [])


def keywords_shouted(content):
    words = (
        "SceneObjects|DummeyObjects|Object|Position|Quaternion|TextureAnimation|Custom|Textures|Shaders|shader|Texture"
    )
    words += (
        "|TwoSide|Blend|Vertices|Faces|v|f|t|frame|FPS|pose|start|end|WayPoints|Pos|Size|Link|model|ticket|visible|name"
    )
    return re.sub(rf"(?<![^\s])({words})\b", lambda match: match[1].swapcase(), content)


SAVED = {
    "bom": lambda content: content.encode("utf-8-sig"),
    "utf-16": lambda content: content.encode("utf-16"),
    "lf": lambda content: content.replace("\r\n", "\n").rstrip().encode(),
    "tabs": lambda content: content.replace(" ", "\t").encode(),
    "blank lines": lambda content: ("\n" + content.replace("\r\n", "  \r\n\r\n")).encode(),
    "comments": lambda content: (
        ("# 註解 {\r\n" + content.replace("\r\n", "  # 备注 }\r\n")).encode("gbk") + b"# \xff\x81"
    ),
    "braces above": lambda content: re.sub(r"\s*\r\n\s*\{", " {", content).encode(),
    "case": lambda content: keywords_shouted(content).encode(),
    "loose keys": lambda content: re.sub(r"(\w+)=(.*)\r", r"\1 = \2;\r", content).encode(),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.slow
def test_text_formats(project, built, sample_files, form):
    for path, data in sample_files.items():
        if path.endswith((".des", ".gmc", ".fmc", ".pos", ".wp")):
            project.write(path, SAVED[form](data.decode()))
    project.repak("sn14", {"fire.ifl": SAVED[form](project.unpak("sn14")["fire.ifl"].decode())})
    assert project.must_build().warnings == []
    assert not differing(tree(project.out), tree(built.out))


def test_a_dummy_added_without_its_count(project):
    added = 'Object 新 箱子 {\n Position: 1, 2, 3\n Custom: { model="bbox01" }\n}\n'
    for encoding in ("gbk", "utf-8"):
        original = (project.raw / "sn01/sn01.des").read_bytes()
        project.write("sn01/sn01.des", original + added.encode(encoding))
        assert project.must_build("level:2").warnings == []
        assert Gltf(project.out / "levels/2/level.gltf").node("新 箱子")["children"]
        project.write("sn01/sn01.des", original)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Object a\n{\nPosition: 1 2\n}", "d:4: Position needs 3 numbers"),
        ("Object a\n{\nPositon: 1 2 3\n}", "d:4: Expected Position"),
        ("Object a\n{\nCustom:\n{\n}\nObject b\n{\n}", 'd:2: "Object a" is never closed'),
        ("", "announces 1 meshes but ends after 0"),
    ],
)
def test_a_des_that_cannot_be_understood_names_the_line(body, message):
    with pytest.raises(BuildError, match=message):
        des.read(f"SceneObjects 1 DummeyObjects 0\n{body}", "d")


def test_a_gmc_as_fans_exporters_write_it(sample_files):
    clean = sample_files["cmodel/W0_0.gmc"].decode().replace("\r", "")
    rough = re.sub(r"(?m)^(\s*f \d+ \d+ \d+ \d+).*", r"\1", clean.replace(" t ", " vt ")).rstrip("}\n")
    rough = rough.replace("SceneObjects 1", "#by someone\nSceneObjects 2").replace(
        "n 0.", "n -1.#IND00 0 0 c 1 1 1 1 t 0 0 0.", 1
    )
    one, other = (gmc.read(content, "g").objects[0] for content in (clean, rough))
    assert (one.faces == other.faces).all()
    assert (one.vertices["position"] == other.vertices["position"]).all()
    with pytest.raises(BuildError, match=r"g:\d\d: Expected \"v x y z"):
        gmc.read(clean.replace(" c ", " c x", 3), "g")


def test_a_unity_tree_gives_the_same_build_as_an_install(tmp_path, project, built, sample_files):
    loose = {
        f"Assets/Resources/Data/{path.rpartition('/')[2].upper()}.bytes": data
        for path, data in sample_files.items()
        if "." in path[-4:] and not path.endswith((".pak", ".txt", ".pst"))
    }
    loose |= {
        f"Assets/贴图 textures/{pak.upper()}/{name}": data
        for pak in ("sn14", "sn01", "ctexture", "ETexture", "Waves")
        for name, data in project.unpak(pak).items()
    }
    loose |= {f"Assets/Scripts/{path}.bytes": data for path, data in sample_files.items() if path.endswith(".pst")}
    loose["Assets/fubenbase.txt"] = sample_files["FubenBase.txt"]
    unity = Project(
        tmp_path / "流星 蝴蝶{x}", loose | {f"{path}.meta": b"guid" for path in loose}, Project.SAMPLE_SETTINGS
    )
    for path in unity.raw.rglob("*"):
        path.chmod(stat.S_IRUSR | stat.S_IXUSR * path.is_dir())
    before = tree(unity.raw)
    unity.must_build(workers=1)
    assert not differing(tree(unity.out), tree(built.out))
    assert tree(unity.raw) == before


TEXTURE_NAMES = ["100%.jpg", "a #1.jpg", "#1.jpg", "x=y+z.jpg", "石 墙.jpg", "C:\\My Maps\\wall.JPG", "con.jpg"]
RED = image((200, 0, 0))


def with_a_red_texture(root, name, as_text=False):
    studio = stages.unlit()
    studio.add("地 面", (0, 0, 0), [(stages.square(), Paint(name))])
    pak = write_pak("sn99", {name.rpartition("\\")[2]: RED})
    return Project(root, studio.files("sn99/sn99", as_text) | {"sn99.pak": pak})


@pytest.mark.parametrize("as_text", [False, True], ids=["gmb", "gmc"])
@pytest.mark.parametrize("name", TEXTURE_NAMES)
def test_texture_names(tmp_path, name, as_text):
    project = with_a_red_texture(tmp_path, name, as_text)
    assert stages.level(project).base_file("地 面").read_bytes() == RED
    assert_valid(project.out)


@pytest.mark.windows
@pytest.mark.parametrize("name", TEXTURE_NAMES)
def test_a_texture_of_any_name_can_be_written(tmp_path, name):
    """This is the part of test_texture_names that can run under Wine, which lacks the validator."""
    assert stages.level(with_a_red_texture(tmp_path, name)).base_file("地 面").read_bytes() == RED


@pytest.mark.parametrize("name", ["NONE", "None", "NULL"])
def test_the_texture_none_is_no_texture(project, name):
    studio = stages.unlit()
    studio.add("Square", (0, 0, 0), [(stages.square(), Paint(name))])
    plane = ef.Element("PLANE", "Plane", effects.keys([0, 1]), texture=name, size={"width": 1, "height": 1})
    files = studio.files("cmodel/binary") | studio.files("cmodel/text", True) | {"SFX/x.ef": writers.write_ef([plane])}
    for path, data in files.items():
        project.write(path, data)
    for old in ("figureb01.jpg", "figuref01.jpg"):
        project.replace("pmodel/p0.skc", old, name)
    assert project.must_build("model:binary", "model:text", "effect:x", "fighter:p0").warnings == []
    for path in ("models/binary", "models/text", "effects/x", "fighters/p0"):
        content = project.json(f"{path}.gltf")
        assert content["meshes"] and "images" not in content


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("name", ["石墙", "水"])
@pytest.mark.windows
def test_a_pak_whose_names_have_no_flag(tmp_path, name, encoding):
    project, buffer, stored = stages.one_square(tmp_path, f"{name}.jpg"), io.BytesIO(), name.encode(encoding)
    with zipfile.ZipFile(buffer, "w") as pak:
        for folder, shade in (("__MACOSX/", 1), ("sn99\\old\\", 2), ("sn99/", 3)):
            entry = zipfile.ZipInfo()
            entry.filename = f"{folder}{'Q' * len(stored)}.jpg"
            pak.writestr(entry, image((shade,) * 3))
    project.write("sn99.pak", buffer.getvalue().replace(b"Q" * len(stored) + b".jpg", stored + b".jpg"))
    assert stages.level(project).base_file("Square").name == f"{name}.jpg"
    assert stages.level(project).base_pixels("Square")[0, 0, 0] == 3


def test_short_gbk_text_is_explained_and_a_stated_encoding_settles_it(project):
    project.write("cmodel/石头.gmb", (project.raw / "cmodel/Item01.gmb").read_bytes())
    des = (project.raw / "sn01/sn01.des").read_bytes()
    project.write("sn01/sn01.des", des.replace(b'"Trap01"', '"石头"'.encode("gbk")))
    project.repak("sn01", {"falls.ifl": "水01.jpg".encode("gbk")})
    project.write("sn01/水01.jpg", image((1, 2, 3)))
    project.write("FubenBase.txt", "Id\tName\tgoodList\n2\t雪原\tsn01".encode("gbk"))
    warnings = project.must_build("level:2").warnings
    assert [str(warning.remedy).split('"')[1] for warning in warnings] == ["雪原", "水01.jpg", "石头"]
    assert all("encoding=gbk" in str(warning.remedy) for warning in warnings)
    with pytest.raises(BuildError, match="encoding=gbk"):
        project.build("level:雪原")
    project.replace("sn14/sn14.des", "D_Lookout", "炎硫岛")
    assert project.must_build("level:雪原", "level:sn14", encoding="gbk").warnings == []
    assert Gltf(project.out / "levels/sn14/level.gltf").node("炎硫岛")


def test_a_texture_with_a_suffix_added(tmp_path):
    project = stages.one_square(tmp_path, "brick.bmp", {"brick.bmp.png": image((7, 7, 7), "PNG")})
    assert stages.level(project).base_pixels("Square")[0, 0, 0] == 7


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return images.encode(Image.new("RGB", (8, 8), (128,) * 3), "JPEG", exif=exif, icc_profile=b"profile")


@pytest.mark.parametrize(
    "data",
    [
        *(image((128,) * 3, kind) for kind in ("PNG", "BMP", "TGA", "GIF", "PCX", "DDS")),
        image((0, 0, 0, 127), mode="CMYK"),
        image(128, mode="L"),
        images.encode(Image.fromarray(np.full((8, 8), 128 * 257, np.uint16)), "PNG"),
        turned_by_exif(),
    ],
    ids=["png", "bmp", "tga", "gif", "pcx", "dds", "cmyk", "grey", "16-bit", "exif"],
)
def test_any_image_under_any_extension(tmp_path, data):
    project = stages.one_square(tmp_path, "x.jpg", {"x.jpg": data})
    level = stages.level(project)
    assert np.abs(level.base_pixels("Square") - (128, 128, 128, 255)).max() <= 1
    assert not Image.open(level.base_file("Square")).info.keys() & {"exif", "icc_profile"}


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("visible=0//hidden", {"visible": "0"}),
        ("visible=0#hidden", {"visible": "0"}),
        ("visible=0 blockplayer = no", {"visible": "0", "blockplayer": "no"}),
        ('model="a b", ticket=1, 4;', {"model": "a b", "ticket": "1, 4"}),
        ("model=My Box;visible=0", {"model": "My Box", "visible": "0"}),
        ("model: Item01", {"model": "Item01"}),
        ('model "Item01"', {"model": "Item01"}),
        ("model＝“箱子”", {"model": "箱子"}),
        ("ticket=1;4", {"ticket": "1;4"}),
        ("my key = a=b", {"my key": "a=b"}),
        ("flag", {"flag": ""}),
    ],
)
def test_keys_as_modders_type_them(typed, keys):
    body = f"Object a {{\nPosition = 1 2 3;\nQuaternion: 0 1 0 0#turned\nCustom: {{\n{typed}\n}} }}"
    (entry,) = des.read(f"SceneObjects 0 DummeyObjects 1\n{body}", "d").entries
    assert entry.custom == keys
    assert entry.position == [1, 2, 3]
    assert entry.rotation == [0, 1, 0, 0]


def test_a_mistyped_pose_does_not_overwrite_the_clip_before():
    assert [span.end for span in pos.read("pose { start 0; end 1; }\npose1 { start 2 edn 3 }", "p", [])] == [1, None]
    with pytest.raises(BuildError, match="p:2: This clip has"):
        pos.read("pose { start 0 end 0 }\npsoe { start 1 end 20 }", "p", [])


def test_a_table_row_that_slipped_is_named(project):
    project.write(
        "FubenBase.txt", "Id\tName\tgoodList\n１５\tA\tsn14\n2\tB\t\tsn01\n3   C   sn01\n//4\tD\tsn01\nNotes\n"
    )
    project.settings.write_text("")
    for _ in range(2):
        assert [(warning.code, warning.line) for warning in project.must_build().warnings] == [
            ("table-row", 3),
            ("table-row", 4),
        ]
    assert [level["id"] for level in project.json("index.json")["levels"]] == ["15", "sn01"]


@pytest.mark.windows
def test_backups_do_not_win_and_a_folder_may_be_called_pak(project, built):
    for path in (
        "Level/sn14.wp",
        "cmodel/BBox01.des",
        "cmodel/BBox01.gmb",
        "sn14/sn14.gmb",
        "sn14/sn14.des",
        "sn14.pak",
    ):
        project.write(f"Backup/{path.rpartition('/')[2]}", b"old")
    entries = project.unpak("sn01")
    (project.raw / "sn01.pak").unlink()
    for name, data in entries.items():
        project.write(f"sn01.pak/{name}", data)
    project.must_build()
    assert not differing(tree(project.out), tree(built.out))


@pytest.mark.windows
def test_loose_textures_of_one_name(tmp_path):
    project = stages.one_square(tmp_path, "x.png")
    for folder, shade in (("a", 1), ("b", 1), ("c", 2)):
        project.write(f"{folder}/x.png", image((shade,) * 3, "PNG"))
        assert [warning.code for warning in project.must_build().warnings] == ["ambiguous-texture"] * (shade - 1)
    project.write("d/SN99_art/x.png", image((3,) * 3, "PNG"))
    assert stages.level(project).base_pixels("Square")[0, 0, 0] == 3
    assert project.result.warnings == []


@pytest.mark.windows
def test_a_community_stage_in_any_folder(project, sample_files):
    for suffix in ("gmb", "des"):
        project.write(f"Maps/new/我的.{suffix}.bytes", sample_files[f"sn01/sn01.{suffix}"])
    project.write("sn50/sn50.gmb", sample_files["sn01/sn01.gmb"])
    (project.raw / "loop").symlink_to("loop")
    assert "missing-des" in [warning.code for warning in project.must_build().warnings]
    assert [level["id"] for level in project.json("index.json")["levels"]] == ["2", "15", "我的"]
