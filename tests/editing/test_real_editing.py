"""The real stages go through `edit`, Blender and `game`, and come back the same."""

import json

import numpy as np
import pytest
from support import cob, edits, glbs, levels
from support.project import Project

from pipeline.games.meteor.formats.cob import Grid
from pipeline.games.meteor.install import collision

STAGES = [f"sn{number:02}" for number in (1, 2, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 16, 17, 19, 20, 22)]


@pytest.fixture(scope="module")
def trip(tmp_path_factory, data, blender):
    """A project whose mods are `edit`'s GLBs and then Blender's, with its levels and the game's files built."""
    made = Project(tmp_path_factory.mktemp("trip"), raw=data / "meteor")
    files = sorted(made.edit().glob("*/*.glb"))
    edited = {"file": made.root / "mod/sn13/sn13.glb", "house": "ian1633", "material": "sn13h02.jpg"}
    made.without_preview = blender.run(
        "editing.several",
        round_trips={"files": files, "folder": made.root / "saved"},
        edit_in_turn=edited | {"folder": made.root / "edits"},
    )["round_trips"]
    made.must_build("level", "game", mod=made.root / "saved", workers=2)
    return made


def differences(built, original):
    ids = [level["id"] for level in original.json("index.json")["levels"]]
    pairs = {level: (levels.snapshot(built.out, level), levels.snapshot(original.out, level)) for level in ids}
    assert len(pairs) == 18
    assert all(list(ours) == list(theirs) for ours, theirs in pairs.values())
    return {level: names for level, pair in pairs.items() if (names := levels.changed(*pair))}


def test_every_stage_comes_back_from_blender_and_from_the_games_files(trip, real_meteor, tmp_path):
    assert len(list(trip.root.glob("saved/*/*.glb"))) == len(STAGES)
    assert differences(trip, real_meteor) == {}
    again = Project(tmp_path, raw=real_meteor.raw)
    again.must_build("level", mod=trip.out / "game", workers=2)
    assert differences(again, real_meteor) == {}
    assert {model for models in trip.without_preview.values() for model in models} == {"HOT", "W6_5"}


def test_one_edit_of_each_kind_changes_only_what_it_should(trip, real_meteor, tmp_path):
    original = levels.snapshot(real_meteor.out, 14)
    painted = {name for name, it in original.items() if "'sn13h02.jpg'" in repr(it.get("drawn"))}
    project = Project(tmp_path, raw=real_meteor.raw)
    edits.assert_each_changes_only_its_own(project, trip.root / "edits", 14, original, "ian1633", painted)


@pytest.mark.parametrize("stage", STAGES)
def test_a_cob_is_like_the_originals_and_has_every_blocking_face(trip, data, stage):
    triangles, blocking = cob.triangles_and_blocking(*glbs.game_files(trip.out / "game", stage))
    ours = cob.Cob((trip.out / f"game/{stage}/{stage}.cob").read_bytes())
    assert ours.faces == set(blocking) and ours.missed(triangles, blocking) == []
    original = json.loads((data / "meteor-originals.json").read_bytes())["stages"][stage]["cob"]
    grid = Grid(*(np.array(original[key]) for key in ("low", "high", "cell")))
    assert grid.counts.tolist() == original["counts"]
    cells, _ = collision.references(grid, triangles[blocking], "f")
    print(stage, f"{len(cells) / original['references'] - 1:+.2%}")  # `pytest -rP` shows the figure for the docs.
    assert len(cells) == pytest.approx(original["references"], rel=0.02)
