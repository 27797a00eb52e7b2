"""The game's effects and sounds, against figures that were worked out without our code."""

import json
from collections import Counter

import pytest
from support.gltf import Gltf, assert_valid
from support.posing import posed
from support.project import Project

from pipeline.games.meteor.formats import ef


@pytest.fixture(scope="module")
def effects(tmp_path_factory, data):
    made = Project(tmp_path_factory.mktemp("effects"), raw=data / "meteor")
    made.result = made.must_build("effect", scale=1, workers=2)
    return made


@pytest.fixture(scope="module")
def expected(data):
    listed = json.loads((data / "meteor-effects-fighters.json").read_bytes())["effects"]
    return {name: figures for name, figures in listed.items() if figures["kinds"]}


def test_every_effect_with_elements_is_valid(effects, expected):
    assert assert_valid(effects.out) == len(expected) == 736
    assert [warning.code for warning in effects.result.warnings] == ["missing-model"]


def test_figures(effects, expected):
    for name, wanted in expected.items():
        gltf = Gltf(effects.out / f"effects/{name.lower()}.gltf")
        own = [node | node["extras"] for node in gltf.nodes if "element" in node["extras"]]
        sounds = [node["sound"] for node in own if "sound" in node]
        assert {
            "kinds": Counter(node["element"]["kind"].upper() for node in own),
            "keys": sum(len(e.keys) for e in ef.read((effects.raw / f"SFX/{name}.ef").read_bytes(), name, None)),
            "duration": pytest.approx(gltf.json["scenes"][0]["extras"]["duration"], abs=0.001),
            "drawn": sum("mesh" in node or "model" in node for node in own),
            "particles": sum(node["emitter"]["count"] for node in own if "emitter" in node),
        } == {key: wanted[key] for key in ("kinds", "keys", "duration", "drawn", "particles")}, name
        assert {sound["name"] for sound in sounds if gltf.file(sound["uri"]).is_file()} == set(wanted.get("sounds", ()))
        textures = wanted.get("textures", ())
        if "MODEL" not in wanted["kinds"] and not any(texture.endswith(".ifl") for texture in textures):
            stems = {texture.partition(".")[0] for texture in textures}
            assert {image["name"].partition(".")[0] for image in gltf.json.get("images", ())} <= stems, name


def test_where_each_shape_is_halfway_through(effects, expected):
    checked = 0
    for name, wanted in expected.items():
        gltf = Gltf(effects.out / f"effects/{name.lower()}.gltf")
        animation = next((a for a in gltf.json.get("animations", ()) if "duration" in a["extras"]), None)
        for element, time, origin in wanted.get("origins", ()):
            places = posed(gltf, animation, time)[:, :3, 3]
            namesakes = [
                place for node, place in zip(gltf.nodes, places, strict=True) if node["extras"]["name"] == element
            ]
            assert pytest.approx(origin, abs=0.05) in namesakes, (name, element)
            checked += 1
    assert checked > 100


def test_levels_have_their_effects_and_sounds(real_meteor):
    levels = [json.loads(path.read_bytes()) for path in real_meteor.out.glob("levels/*/level.json")]
    teleporters = next(level for level in levels if level["stage"] == "sn22")
    drawn = Gltf(real_meteor.out / f"levels/{teleporters['id']}/level.gltf")
    present = [p for p in teleporters["placements"] if "effect" in p and teleporters["mode"] in p["modes"]]
    assert len([node for node in drawn.nodes if "effect_duration" in node["extras"]]) == len(present) > 0
    waves = real_meteor.unpak("Waves")
    for level in levels:
        folder = real_meteor.out / "levels" / level["id"]
        loaded = {file for step in level["load"]["steps"] for file in step["files"]}
        for sound in (sound for sound in level["sounds"] if level["mode"] in sound["modes"]):
            assert sound["uri"] in loaded
            assert (folder / sound["uri"]).read_bytes() in waves.values()
    assert {sound["effect"] for level in levels for sound in level["sounds"]} >= {"sswfall", "ssriver", "deathkn1"}
