"""Each rule about a level, on a scene made in memory, in every writer."""

import numpy as np
import pytest
from support import scenes
from support.gltf import assert_valid
from support.scenes import corners, everywhere

from pipeline.render.renderer import Camera, Renderer
from pipeline.scene.animation import Animation, Clip, Timeline
from pipeline.scene.compose import Assets, compose
from pipeline.scene.materials import Material, Sun
from pipeline.scene.nodes import Look, Node, Places, Pose, Rules, Volume, Wave
from pipeline.scene.passes.merging import merged
from pipeline.scene.passes.selection import selected
from pipeline.scene.physics import Physics, Sensor, Solid
from pipeline.scene.start import Breaking, Pickup, PropState

QUARTER_TURN = (0, 0.5**0.5, 0, 0.5**0.5)
BLOCKS = Rules(blocks=True)
TRIANGLE = np.eye(3)

BREAKS = Breaking(100, 1, "hit", "burst")


def mesh(name, entry, x=0, **parts):
    return Node(name, entry, "static", Pose((x, 0, 0)), **parts)


def prop(name, entry, model, x=0, **parts):
    return Node(name, entry, "prop", Pose((x, 0, 0)), places=Places(model, model), **parts)


def crate():
    """Its three boards stand still in clip 0, and the last one flies off in clip 1."""
    made = scenes.asset(
        "model", [mesh(f"Board{number}", number, 2 * number, rules=BLOCKS) for number in range(3)], "crate"
    )
    positions = np.float32([[(0, 0, 0), (2, 0, 0), (4, height, 0)] for height in (0, 0, 5)])
    clips = [Clip("clip0", 0, 1, True), Clip("clip1", 1, 2, False)]
    made.animation = Animation(30, [0, 1, 2], positions, np.float32([[(0, 0, 0, 1)] * 3] * 3), clips)
    return made


def glow():
    made = scenes.asset("effect", [mesh("Glow", 0, 10)], "glow")
    made.timeline = Timeline(1, [])
    return made


def spawn(name, entry, position, **parts):
    return Node(name, entry, "spawn", Pose(position), **parts)


def test_a_spawn_stands_on_the_first_collider_below_it(written):
    floors = [Node(f"Floor{y}", y, "static", Pose((0, y, 0)), rules=Rules(blocks=y != 4)) for y in (0, 2, 4, 8)]
    places = {"High": (0.25, 6, 0.25), "Sunk": (0.25, -1, 0.25), "Deep": (0.25, -2, 0.25), "Aside": (0.6, 6, 0.6)}
    level = written([*floors, *(spawn(name, 10 + n, at) for n, (name, at) in enumerate(places.items()))], eye_height=2)
    grounds = {"High": [0.25, 2.5, 0.25], "Sunk": [0.25, 0.5, 0.25], "Deep": None, "Aside": None}
    assert {it["name"]: it["ground"] for it in level.json["spawns"]} == grounds
    assert {name: level.gltf.node(name)["extras"]["ground"] for name in places} == grounds
    assert {name: level.godot[f"Objects/{name}"].extras["ground"] for name in places} == grounds


def test_a_spawn_stands_on_a_prop_only_where_that_prop_blocks(written):
    nodes = [prop("Crate", 0, "crate", rules=Rules(modes=("a", "b"))), spawn("Player", 1, (2.25, 3, 0.25))]
    states = {"a": {0: PropState(blocks=True)}, "b": {0: PropState(blocks=True, active=False)}}
    level = written(nodes, [crate()], states, modes=("a", "b", "c"), mode="a")
    grounds = [(it["modes"], it["ground"]) for it in level.json["spawns"]]
    assert grounds == [(["a"], [2.25, 0.5, 0.25]), (["b", "c"], None)]
    assert [it["modes"] for it in level.json["placements"]] == [["a", "b"], ["a", "b", "c"]]
    assert level.gltf.node("Player")["extras"]["ground"] == grounds[0][1]
    assert [level.unity[f"Modes/{mode}/Player"].names for mode in "abc"] == [["Ground"], [], []]
    assert level.godot["Objects in a/Player/Ground"].matrix[:3, 3].tolist() == grounds[0][1]


