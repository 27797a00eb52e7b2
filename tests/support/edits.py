"""This module states exactly what each edit of in_blender/editing.py must change in a level."""

import numpy as np
import pytest

from support import levels


def assert_each_changes_only_its_own(project, folder, level_id, original, house, painted):
    """Builds the mod of each edit in `folder`, and checks which objects have changed.

    `original` is the level's snapshot before the edits. `painted` names the objects that have the edited material.
    """
    waypoint = f"waypoint {sum(name.startswith('waypoint ') for name in original)}"
    before, stage, found = original, next(folder.glob("move/*")).name, {}
    target = project.root / f"mod/{stage}/{stage}.glb"
    target.parent.mkdir(parents=True, exist_ok=True)

    def after(edit):
        """Returns the names of the objects that an edit has changed."""
        nonlocal before
        target.write_bytes((folder / edit / stage / target.name).read_bytes())
        project.must_build(f"level:{level_id}", mod=project.root / "mod")
        found.clear()
        found.update(now := levels.snapshot(project.out, level_id))
        names, before = levels.changed(before, now), now
        return names

    def placed(name):
        return found[name]["placements"][0]

    def shift_of(name):
        return np.subtract(found[name]["blocks"][0], original[name]["blocks"][0])

    assert after("nothing") == set()
    assert after("move") == {house} and shift_of(house) == pytest.approx([5, 0, 0], abs=1e-3)
    assert after("edit-mode") == {house} and shift_of(house) == pytest.approx([5, 1, 0], abs=1e-3)
    assert after("cube") == {"Block"} and "blocks" in found["Block"]
    crate, *loot = sorted(after("copy"))
    assert loot and [placed(name)["container"] for name in loot] == [crate] * len(loot)
    assert placed(crate)["health"] == 100 and placed(crate)["blocks"] and not placed(loot[0])["active"]
    assert after("delete") == {"D_user02"} and "D_user02" not in found
    (prop,) = after("prop")
    assert (placed(prop)["model"], placed(prop)["breakable"], placed(prop)["blocks"]) == ("bbox01", True, True)
    (spawn,) = after("spawn")
    assert found[spawn]["spawns"][0]["team"] == "B"
    assert after("effect") == {"D_Embers"} and placed("D_Embers")["effect"] == "Embers"
    assert after("volume") == {"damage_volume"} and found["damage_volume"]["volumes"][0]["damage"] == 45
    assert after("waypoint") == {"waypoint 0", waypoint} and found[waypoint]["links"] == [[0, "run"]]
    assert after("link") == {"waypoint 1", waypoint} and found[waypoint]["links"] == [[0, "run"], [1, "jump"]]
    assert after("modes") == {"D_BBox01"} and placed("D_BBox01")["modes"] == ["free-for-all", "team-deathmatch"]
    assert after("blocking") == {house} and "blocks" not in found[house]
    assert after("key") == {house} and found[house]["at_start"]["properties"]["owner"] == "孟 星魂"
    assert after("paint") == painted
    assert len(list((project.out / f"textures/{stage}.glb").iterdir())) == 1
    assert after("blend") == painted and "'destination': 'one'" in repr(found[min(painted)]["drawn"])
    assert after("hide") == set()
