"""Names and text files in each encoding that people save them in."""

import pytest
from support import stages
from support.project import Project

from pipeline.games.meteor import lint
from pipeline.games.meteor.sample.studio import Paint


def stage_with(root, name, encoding, as_text):
    stored, studio = name.encode(encoding), stages.unlit()
    studio.add("Q" * len(stored), (0, 0, 0), [(stages.square(), Paint(None))])
    files = studio.files("sn99/sn99", as_text)
    return Project(root, {path: data.replace(b"Q" * len(stored), stored) for path, data in files.items()})


@pytest.mark.parametrize("as_text", [False, True], ids=["gmb", "gmc"])
@pytest.mark.parametrize("name", ["開花程式", "屋頂01", "地板"])
def test_big5_names_get_one_warning_whose_advice_works(tmp_path, name, as_text):
    project = stage_with(tmp_path, name, "big5", as_text)
    (warning,) = project.must_build().warnings
    assert warning.code == "encoding"
    assert warning.remedy == f'If "{name}" is meant, the file is in Big5. Set encoding=big5.'
    assert stages.level(project, encoding="big5").node(name)
    assert project.result.warnings == []
    assert project.must_build(encoding="gb18030").warnings == []


def test_big5_names_in_a_skeleton(project, sample_files):
    project.write("pmodel/p0.bnc", sample_files["pmodel/p0.bnc"].replace(b"bau_Head", "頭部".encode("big5")))
    (warning,) = project.must_build("fighter:p0").warnings
    assert warning.file == "pmodel/p0.bnc" and '"頭部" is meant' in warning.remedy


def test_a_gbk_name_that_is_also_valid_utf_8(tmp_path):
    (warning,) = stage_with(tmp_path, "石头", "gbk", as_text=True).must_build().warnings
    assert '"石头" is meant' in warning.remedy and "encoding=gbk" in warning.remedy


def test_names_that_were_read_correctly_get_no_warning():
    names = ["对象01", "长方体", "圣诞长靴", "癞", "石頭", "紅旗", "樓梯", "磚", "網", "乾坤怒影斬", "炎硫島"]
    for listed in (names, *([name] for name in names)):
        assert lint.of_names(listed, "f", None) == []