def test_a_spawn_does_not_stand_on_a_floor_that_lets_the_player_through(written):
    stopper = Physics(Solid(friction=1, bounce=0, group="", stops_player=False))
    level = written([mesh("Stopper", 0, rules=BLOCKS, physics=stopper), spawn("Player", 1, (0.25, 3, 0.25))])
    assert level.json["spawns"][0]["ground"] is None


def test_a_mesh_under_a_moved_parent(written):
    hand = mesh("Hand", 40, 1, parent=7, rules=Rules(blocks=True, volume=Volume("kill")))
    level = written([hand, Node("Elbow", 7, "marker", Pose((0, 5, 0), QUARTER_TURN))])
    assert everywhere(level.drawn()) == everywhere(level.solid()) == {(0, 5, -2), (0, 6, -1), (1, 5, -1)}
    bounds = [[0, 5, -2], [1, 6, -1]]
    assert np.allclose(list(level.json["volumes"][0]["bounds"].values()), bounds, atol=1e-6)
    assert np.allclose(level.unity["Common/Hand (kill)"].trigger_bounds(), bounds, atol=1e-6)
    assert_valid(level.folder)


def test_a_placed_model_keeps_its_hierarchy_and_its_clip_finds_its_node(written):
    arm = scenes.asset("model", [mesh("Hand", 40, 1, parent=7), Node("Elbow", 7, "marker", Pose((0, 5, 0)))], "arm")
    positions = np.float32([[(0, 5, 0), (1, 0, 0)], [(0, 5, 0), (3, 0, 0)]])
    arm.animation = Animation(30, [7, 40], positions, np.float32([[(0, 0, 0, 1)] * 2] * 2), [Clip("reach", 0, 1, True)])
    level = written([prop("Prop", 9, "arm")], [arm], clips={"prop": 0})
    assert everywhere(level.drawn()) == corners(np.add(TRIANGLE, (1, 5, 0)))
    ((target, _, _, values),) = level.gltf.channels(level.gltf.animation("Prop-reach-loop"))
    assert (level.gltf.nodes[target["node"]]["name"], values[-1].tolist()) == ("Hand", [3, 0, 0])
    assert level.package.prefab(seconds=1 / 60)["Common/Prop/Elbow/Hand"].values["Position"][0] == pytest.approx(
        2, 1e-3
    )


def test_a_prop_is_a_volume_exactly_if_it_hurts_at_the_start(written):
    blade = scenes.asset(
        "model", [mesh("Grip", 0), mesh("Edge", 1, 3, rules=Rules(volume=Volume("damage", 20)))], "blade"
    )
    named = Rules(volume=Volume("damage", 100))
    nodes = [prop("Harmless", 0, "crate", rules=named), prop("Hurts", 1, "crate"), prop("Off", 2, "crate")]
    nodes += [prop("Marked", 3, "blade"), prop("Sharpened", 4, "blade")]
    states = {1: PropState(damage=300), 2: PropState(active=False, damage=9), 4: PropState(damage=50)}
    level = written(nodes, [crate(), blade], states)
    assert everywhere(level.harm()) == {"Hurts": 300, "Marked": 20, "Sharpened": 50}
    assert [[part["part"] for part in volume["parts"]] for volume in level.json["volumes"]] == [[0, 1, 2], [1], [1]]


@pytest.mark.parametrize("mode", ["duel", "siege"])
def test_each_mode_has_its_own_start(written, mode):
    states = {"duel": {0: PropState(active=False)}, "siege": {0: PropState(blocks=True, damage=7)}}
    nodes = [prop("Gate", 0, "crate"), mesh("Floor", 1, 9), prop("Flag", 2, "crate", 20, rules=Rules(modes=("story",)))]
    level = written(nodes, [crate()], states, mode=mode, modes=("duel", "siege"))
    is_siege = mode == "siege"
    assert len(everywhere(level.drawn())) == 3 + 9 * is_siege
    assert len(everywhere(level.solid())) == 9 * is_siege
    assert everywhere(level.harm()) == ({"Gate": 7} if is_siege else {})
    gate, flag = level.json["placements"]
    starts = [gate | gate["by_mode"].get(name, {}) for name in gate["modes"]]
    assert [(start["active"], start["blocks"], start["damage"]) for start in starts] == [
        (False, False, 0),
        (True, True, 7),
    ]
    assert (gate["active"], flag["modes"]) == (is_siege, [])
    assert [level.unity[f"Modes/{name}/Gate"].active for name in ("duel", "siege")] == [False, True]


