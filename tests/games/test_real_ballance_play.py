"""What a ball needs, against the values in ballance-play.json. Those are in the game's own axes and units."""

import json
from collections import Counter

import numpy as np
import pytest
from support.gltf import Gltf, matrix

TO_METRES = np.array([0.25, 0.25, -0.25])
SURFACES = {None: None, 1: "stone", 2: "wood", 3: "metal", 4: "dome"}
LEVELS = ["1", "2", "4", "6", "8", "12"]


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "ballance-play.json").read_bytes())


def near(value, tolerance=1e-3):
    return pytest.approx(np.array(value, float), abs=tolerance)


def having(gltf, key):
    return [node for node in gltf.nodes if key in node.get("extras", {})]


def assert_body(body, wanted):
    assert [body[key] for key in ("friction", "bounce", "mass")] == near(
        [wanted[key] for key in ("friction", "elasticity", "mass")]
    )
    assert [body["linear_damping"], body["angular_damping"]] == near(
        [2 * wanted["linear_damping"], 2 * wanted["angular_damping"]]
    )
    assert (body["group"], body["gravity"]) == (wanted["group"], 20)
    assert body["radius"] == (wanted["radius"] / 4 if "radius" in wanted else None)
    for points, hull in zip(body["hulls"], wanted.get("hulls", []), strict=True):
        in_game = np.array(points) / TO_METRES
        assert [*in_game.min(axis=0), *in_game.max(axis=0)] == near(hull["min"] + hull["max"], 0.005)
        assert len(points) == hull["points"]


def test_every_body(real_ballance, expected):
    for model, wanted in expected["models"].items():
        found = {
            node["name"]: node for node in having(Gltf(real_ballance.out / f"models/{model.lower()}.gltf"), "body")
        }
        assert found.keys() == {body["part"] for body in wanted.get("bodies", [])}
        for own in wanted.get("bodies", []):
            body, surfaces = found[own["part"]]["extras"]["body"], wanted.get("attributes", {}).get(own["part"], {})
            assert_body(body, own)
            assert all(body[key] == own[key] for key in ("fixed", "frozen", "collides"))
            assert body["mass_centre"] == near(own["mass_centre"] * TO_METRES)
            assert [body["hit_surface"], body["roll_surface"]] == [
                SURFACES[surfaces.get(use)] for use in ("hit", "roll")
            ]
            assert body["stops_player"] == (own["collides"] and own["group"] != "Ball")


def test_every_joint_and_force(real_ballance, expected):
    for model, wanted in expected["models"].items():
        gltf = Gltf(real_ballance.out / f"models/{model.lower()}.gltf")
        names = {node["extras"]["entry"]: node["name"] for node in gltf.nodes} | {None: "world"}
        joints = {
            (own["kind"], names[own["body"]], names[own["other"]]): (own, matrix(node))
            for node in having(gltf, "joint")
            for own in [node["extras"]["joint"]]
        }
        assert joints.keys() == {(own["kind"], own["a"], own["b"]) for own in wanted.get("joints", [])}
        for own in wanted.get("joints", []):
            joint, frame = joints[own["kind"], own["a"], own["b"]]
            assert frame[:3, 3] == near(own.get("anchor", own.get("anchor_a")) * TO_METRES)
            assert "axis" not in own or frame[:3, 2] == near(own["axis"] * TO_METRES * 4)
            assert joint["limits"] == (own.get("limits") and [-end / 4 for end in own["limits"][::-1]])
            if spring := joint["spring"]:
                assert spring.pop("end") == near(own["anchor_b"] * TO_METRES)
                rates = [own["length"] / 4, own["constant"] * 4, own["damping"] * 2, own["global_damping"] * 2]
                assert list(spring.values()) == near(rates)
        forces = [(names[node["extras"]["force"]["body"]], node["extras"]["force"]) for node in having(gltf, "force")]
        forces += [("ball", node["extras"]["trigger"]) for node in having(gltf, "trigger") if "wind" in node["name"]]
        pushes = [
            (own["on"], own["direction"] * TO_METRES * 264 * own["impulse_per_step"])
            for own in wanted.get("forces", [])
        ]
        assert Counter((on, *np.round(force["newtons"], 1)) for on, force in forces) == Counter(
            (on, *newtons.round(1)) for on, newtons in pushes
        )


def test_the_swings_forces_take_turns(real_ballance):
    def cycles(model):
        forces = (node["extras"]["force"] for node in having(Gltf(real_ballance.out / f"models/{model}.gltf"), "force"))
        return [(np.sign(np.round(force["newtons"])).tolist(), force["cycle"]) for force in forces]

    assert cycles("p_modul_08") == [([1, 0, 0], [0, 0.5, 2]), ([-1, 0, 0], [1, 1.5, 2])]
    assert cycles("p_modul_26") == [([0, 0, -1], [0, 1.5, 3]), ([0, 0, 1], [1.5, 3, 3])]


