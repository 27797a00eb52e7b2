"""`doit nightly`, and the workflow that runs it."""

import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from support.project import CHECKOUT, need

from pipeline.export.references import broken

pytestmark = pytest.mark.slow


def page(project):
    return (project.out / "nightly/report.html").read_text("utf-8")


@pytest.mark.windows
def test_nightly(project):
    def failures():
        cases = ElementTree.parse(project.out / "nightly/junit.xml").findall(".//testcase")
        assert len(cases) > 10
        return {(case.get("classname"), case.get("name")) for case in cases if case.find("failure") is not None}

    project.cli("level:2")
    (scratch := project.root / "scratch").mkdir()
    output = project.cli("nightly", "cache=cache", env=os.environ | {"TMPDIR": str(scratch)})
    assert "scratch" not in output
    assert os.path.join("nightly", "report.html") in output
    assert failures() == set()
    assert not (project.root / "cache").exists()
    assert re.search(r"The nightly passed.*<time>\d{4}-\d\d-\d\d \d\d:\d\d.*Lantern Lake", page(project), re.DOTALL)
    assert all(f'id="{kind}:' in page(project) for kind in ("fighter", "model", "effect"))
    (project.out / "stages/sn01.bin").write_bytes(b"")
    project.write("sn14/sn14.gmb", b"")
    project.cli("nightly", code=1)
    assert {("incremental", "stages/sn01.bin"), ("build", "read:stage/sn14"), ("build", "level:15")} <= failures()
    assert re.search(r"The nightly failed.*sn14/sn14.gmb.*stages/sn01.bin.*Winter Terrace", page(project), re.DOTALL)


def test_a_nightly_that_cannot_start_replaces_last_night_s_success(project):
    project.command("nightly")
    shutil.rmtree(project.raw)
    project.command("nightly", code=3)
    assert re.search(r"The nightly failed.*There is no such folder", page(project), re.DOTALL)
    assert ElementTree.parse(project.out / "nightly/junit.xml").getroot().get("failures") == "1"


@pytest.mark.windows
def test_a_broken_reference_is_found(project):
    project.must_build("level:2")
    (project.out / "textures/sn01/falls2.jpg").unlink()
    (project.out / "models/bbox01.bin").write_bytes(b"")
    assert len(broken(project.out / "levels/2/level.gltf")) == 2
    assert list(map(str, broken(project.out / "levels/2/level.json"))) == ["../../textures/sn01/falls2.jpg is missing"]


def test_the_workflows_pass_actionlint():
    need(shutil.which("actionlint"), "actionlint is not on PATH")
    workflows = list((CHECKOUT / ".github/workflows").glob("*.yml"))
    assert workflows
    subprocess.run(["actionlint", *workflows], check=True)
