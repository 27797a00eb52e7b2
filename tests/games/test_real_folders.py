"""The folders that people really have: a whole Unity project, mods, and copies of all kinds."""

import json
import os
import shutil

import pytest
from support.project import Project, differing, image, tree

from pipeline import layout, limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats.pak import write_pak

pytestmark = pytest.mark.slow

RED = image((255, 0, 0))
TABLE = {"LevelData": {"1": {"Id": 1, "Name": "炎硫岛", "sceneItems": "sn14", "BgmName": "S7", "Pass": [1, 2]}}}


@pytest.fixture
def unity(tmp_path, project, sample_files):
    files = {f"Assets/Resources/Data/{path}.bytes": data for path, data in sample_files.items() if path[-4:] != ".pak"}
    for pak in ("sn14", "sn01", "ctexture", "ETexture", "Waves"):
        files |= {f"Assets/Resources/Art/{pak}/{name}": data for name, data in project.unpak(pak).items()}
    files |= {"ProjectSettings/ProjectVersion.txt": b"", "Assets/Resources/Level.json": json.dumps(TABLE).encode()}
    made = Project(tmp_path / "unity", files, Project.SAMPLE_SETTINGS)
    made.out = made.raw / "Assets/Built"
    return made


def test_a_unity_project_builds_into_its_own_assets(unity, built, sample_files, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 500)
    for number in range(2000):
        unity.write(f"Library/Artifacts/{number % 50}/{number}", b"")
    unity.write("Library/sn14/sky.jpg", RED)
    unity.write("Assets/Materials/sn14/sky.jpg", RED)
    unity.write("Assets/sn14/sn14.gmb", sample_files["sn14/sn14.gmb"])
    unity.write("Backup/sn14/sn14.des", sample_files["sn01/sn01.des"] + b"# old")
    (warning,) = unity.must_build().warnings
    assert str(warning).startswith("Assets/Resources/Data/sn14/sn14.des.bytes: It differs from Backup/sn14/sn14.des.")
    assert not differing(tree(unity.out), tree(built.out))
    assert unity.ran() == set()
    with pytest.raises(BuildError, match="Choose a new folder"):
        unity.build(build=unity.raw / "Assets/Resources")


def test_a_copied_build_or_an_imported_package_hides_no_repaint(project):
    project.must_build()
    shutil.copytree(project.out, project.raw / "copy", ignore=shutil.ignore_patterns(".state"))
    shutil.copytree(project.out / "textures", project.raw / "imported")
    project.write(f"imported/{layout.MARKER}", "")
    project.repak("sn14", {"sky.jpg": RED})
    project.must_build()
    assert (project.out / "textures/sn14/sky.jpg").read_bytes() == RED


def test_a_folder_that_cannot_be_listed_is_a_warning(project, monkeypatch):
    def scandir(path, scan=os.scandir):
        if "private" in str(path):
            raise PermissionError(13, "Permission denied")
        return scan(path)

    project.write("private/file", "")
    monkeypatch.setattr(os, "scandir", scandir)
    assert [warning.label for warning in project.must_build().warnings] == ["unlisted-folder:private/"]


def test_the_later_table_is_read_on_request_and_pointed_out(unity):
    assert "FubenBase.txt.bytes. Assets/Resources/Level.json may be" in unity.command("levels")
    for table in ("Assets/Resources/Level.json", unity.raw / "Assets/Resources/Level.json"):
        unity.must_build("level:1", table=table)
        manifest = unity.json("levels/1/level.json")
        assert [manifest[key] for key in ("name", "stage", "music")] == ["炎硫岛", "sn14", "S7"]
        assert manifest["table"]["pass"] == "[1, 2]"


def test_a_project_without_meshes_is_told_so_and_a_mod_brings_them(unity, built, tmp_path):
    for stage in ("sn14", "sn01"):
        (tmp_path / "meshes" / stage).mkdir(parents=True)
        (unity.raw / f"Assets/Resources/Data/{stage}/{stage}.gmb.bytes").rename(
            tmp_path / f"meshes/{stage}/{stage}.gmb"
        )
    for words in (["level:15"], []):
        with pytest.raises(BuildError, match=r"is there, but its meshes, sn\d+.gmb, are not. An install of the game"):
            unity.build(*words)
    unity.must_build(mod=tmp_path / "meshes")
    assert not differing(tree(unity.out), tree(built.out))


def test_an_install_as_the_mod_warns_only_of_files_that_really_differ(unity, project):
    des = "sn14/sn14.des"
    unity.write(f"Assets/Resources/Data/{des}.bytes", (project.raw / des).read_bytes().replace(b"\r\n", b"\n") + b"\n")
    assert unity.must_build(mod=project.raw).warnings == []
    project.replace(des, "D_Lookout", "D_Outlook")
    (warning,) = unity.must_build(mod=project.raw).warnings
    assert f"It differs from the mod's {des}." in str(warning)


def test_a_mod_s_texture_that_is_not_used_is_a_warning_whose_remedy_works(unity, tmp_path):
    mod, right = Project(tmp_path / "mod", {"sn14/sky.jpg": RED}), "Assets/Resources/Art/sn14/sky.jpg"
    (warning,) = unity.must_build(mod=mod.raw).warnings
    assert f"move it to {right} inside the mod" in str(warning)
    mod.write(right, RED)
    assert unity.must_build(mod=mod.raw).warnings == []
    assert (unity.out / "textures/sn14/sky.jpg").read_bytes() == RED


def test_mods_give_what_copying_them_over_the_game_would(project, tmp_path):
    des = (project.raw / "sn14/sn14.des").read_bytes()
    pak = write_pak("sn01", project.unpak("sn01") | {"sky.jpg": RED})
    mods = [
        Project(tmp_path / "one", {"SN14/SN14.DES": des.replace(b"D_Lookout", b"D_One"), "sn01.pak": pak}),
        Project(tmp_path / "two", {"sn14/sn14.des": des.replace(b"D_Lookout", b"D_Two"), "sn14/sky.jpg": RED}),
    ]
    project.must_build()
    project.settings.write_text(f"{Project.SAMPLE_SETTINGS}\nmod: ['{mods[0].raw}', '{mods[1].raw}']", "utf-8")
    assert project.must_build(workers=1).warnings == []
    with pytest.raises(BuildError, match="would write into the game"):
        project.build(build=mods[0].raw / "out")
    project.settings.write_text(Project.SAMPLE_SETTINGS, "utf-8")
    shutil.copytree(mods[1].raw, project.raw, dirs_exist_ok=True)
    project.write("sn01.pak", pak)
    assert not differing(tree(project.out), project.clean_tree())


def test_accepted_warnings_are_not_shown_and_do_not_fail_a_strict_build(project):
    project.repak("sn14", {"sky.jpg": None, "amist.bmp": None})
    assert "[missing-texture:sky.jpg]" in project.command("strict=1", "accept=missing-mask", code=1)
    project.settings.write_text("accept: [missing-mask:a*, 'missing-texture:SKY.jpg']")
    assert "warning" not in project.command("strict=1")
    assert project.check() == []
