"""`doit nightly`, and the workflow that runs it."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from support.project import CHECKOUT, need

from pipeline.export.references import broken

pytestmark = pytest.mark.slow


def test_nightly(project):
    def failures():
        cases = ElementTree.parse(project.out / "nightly/junit.xml").findall(".//testcase")
        assert len(cases) > 10
        return {(case.get("classname"), case.get("name")) for case in cases if case.find("failure") is not None}

    project.cli("level:2")
    project.cli("nightly", "cache=cache")
    assert failures() == set()
    assert not (project.root / "cache").exists()
    assert "Lantern Lake" in (project.out / "nightly/report.html").read_text("utf-8")
    (project.out / "stages/sn01.bin").write_bytes(b"")
    project.write("sn14/sn14.gmb", b"")
    project.cli("nightly", code=1)
    assert {("incremental", "stages/sn01.bin"), ("build", "read:stage/sn14"), ("build", "level:15")} <= failures()


def test_a_broken_reference_is_found(project):
    project.must_build("level:2")
    (project.out / "textures/sn01/falls2.jpg").unlink()
    (project.out / "models/bbox01.bin").write_bytes(b"")
    assert len(broken(project.out / "levels/2/level.gltf")) == 2
    assert broken(project.out / "levels/2/level.json") == ["../../textures/sn01/falls2.jpg is missing"]


def test_the_workflows_pass_actionlint():
    need(shutil.which("actionlint"), "actionlint is not on PATH")
    workflows = list((CHECKOUT / ".github/workflows").glob("*.yml"))
    assert workflows
    subprocess.run(["actionlint", *workflows], check=True)
