"""After any command, each level, model and pack is wholly the old one or wholly the new one."""

import errno
import itertools
import os
import shutil
import signal
from contextlib import suppress

import pytest
from support import stages
from support.project import Killed, Project, differing, failing_rename, image, tree
from support.wholeness import mixed

from pipeline.games.ballance.sample.game import Map
from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.sample_shapes import ball

pytestmark = pytest.mark.slow

EVERYTHING = ("level", "model", "pack")


@pytest.fixture
def project(project):
    project.must_build(*EVERYTHING)
    project.before = tree(project.out)
    return project


def replace_the_crate(project):
    studio = stages.unlit()
    for name in ("Body", "Lid"):
        studio.add(name, (0, 0, 0), [(ball(9, 4), Paint("crate.jpg"))])
    for path, data in studio.files("cmodel/BBox01").items():
        project.write(path, data)


def test_scale_belongs_to_the_whole_directory(project):
    project.must_build("level:15", scale=1)
    assert not differing(tree(project.out), project.clean_tree(*EVERYTHING, scale=1))


@pytest.mark.parametrize("word", ["level:15", "model:bbox01"])
def test_what_refers_to_a_changed_file_is_refreshed_with_its_own_choices(project, word):
    project.must_build("level:15", mode="team-deathmatch")
    project.must_build("pack:15", mode="free-for-all")
    replace_the_crate(project)
    assert "scene:2" in project.command("why", word)
    project.must_build(word)
    modes = [project.clean_tree("level", "model", "pack:2"), project.clean_tree("pack:15", mode="free-for-all")]
    assert not mixed(tree(project.out), *modes, project.clean_tree("level:15", mode="team-deathmatch"))
    assert project.json("levels/15/level.json")["mode"] == ("story" if word == "level:15" else "team-deathmatch")
    assert tree(project.out)["packs/15.glb"] == modes[1]["packs/15.glb"]


def test_a_shared_flip_book_that_grows(project):
    project.write("TexturePatch/fire.ifl", "fire0.jpg\nfire1.jpg")
    for number in range(6):
        project.write(f"TexturePatch/fire{number}.jpg", image((number, 0, 0)))
    project.must_build()
    project.write("TexturePatch/fire.ifl", "\n".join(f"fire{number}.jpg" for number in range(6)))
    project.must_build("level:15")
    assert not differing(tree(project.out), project.clean_tree(*EVERYTHING))


def test_a_level_does_nothing_for_others_that_share_no_change(project):
    project.replace("sn14/sn14.des", "D_Lookout", "D_Tower")
    project.replace("sn01/sn01.des", "D_Lookout", "D_Tower")
    assert not [step.name for step in project.must_build("level:15").tally.visited if step.name.endswith(":2")]
    assert b"D_Tower" not in tree(project.out)["levels/2/level.gltf"]


def test_a_level_that_fails_stays_whole_and_holds_back_only_what_it_shares(project):
    project.replace("sn14/sn14.des", "Position: -128.000", "Position: -28.000")
    project.write("sn14/sky.jpg", b"junk")
    project.replace("sn01/sn01.des", "D_Lookout", "D_Tower")
    project.errors()
    assert differing(tree(project.out), project.before) == ["levels/2/level.gltf", "levels/2/level.json", "packs/2.glb"]
    before = tree(project.out)
    replace_the_crate(project)
    assert "since level:15 needs the old models/bbox01.bin: level:2, model:bbox01" in project.command(code=1)
    assert differing(tree(project.out), before) == ["packs/2.glb"]
    (project.raw / "sn14/sky.jpg").unlink()
    assert "scene:2" not in project.ran()
    assert not differing(tree(project.out), project.clean_tree(*EVERYTHING))


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), Killed], ids=["undone", "killed"])
@pytest.mark.parametrize("after", [1, 2, 31])
@pytest.mark.windows
def test_a_publication_that_is_cut_short(project, error, after):
    with failing_rename(after, error), suppress(Killed):
        assert "No space left" in project.errors(scale=1)
    if error is Killed:
        project.command("levels")
        assert not differing(tree(project.out), project.clean_tree(*EVERYTHING, scale=1))
    else:
        assert tree(project.out) == project.before
        assert "not yet in place" in project.command("why", "scale=1")
        assert project.ran(scale=1) == set()
    assert not (project.out / ".rescued").exists()