def test_what_is_hidden_still_blocks_and_what_is_removed_does_not(written):
    nodes = [mesh(name, entry, 10 * entry, rules=BLOCKS) for entry, name in enumerate(("Seen", "Hidden", "Removed"))]
    nodes += [prop("Unseen", 3, "crate", 30, rules=BLOCKS), prop("Gone", 4, "crate", 40, rules=BLOCKS)]
    level = written(nodes, [crate()], hide=["hidden", "unseen"], remove=["removed", "gone"])
    assert everywhere(level.drawn()) == corners(TRIANGLE)
    assert everywhere(level.solid()) == corners([np.add(TRIANGLE, (x, 0, 0)) for x in (0, 10, 30, 32, 34)])


@pytest.mark.parametrize(("breaks", "colliders"), [(True, ["Board0"]), (False, ["Board0", "Board2"])])
def test_parts_that_never_move_apart_while_they_block_share_a_collider(written, breaks, colliders):
    level = written(
        [prop("Crate", 0, "crate", 1)], [crate()], {0: PropState(blocks=True, breaks=BREAKS if breaks else None)}
    )
    assert everywhere(level.solid()) == everywhere(level.drawn())
    assert [one.name for one in level.unity["Common/Crate"].having("MeshCollider")] == colliders
    assert [shape.parent.parent.name for shape in level.godot.working("CollisionShape3D")] == colliders


def test_a_face_blocks_from_both_sides(written):
    level = written([mesh("Floor", 0, rules=BLOCKS)])
    assert level.collision.materials("Floor-colonly")[0]["doubleSided"]
    assert level.godot["Stage/Floor/Body/Shape"].properties["shape"]["backface_collision"]
    a, b, c = level.unity["Stage/Floor"].triangles("MeshCollider").transpose(1, 0, 2)
    assert sorted(np.cross(b - a, c - a)[:, 1].tolist()) == [-1, 1]


def test_a_lit_level_has_its_sun(written):
    sun, lit = Sun((0.0, 0.6, 0.8), (1.0, 0.5, 0.0)), Material("lit", emissive=(0.0, 0.0, 0.0))
    level = written([mesh("Floor", 0)], material=lit, sun=sun)
    assert level.json["sun"] == level.gltf.json["scenes"][0]["extras"]["sun"]
    assert [level.json["sun"][key] for key in ("direction", "colour")] == [[0, 0.6, 0.8], [1, 0.5, 0]]
    values = level.unity["Stage/Floor"].materials[0].properties
    assert np.allclose([values["_SunDirection"], values["_SunLight"]], [(0, 0.6, -0.8, 0), (0.8, 0.4, 0, 0.3)])
    values = level.godot["Stage/Floor"].properties["surface_material_override/0"]
    assert [values[f"shader_parameter/{key}"] for key in ("to_sun", "sunlight")] == [[0, 0.6, 0.8], [0.8, 0.4, 0, 0.3]]
    facing = 1.4 / 3**0.5
    assert level.drawing.attributes[0, 2:5] == pytest.approx([0.3 + 0.8 * facing, 0.3 + 0.4 * facing, 0.3], abs=1e-5)
    assert written([mesh("Floor", 0)], sun=sun).json["sun"] is None


def test_an_effect_s_billboard_is_parallel_to_the_screen(written):
    def lit_pixels(billboard, x):
        glow = Node("Glow", 0, "static", Pose((x, 0, -9), scale=(3, 1e-3, 3)), look=Look(billboard=billboard))
        level = written([glow], material=Material("glow", two_sided=True))
        picture = Renderer(level.drawing, {}, None).picture(Camera.towards(np.array([0, 0, -1.0]), 512, 128, 40))
        return picture[..., 0].sum() / 255, level

    (middle, _), (aside, level), (turned, _) = lit_pixels("screen", 0), lit_pixels("screen", 9), lit_pixels("free", 9)
    assert abs(aside / middle - 1) < 0.02 < 0.2 < abs(turned / middle - 1)
    assert level.gltf.node("Glow")["extras"]["faces_screen"]
    assert level.unity["Stage/Glow"].materials[0].properties["_Billboard"] == 3
    assert "faces_screen" in level.godot["Stage/Glow"].properties["surface_material_override/0"]["shader"]


