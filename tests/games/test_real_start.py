"""The retail stages start as data/meteor-start.json says."""

import json

import msgspec
import numpy as np
import pytest
from support.gltf import Gltf
from support.project import pixels

from pipeline.games.meteor.start import retail
from pipeline.games.meteor.start.items import Item, weather
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.spatial import Space


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "meteor-start.json").read_bytes())


def differences(project, expected):
    for level in project.json("index.json")["levels"]:
        manifest, stage = project.json(level["paths"]["json"]), expected["stages"][level["stage"]]
        placed = [placement for placement in manifest["placements"] if "model" in placement]
        assert stage["props"].keys() <= {placement["name"] for placement in placed}
        assert sorted(p["name"] for p in placed if p["pickup"]) == sorted(stage["pickups"])
        assert sorted(p["name"] for p in placed if p["pickup"] and p["active"]) == sorted(stage["pickups_present"])
        assert (manifest["weather"] or {}).get("density") == stage.get("snow", {}).get("density")
        for placement in placed:
            wanted = expected["defaults"] | stage["props"].get(placement["name"], {})
            unseen = placement["properties"].get("visible") == "0" or not wanted["visible"]
            wanted |= {"blocks": wanted["blocks"] and wanted["active"], "hidden": unseen or not wanted["active"]}
            for key in ("active", "hidden", "blocks", "clip", "loops", "frame", "damage", "breakable"):
                if placement[key] != wanted[key]:
                    yield level["stage"], placement["name"], key


def test_every_stage(real_meteor, expected):
    assert list(differences(real_meteor, expected)) == []


def test_the_table_covers_the_stages_that_we_lack_too(expected):
    assert len(expected["stages"]) == 22
    for name, stage in expected["stages"].items():
        for label, differing in stage["props"].items():
            item, wanted = Item(Node(label, 0, "prop", Pose()), None), expected["defaults"] | differing
            retail.fact_about(name, label).apply(item)
            found = msgspec.structs.asdict(item.state(False, 1)) | {"machine": item.machine}
            assert {key: found[key] for key in found.keys() & wanted} == {
                key: wanted[key] for key in found.keys() & wanted
            }
        snow = weather(retail.SCENERY.get(name, {}), 1)
        assert (snow and snow.density) == stage.get("snow", {}).get("density")


def test_the_traps_move_and_no_gate_is_drawn_twice(real_meteor):
    names = [a["name"] for n in (3, 9) for a in Gltf(real_meteor.out / f"levels/{n}/level.gltf").json["animations"]]
    # D_sn08B02 is unseen, and its clip moves only the part that hurts.
    assert len([name for name in names if name.endswith("-clip1-loop")]) == 6
    level = Gltf(real_meteor.out / "levels/12/level.gltf")

    def gates_with(kind):
        gates = [node for node in level.with_role("prop") if "APdoor" in node["name"]]
        return [
            n["name"] for n in gates if any(kind in level.nodes[child]["extras"] for child in n.get("children", ()))
        ]

    assert gates_with("part") == ["D_APdoor01"]
    assert gates_with("effect_part") == ["D_APdoor05"]


def test_masks_whose_palette_is_black_and_white(real_meteor):
    alpha = pixels(real_meteor.out / "textures/sn02/km01.jpg.alpha.png")[..., 3]
    assert alpha.mean() / 255 == pytest.approx(0.91, abs=0.01)


def test_every_spawn_has_its_ground_on_the_collision_mesh(real_meteor):
    for folder in real_meteor.out.glob("levels/*"):
        space = Space(np.concatenate(list(Gltf(folder / "collision.gltf").all_triangles())))
        for spawn in real_meteor.json(folder / "level.json")["spawns"]:
            position = np.array(spawn["position"])
            assert position - (0, space.drop(position), 0) == pytest.approx(spawn["ground"], abs=1e-3), folder.name


def test_what_breaks_has_its_clip_and_effects(real_meteor, data):
    effects = {path.name.lower().partition(".")[0] for path in (data / "meteor").rglob("*.ef*")}
    levels = [real_meteor.json(path) for path in real_meteor.out.glob("levels/*/level.json")]
    props = {(level["stage"], it["name"]): it for level in levels for it in level["placements"] if it.get("breakable")}
    assert all(it["break_clip"] and {it["hit_effect"], it["break_effect"]} <= effects for it in props.values())
    stove = props["sn12", "D_AStove01"]
    assert (stove["health"], stove["break_clip"], stove["break_effect"]) == (5000, 2, "firebrk")
