import pytest
from support.project import Project

pytest.register_assert_rewrite("support.edits")


@pytest.fixture(scope="session")
def edited(tmp_path_factory, sample_files):
    """Returns the sample game after `edit:sn14`, `level:15` and `game:sn14`. Tests must not change this project."""
    made = Project(tmp_path_factory.mktemp("edited"), sample_files, Project.SAMPLE_SETTINGS)
    made.glb = made.edit("sn14") / "sn14/sn14.glb"
    made.result = made.must_build("level:15", "game:sn14")
    return made