def test_the_balls(real_ballance, expected):
    for name, wanted in expected["balls"].items():
        gltf = Gltf(real_ballance.out / f"models/{name.lower()}.gltf")
        body = gltf.node(name)["extras"]["body"]
        assert_body(body, wanted)
        assert len(gltf.triangles(gltf.node(name))) == wanted["triangles"]
        assert body["player"]["push"] == pytest.approx(wanted["impulse_per_step"] * 66)
        for use in ("roll", "hit"):
            assert body["player"][f"{use}_sounds"] == {
                SURFACES[int(n)]: file.lower() for n, file in wanted[use].items()
            }


@pytest.mark.parametrize("level_id", LEVELS)
def test_a_level(real_ballance, expected, level_id):
    wanted, folder = expected["levels"][level_id], real_ballance.out / "levels" / level_id
    level, manifest = Gltf(folder / "level.gltf"), real_ballance.json(f"levels/{level_id}/level.json")
    fixed = Counter(node["extras"]["body"]["fixed"] for node in having(level, "body"))
    springs = Counter(node["extras"]["joint"]["kind"] == "spring" for node in having(level, "joint"))
    flames, sprites = len(having(level, "emitter")), len(having(level, "billboard"))
    flames += 2 * sum("effect" in node["extras"] for node in having(level, "waiting"))  # They are not lit yet.
    assert list(wanted["totals"].values()) == [
        fixed[False],
        fixed[True],
        springs[False],
        springs[True],
        flames,
        sprites,
    ]

    assert manifest["sun"]["direction"] == near(expected["light"]["towards_sun_in_gltf"])
    assert manifest["sun"]["colour"] == near(wanted["light_colour"])
    for spawn, point in zip(manifest["spawns"], wanted["reset_points"], strict=True):
        frame = matrix({"translation": spawn["position"], "rotation": spawn["rotation"]})
        assert frame[:3, 3] == near(point["position"] * TO_METRES)
        assert frame[:3, 2] == near(point["x_axis"] * TO_METRES * -4, 0.01)

    def triggers(kind):
        return sorted((own for own in manifest["triggers"] if own["kind"] == kind), key=lambda own: own["sector"] or 0)

    assert [own["position"] for own in triggers("checkpoint")] == near(wanted["checkpoint_triggers"] * TO_METRES)
    assert [own["position"] for own in triggers("finish")] == near([wanted["finish_trigger"] * TO_METRES])
    assert len(triggers("fall")) == wanted["death_boxes"]
    for kind, radius in expected["triggers"].items():
        assert {own["radius"] for own in triggers(kind.replace("trafo", "transformer"))} == {radius / 4}
    for kind in ("wood", "stone", "paper"):
        count = sum(own["changes_to"] == kind for own in triggers("transformer"))
        assert count == wanted["placeholders"].get(f"P_Trafo_{kind.title()}", 0)

    assert (
        sum(not floor["stops_player"] for floor in manifest["floors"])
        == wanted["floors"]["Phys_FloorStopper"]["objects"]
    )
    assert len(manifest["floors"]) == sum(group["objects"] for group in wanted["floors"].values())
    assert manifest["audio"]["theme"] == [file.lower() for file in wanted["theme_files"]]
    assert ("thunder" in manifest["audio"]) == wanted["thunder"]
    assert manifest["players"][0]["model"] == wanted["start_ball"].lower()
    (sky_layer,) = level.materials("SkyLayer")
    assert (sky_layer["extras"]["blend"], sky_layer["extras"]["scroll"]) == (
        "additive",
        wanted["sky_layer"]["scroll_uv_per_second"],
    )
    assert {own["extras"]["blend"] for own in level.json["materials"] if own["name"].startswith("Laterne_Verlauf")} == {
        "additive"
    }


def test_every_flame_has_its_texture(real_ballance):
    level = Gltf(real_ballance.out / "levels/1/level.gltf")
    for node in having(level, "emitter"):
        material = level.json["materials"][node["extras"]["emitter"]["material"]]
        assert "particle_flames" in level.texture_file(material["pbrMetallicRoughness"]["baseColorTexture"]).name


def test_the_transformers_and_the_dome_reflect(real_ballance):
    def reflecting(model, part):
        materials = Gltf(real_ballance.out / f"models/{model}.gltf").materials(part)
        return [(own["extras"]["blend"], own["extras"].get("sphere_mapped", False)) for own in materials]

    assert reflecting("p_trafo_wood", "P_Trafo_Wood_MF") == [("opaque", True)] * 2
    assert reflecting("p_dome", "P_Dome_MF") == [("opaque", False), ("multiply", True)]