def test_selected_objects_keep_their_turn_and_any_attribute():
    nodes = [mesh("a", 0), mesh("b", 1, 4, parent=2), Node("turned", 2, "marker", Pose((7, 0, 0), QUARTER_TURN))]
    stage = scenes.asset("stage", nodes, heat=np.array([[1], [2], [3]]))
    (only,) = selected(compose(Assets(stage)), ["b"]).root.instances
    assert only.mesh.asset.geometry.attributes["heat"].tolist() == [[1], [2], [3]]
    assert (only.node.pose.position, only.node.pose.rotation) == ((0, 0, 0), pytest.approx(QUARTER_TURN))


def test_merging_keeps_what_is_drawn_and_what_blocks_and_each_prop(written):
    nodes = [mesh(f"Wall{number}", number, 3 * number, rules=BLOCKS) for number in range(4)]
    nodes[1].pose = Pose((3, 0, 0), QUARTER_TURN, (-1, 2, 1))
    nodes += [
        mesh("Pit", 4, 20, rules=Rules(volume=Volume("kill"))),
        prop("Crate", 5, "crate", 30),
        prop("Gem", 6, "crate"),
    ]
    states = {5: PropState(blocks=True, breaks=BREAKS), 6: PropState(pickup=Pickup(1, 0, 0, 0))}
    plain, few = (written(nodes, [crate()], states, then) for then in (lambda it: it, lambda it: merged(it, "1")))
    assert everywhere(few.drawn()) == everywhere(plain.drawn())
    assert everywhere(few.solid()) == everywhere(plain.solid())
    assert len(few.unity.having("MeshRenderer")) == sum("mesh" in node for node in few.gltf.nodes) == 4
    assert len(few.godot.shown("MeshInstance3D")) == 4
    assert len(few.unity.having("MeshCollider")) == 2
    assert {"Pit", "Crate", "Gem"} <= {node["name"] for node in few.gltf.nodes}
    normals = (np.cross(own[:, 1] - own[:, 0], own[:, 2] - own[:, 0]) for own in few.gltf.all_triangles())
    assert all((own[:, 1] > 0).all() for own in normals)
    assert_valid(few.folder)


def test_merging_leaves_billboards_and_alpha_blends_and_keeps_waves():
    def meshes(material=None, **look):
        nodes = [mesh(f"Sheet{number}", number, 3 * number, look=Look(**look)) for number in range(2)]
        scene = compose(Assets(scenes.asset("stage", nodes, material=material)))
        return [[it.mesh for it in one.root.instances if it.mesh] for one in (scene, merged(scene, "1"))]

    def moved(found):
        drawn = (part.asset.geometry.positions[part.primitives[0].vertices] for part in found)
        waves = (part.look.wave for part in found)
        return sorted(
            np.concatenate([np.sin(own @ wave.gradient + wave.phase) for own, wave in zip(drawn, waves, strict=True)])
        )

    assert len(meshes(billboard="free")[1]) == 2
    assert len(meshes(Material("mist", factors=("src-alpha", "one-minus-src-alpha")))[1]) == 2
    assert len(meshes(Material("glow", factors=("one", "one")))[1]) == 1
    plain, few = meshes(wave=Wave((0, 1, 0), 1, (0.5, 0.2, 0), 1))
    assert moved(few) == pytest.approx(moved(plain), abs=1e-3)


def test_a_merged_prop_shows_its_parts_while_it_breaks(written):
    states = {0: PropState(blocks=True, breaks=BREAKS)}
    crate_in_unity = written([prop("Crate", 0, "crate")], [crate()], states, lambda it: merged(it, "1")).unity[
        "Common/Crate"
    ]
    for clip, shown in (("clip1", ["Board0", "Board1", "Board2"]), ("clip0", ["Merged"])):
        crate_in_unity.play(0, clip)
        assert [part.name for part in crate_in_unity.having("MeshRenderer")] == shown