@pytest.mark.windows
def test_ctrl_c_waits_for_a_publication(project, monkeypatch):
    rename, calls = os.replace, itertools.count()
    monkeypatch.setattr(
        os, "replace", lambda *paths: (next(calls) == 9 and signal.raise_signal(signal.SIGINT), rename(*paths))
    )
    with pytest.raises(KeyboardInterrupt):
        project.build(scale=1)
    assert not differing(tree(project.out), project.clean_tree(*EVERYTHING, scale=1))


def test_another_game_replaces_every_level(project, sample_files):
    other = Project(project.root / "other", {path: data for path, data in sample_files.items() if "sn01" not in path})
    replace_the_crate(other)
    refused = project.build("level:15", raw=other.raw)
    assert not refused.succeeded
    assert "The source of level:2 is gone. A build with no task removes it" in " ".join(refused.unchanged)
    assert not mixed(tree(project.out), project.before, project.clean_tree(*EVERYTHING, raw=other.raw))
    project.must_build(raw=other.raw)
    assert not differing(tree(project.out), project.clean_tree(*EVERYTHING, raw=other.raw))


def test_a_plain_build_refreshes_what_was_asked_for_by_name(project):
    project.must_build("report", "probe:2")
    replace_the_crate(project)
    project.replace("cmodel/W0_0.des", "d_tip", "d_point")
    project.must_build()
    assert not differing(tree(project.out), project.clean_tree("report", "probe:2", "pack"))


def test_what_was_asked_for_by_name_comes_back_with_its_source(project):
    project.must_build("probe:2")
    project.must_build("pack:2", object="Crag")
    before, des = tree(project.out), (project.raw / "sn01/sn01.des").rename(project.root / "away")
    project.must_build()
    assert not [path for path in tree(project.out) if path.startswith(("levels/2", "packs/2"))]
    des.rename(project.raw / "sn01/sn01.des")
    project.must_build()
    assert tree(project.out) == before


@pytest.mark.windows
def test_a_map_from_elsewhere_is_refreshed(ballance, tmp_path):
    (tmp_path / "Far.NMO").write_bytes(Map().save())
    ballance.must_build("level:far", map=tmp_path / "Far.NMO")
    ballance.must_build(scale=1)
    assert not differing(tree(ballance.out), ballance.clean_tree(scale=1, map=tmp_path / "Far.NMO"))


def test_a_map_that_is_named_like_a_level_stands_in_until_that_level_is_asked_for(ballance, tmp_path):
    fan = Map()
    fan.place("Mine", (0, 0, 0), fan.stand_in)
    (tmp_path / "Level_01.NMO").write_bytes(fan.save())
    notes = ballance.must_build("level:1", map=tmp_path / "Level_01.NMO").notes
    assert any("Level_01.NMO takes the place of the game's own level 1" in note for note in notes)
    ballance.must_build("model", scale=1)
    ballance.must_build()
    assert b"Mine" in tree(ballance.out)["levels/1/level.gltf"]
    assert any(note.startswith("Dropped map=") for note in ballance.must_build("level:1").notes)
    assert b"Mine" not in tree(ballance.out)["levels/1/level.gltf"]


def test_without_its_state_a_directory_still_stays_whole(project):
    project.must_build("level:15", mode="team-deathmatch")
    shutil.rmtree(project.out / ".state")
    project.must_build("level:2", scale=1)
    assert project.json("levels/15/level.json")["mode"] == "team-deathmatch"
    cleans = [project.clean_tree(*EVERYTHING, scale=1, **mode) for mode in ({}, {"mode": "team-deathmatch"})]
    assert not mixed(tree(project.out), *cleans)


def test_clean_keeps_what_others_refer_to(project):
    assert "kept, because other outputs refer to them: models/bbox01.bin" in project.command("clean", "model:bbox01")
    project.command("clean", "-c", "level:2")
    assert "stages/sn01.bin" not in tree(project.out)
    assert not mixed(tree(project.out), project.before)
