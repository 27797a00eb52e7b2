"""`doit check` on Meteor: one fault at a time."""

import pytest
from support.project import image, tree

DES = "sn14/sn14.des"


FAULTS = {
    "missing-model": ("warning", lambda p: p.replace(DES, 'model="Trap01"', 'model="Trap02"'), DES, "Object D_Trap01"),
    "missing-texture": ("warning", lambda p: p.repak("sn14", {"sky.jpg": None}), "sn14/sn14.gmb", None),
    "des-mismatch": ("warning", lambda p: p.replace(DES, "Object Crag", "Object Rock"), DES, "Object Rock"),
    "des-count": ("warning", lambda p: p.replace(DES, "DummeyObjects ", "DummeyObjects 1"), DES, "# GModel"),
    "fmc-mismatch": (
        "warning",
        lambda p: p.write("cmodel/BBox01.fmc", (p.raw / "cmodel/Trap01.fmc").read_bytes()),
        "cmodel/BBox01.fmc",
        "Scene",
    ),
    "missing-pos": ("warning", lambda p: (p.raw / "cmodel/BBox01.pos").unlink(), "cmodel/BBox01.fmc", "Scene"),
    "clip-range": (
        "warning",
        lambda p: p.replace("cmodel/BBox01.pos", "end 20", "end 99"),
        "cmodel/BBox01.pos",
        "pose",
    ),
    "no-spawns": ("error", lambda p: [p.replace(DES, "ticket=5", "ticket=2") for _ in range(4)], DES, "# GModel"),
    "spawn-outside": (
        "error",
        lambda p: p.replace(DES, "0.000 -175.000 4.000", "0.000 -175.000 900"),
        DES,
        "Object D_user00",
    ),
    "spawn-no-floor": ("error", lambda p: p.replace(DES, "0.000 -175.000 4.000", "0 -600 4"), DES, "Object D_user00"),
    "bad-ticket": ("error", lambda p: p.replace(DES, "ticket=1,6", "ticket=,1,7"), DES, "ticket=,1,7"),
    "dangling-link": ("error", lambda p: p.replace("Level/sn14.wp", "4 0 110", "5 0 110"), "Level/sn14.wp", "5 0 110"),
    "link-count": ("warning", lambda p: p.replace("Level/sn14.wp", "Link 2", "Link 9"), "Level/sn14.wp", "Link 9"),
    "unknown-key": ("warning", lambda p: p.replace(DES, 'model="Item01"', 'modle="Item01"'), DES, "modle="),
    "spawn-without-name": ("warning", lambda p: p.replace(DES, 'name="user01"', ""), DES, "Object D_user01"),
    "prop-outside": ("warning", lambda p: p.replace(DES, "190.000 -90.000", "19000 -90"), DES, "Object D_Trap01"),
    "hidden-texture": ("warning", lambda p: p.write("sn14/fire1.jpg", image((1, 2, 3))), "sn14/fire1.jpg", None),
}


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_has_its_file_line_consequence_and_remedy(project, code):
    severity, damage, file, line_text = FAULTS[code]
    damage(project)
    (finding,) = project.check("check:15")
    assert finding["code"] == code
    assert finding["severity"] == severity
    assert finding["file"] == file
    assert finding["consequence"]
    assert finding["remedy"]
    if line_text:
        assert line_text in (project.raw / file).read_text().splitlines()[finding["line"] - 1]
    assert tree(project.out) == {}


def test_a_des_with_another_number_of_meshes_is_an_error_and_still_builds(project):
    (project.raw / DES).write_bytes(b"SceneObjects 1 DummeyObjects 0\nObject Sky {\n}")
    project.settings.write_text("")
    assert ("error", "des-mismatch") in {
        (finding["severity"], finding["code"]) for finding in project.check("check:15")
    }
    assert project.build("level:15").succeeded


def test_entries_past_the_announced_number(project):
    project.write(DES, (project.raw / DES).read_bytes() + b"Object D_New\n{\n}")
    (finding,) = project.check("check:15")
    assert finding["code"] == "des-count"
    assert finding["line"] == 3


@pytest.mark.parametrize(
    ("text", "message"), [("clips: {D_Trap01: 7}", "no clip 7"), ("blend: {no.jpg: alpha}", "no.jpg")]
)
def test_a_level_s_settings_are_checked(project, text, message):
    project.settings.write_text(f"levels:\n  15:\n    {text}")
    (finding,) = project.check()
    assert message in finding["message"]
    assert finding["line"] == 3


def test_an_unpacked_copy_hides_nothing(project):
    for name, data in project.unpak("sn14").items():
        project.write(f"sn14/{name}", data)
    assert project.check() == []


def test_damaged_files_are_errors_and_set_the_exit_code(project):
    assert "0 errors" in project.cli("check")
    project.repak("ctexture", {"crate.jpg": b"junk"})
    project.write("sn01/sn01.gmb", b"GMDL V1.00\xff")
    assert {finding["file"] for finding in project.check()} == {"ctexture.pak/crate.jpg", "sn01/sn01.gmb"}
    assert "2 errors" in project.cli("check", code=1)
    assert "would write into the game" in project.cli("check", "json=raw/a.json", code=3)


def test_a_dummy_put_among_the_meshes_does_not_build_in_silence(project):
    project.replace(DES, "Object Sky", "Object D_New\n{\n}\nObject Sky")
    assert [warning.code for warning in project.must_build("level:15").warnings] == ["des-mismatch"]


def test_two_entries_of_one_name_in_a_pak(project):
    project.repak("sn14", {"old/sky.jpg": image((1, 2, 3))})
    (finding,) = project.check("check:15")
    assert "hides sn14.pak/sn14/old/sky.jpg" in finding["message"]