def test_an_effect_that_a_sensor_switches_on_is_off_at_the_start(written):
    flames = [Node(f"Flame{y}", y, "marker", Pose((0, y, 0)), places=Places(effect="glow")) for y in (0, 5)]
    sensor = Node("Sensor", 9, "marker", Pose(), physics=Physics(sensor=Sensor("checkpoint", 1, switches_on=(5,))))
    level = written([prop("Gate", 0, "gate")], [scenes.asset("model", [*flames, sensor], "gate")], effects=[glow()])
    assert everywhere(level.drawn(with_obj=False)) == corners(np.add(TRIANGLE, (10, 0, 0)))
    assert level.gltf.node("Flame5")["extras"]["waiting"]
    assert level.unity["Common/Gate/Flame5/glow"].names == ["Glow"]
    assert level.godot["Objects/Gate/Model/Flame5/glow/Glow"].kind == "MeshInstance3D"


def test_another_mode_clears_the_keys_that_it_lacks(written):
    states = {"a": {0: PropState(pickup=Pickup(1, 0, 0, 0), breaks=BREAKS)}, "b": {0: PropState()}}
    a, b = (
        written([prop("Gem", 0, "crate")], [crate()], states, modes=("a", "b"), mode=mode).json["placements"][0]
        for mode in "ab"
    )
    for built, switched in ((a, b | b["by_mode"]["a"]), (b, a | a["by_mode"]["b"])):
        assert {key for key in switched if switched[key] != built.get(key)} == {"by_mode"}


def test_a_prop_s_shadow_has_the_level_s_strength(written):
    shadow = Material("shadow", factors=("zero", "one-minus-src-color"))
    level = written(
        [prop("Tree", 0, "tree")], [scenes.asset("model", [mesh("Shade", 0)], "tree", shadow)], shadow_strength=0.25
    )
    in_godot = level.godot["Objects/Tree/Model/Shade"].properties["surface_material_override/0"]
    strengths = {
        "level.json": level.json["shadow_strength"],
        "glTF": level.gltf.materials("Shade")[0]["pbrMetallicRoughness"]["baseColorFactor"][3],
        "Unity": level.unity["Common/Tree/Shade"].materials[0].properties["_Strength"][0],
        "Godot": in_godot["shader_parameter/strength"],
        "OBJ": float(level.obj["level.mtl"].split()[-1]),
        "rasteriser": level.drawing.surfaces[0].strength,
    }
    assert everywhere(strengths) == 0.25


@pytest.mark.parametrize(
    "pose", [Pose(scale=(3, 3, 3)), Pose((1, 2, 3), (0.6, 0, 0, 0.8), (1, -2, 4)), Pose(rotation=(1, 0, 0, 0))]
)
def test_a_pickup_s_model_is_lifted_in_metres_and_its_effect_stays(written, pose):
    def level(lift):
        gem, state = Node("Gem", 0, "prop", pose, places=Places("crate", "crate")), Pickup(1, lift, 0, 0)
        return written([gem], [crate()], {0: PropState(pickup=state, effect="glow")}, effects=[glow()])

    resting = level(0)
    model = scenes.corners_of_obj(resting.obj["level.obj"])
    effect, lifted = everywhere(resting.drawn(with_obj=False)) - model, corners(np.add(list(model), (0, 0.5, 0)))
    drawn = level(0.5).drawn()
    assert (drawn.pop("glTF"), drawn.pop("OBJ")) == (model | effect, lifted), "glTF has the lift only as data"
    assert everywhere(drawn) == lifted | effect


@pytest.mark.parametrize(("factors", "meshes"), [(("src-alpha", "one-minus-src-alpha"), 2), (("one", "one"), 1)])
def test_merging_leaves_alpha_blends_apart_in_a_model_too(factors, meshes):
    model = scenes.asset("model", [mesh("Near", 0), mesh("Far", 1, 5)], "mist", Material("mist", factors=factors))
    scene = merged(compose(Assets(scenes.asset("stage", [prop("Mist", 0, "mist")]), {"mist": model})), "1")
    assert sum(bool(it.mesh) for it, _ in scene.root.walk()) == meshes
