"""Names and text files in each encoding that people save them in."""

import codecs
import json

import pytest
from support import stages
from support.gltf import Gltf
from support.project import Project, differing, tree

from pipeline.games.meteor import lint
from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.studio import Paint
from pipeline.io import text


def stage_with(root, name, encoding, as_text):
    stored, studio = name.encode(encoding), stages.unlit()
    studio.add("Q" * len(stored), (0, 0, 0), [(stages.square(), Paint(None))])
    files = studio.files("sn99/sn99", as_text)
    return Project(root, {path: data.replace(b"Q" * len(stored), stored) for path, data in files.items()})


@pytest.mark.parametrize("as_text", [False, True], ids=["gmb", "gmc"])
@pytest.mark.parametrize("name", ["開花程式", "屋頂01", "地板"])
@pytest.mark.windows
def test_big5_names_get_one_warning_whose_advice_works(tmp_path, name, as_text):
    project = stage_with(tmp_path, name, "big5", as_text)
    (warning,) = project.must_build().warnings
    assert warning.code == "encoding"
    assert str(warning.remedy) == f'If "{name}" is meant, the file is in Big5. Set encoding=big5.'
    assert stages.level(project, encoding="big5").node(name)
    assert project.result.warnings == []
    assert project.must_build(encoding="gb18030").warnings == []


def test_big5_names_in_a_skeleton(project, sample_files):
    project.write("pmodel/p0.bnc", sample_files["pmodel/p0.bnc"].replace(b"bau_Head", "頭部".encode("big5")))
    (warning,) = project.must_build("fighter:p0").warnings
    assert warning.file == "pmodel/p0.bnc" and '"頭部" is meant' in str(warning.remedy)


@pytest.mark.windows
def test_a_gbk_name_that_is_also_valid_utf_8(tmp_path):
    (warning,) = stage_with(tmp_path, "石头", "gbk", as_text=True).must_build().warnings
    assert '"石头" is meant' in str(warning.remedy) and "encoding=gbk" in str(warning.remedy)


def test_names_that_were_read_correctly_get_no_warning():
    names = ["对象01", "长方体", "圣诞长靴", "癞", "石頭", "紅旗", "樓梯", "磚", "網", "乾坤怒影斬", "炎硫島"]
    for listed in (names, *([name] for name in names)):
        assert lint.of_names(listed, "f", None) == []


TEXT_SUFFIXES = (".des", ".gmc", ".fmc", ".pos", ".wp", ".ifl", ".skc", ".bnc", ".pst", ".txt", ".json", ".yaml")
# In Big5 and GBK, some of these characters end in the byte of a brace or a backslash.
CHINESE = {"D_Trap01": "木人功夫", "bau_Head": "頭部打開", "Sword": "木劍", "fire1.jpg": "火焰一.jpg"}
NOTEPAD = {
    "utf-8": (b"", "utf-8"),
    "utf-8 with bom": (codecs.BOM_UTF8, "utf-8"),
    "utf-16 le": (codecs.BOM_UTF16_LE, "utf-16-le"),
    "utf-16 be": (codecs.BOM_UTF16_BE, "utf-16-be"),
    "ansi": (b"", None),
}


def game_saved_by_notepad(root, sample_files, form, line_end, code_page=None):
    """Builds the sample with Chinese names and comments, and with every text file saved in one way."""
    bom, encoding = NOTEPAD[form]

    def saved(content, name):
        for english, chinese in CHINESE.items():
            content = content.replace(english, chinese)
        sign = "//" if name.endswith(".pst") else "#"
        content = content if name.endswith((".txt", ".json")) else f"{sign} 修改說明\n{content}"
        return bom + content.replace("\r", "").replace("\n", line_end).encode(encoding or code_page or "gbk")

    project = Project(root, sample_files)
    entries = project.unpak("sn14")
    loose = {"sn14/fire.ifl": entries["fire.ifl"], "sn14/火焰一.jpg": entries["fire1.jpg"]}
    rows = {"LevelData": {"15": {"Name": "燈籠湖", "sceneItems": "sn14"}}}
    tables = {
        "FubenBase.txt": writers.write_table([(15, "燈籠湖", "sn14")]).partition(b"\n")[2],
        "Level.json": json.dumps(rows, ensure_ascii=False, indent=1).encode(),
    }
    for path, data in (sample_files | loose | tables).items():
        project.write(path, saved(data.decode(), path) if path.lower().endswith(TEXT_SUFFIXES) else data)
    project.settings.write_bytes(saved("levels:\n  15:\n    hide: [Crag]\n", "pipeline.yaml"))
    variables = {"encoding": code_page} if code_page else {}
    assert project.must_build("level:15", "model", "fighter", **variables).warnings == []
    project.must_build("level:燈籠湖", table="Level.json", build=project.out / "../json", **variables)
    return project


@pytest.fixture(scope="module", params=[None, "big5"], ids=["default", "big5"])
def plainly_saved(request, tmp_path_factory, sample_files):
    project = game_saved_by_notepad(tmp_path_factory.mktemp("plain"), sample_files, "ansi", "\n", request.param)
    assert project.json("index.json")["levels"][0]["name"] == "燈籠湖"
    assert Gltf(project.out / "levels/15/level.gltf").node("木人功夫")
    assert Gltf(project.out / "fighters/p0.gltf").node("頭部打開")
    assert Gltf(project.out / "models/w0_0.gltf").node("木劍")
    return request.param, tree(project.out)


@pytest.mark.slow
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("form", NOTEPAD)
def test_every_text_format_however_notepad_saves_it(tmp_path, sample_files, plainly_saved, form, line_end):
    code_page, wanted = plainly_saved
    assert not differing(tree(game_saved_by_notepad(tmp_path, sample_files, form, line_end, code_page).out), wanted)


@pytest.mark.parametrize("form", ["utf-8 with bom", "utf-16 le", "utf-16 be"])
def test_a_bom_wins_over_a_code_page_in_which_any_bytes_are_valid(form):
    bom, encoding = NOTEPAD[form]
    assert text.decode(bom + "Object Geländer\r\n".encode(encoding), "f", "cp1252") == "Object Geländer\n"
