import re
import shutil
from collections import Counter

import pytest
from support import posing, stages, views
from support.gltf import Gltf
from support.godot import GodotProject
from support.project import Project, differing, image, tree

from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import effects, writers
from pipeline.games.meteor.sample.studio import Paint

SAMPLE_FOLDER = "maps/流星 #1"
SAMPLE = f"{SAMPLE_FOLDER}/godot/15.tscn"
MERGED = "meteor/godot/15.tscn"
ODD_NAMES = "odd/godot/sn99.tscn"
NAMES_WITH_IMPORT_HINTS = ["d_noimp.01", "a$noimp", "c_wheel.001", "b-col:2", "e_rigid 1"]
ASSETS = {"model": "bbox01", "fighter": "p0", "effect": "embers"}
OF_AN_ASSET = {"front": views.View((0.9, 1.5, 2), (0, 0.8, 0))}
ALL_OF_THE_SAMPLE = ("godot:15", "godot:fighters", "godot:models", "godot:effects")
MODES = ["free-for-all", "team-deathmatch", "story"]
REAL = {"meteor": ["15", "3", "23"], "ballance": ["1"]}
REAL_LEVELS = [(game, level) for game, levels in REAL.items() for level in levels]
LIMITS = {"forward_plus": {"mean": 2.5, "patch": 18}, "gl_compatibility": {"mean": 1.2, "patch": 5}}
"""Forward+ blends linear colours, so there a glow in front of another is a little dimmer."""
SILENT_MP3_FRAME = b"\xff\xfb\x90\x64".ljust(417, b"\0")
slow = pytest.mark.slow


def build_plain_gltf(root, sample_files):
    project = Project(root, sample_files, Project.SAMPLE_SETTINGS)
    studio = stages.unlit()
    for name in NAMES_WITH_IMPORT_HINTS:
        studio.add(name, (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("D_Late", (0, 0, 0), effect="Late")
    late = ef.Element("PLANE", "Card", effects.keys([1, 2]), size=dict.fromkeys(ef.SIZES["PLANE"], 9.0))
    sparks = ef.Element("PARTICLE", "Sparks", effects.keys([0, 3], opacity=[1, 0]), particles=effects.sparks(""))
    for path, data in (studio.files("sn99/sn99") | {"SFX/Late.ef": writers.write_ef([late, sparks])}).items():
        project.write(path, data)
    project.must_build("level:sn99")
    return project.out


def build_odd_names(root):
    studio, name = stages.unlit(), 'a"]\\%:@/ 流_wheel'
    studio.add(name, (0, 0, 0), [(stages.square(), Paint("100% #1+流.jpg"))], name="hell")
    studio.dummy(name, (0, 0, 0), name="user01")
    game = stages.game(root, studio, {"100% #1+流.jpg": image((200, 100, 0))})
    game.must_build("godot")
    return game.out


@pytest.fixture(scope="module")
def sample(tmp_path_factory, sample_files):
    """The sample has music here, and a script that leaves the pickup out in one mode.

    Its Godot project holds two small builds too, since Godot's importer takes seconds to start.
    """
    game = Project(tmp_path_factory.mktemp("sample"), sample_files, Project.SAMPLE_SETTINGS)
    in_free_for_all = 'if (GameCallBack("mod", 0) == 1) SetSceneItem("D_Item01", "attribute", "active", 0);'
    game.replace("sn14/sn14.pst", "CloseCrates();", f"CloseCrates(); {in_free_for_all}")
    game.write("music/s1.mp3", SILENT_MP3_FRAME * 400)
    game.must_build(*ALL_OF_THE_SAMPLE)
    game.must_build(*ALL_OF_THE_SAMPLE, merge=1, build=game.root / "merged")
    builds = {
        SAMPLE_FOLDER: game.out,
        "meteor": game.root / "merged",
        "plain": build_plain_gltf(tmp_path_factory.mktemp("plain"), sample_files),
        "odd": build_odd_names(tmp_path_factory.mktemp("odd")),
    }
    game.godot = GodotProject(game.root / "project", builds, example=True)
    return game


@pytest.fixture(scope="module")
def real(tmp_path_factory, data):
    root = tmp_path_factory.mktemp("real")
    for name, levels in REAL.items():
        assets = ALL_OF_THE_SAMPLE[1:] if name == "meteor" else ["godot:models"]
        Project(root / name, raw=data / name).must_build(*(f"godot:{level}" for level in levels), *assets, workers=2)
    return GodotProject(root / "project", {name: root / name / "build" for name in REAL}, example=True)


@pytest.fixture(scope="module")
def sample_pictures(sample):
    """The pictures of the sample's scenes, by renderer."""
    others = {MERGED: views.OF_THE_SAMPLE, ODD_NAMES: {"top": views.View((0, 0.5, 0.1), (0, 0, 0))}}
    others |= {f"meteor/godot/{kind}s/{name}.tscn": OF_AN_ASSET for kind, name in ASSETS.items()}
    scenes = {"forward_plus": {}, "gl_compatibility": others}
    return {name: sample.godot.photograph(name, {SAMPLE: views.OF_THE_SAMPLE} | scenes[name]) for name in LIMITS}


@slow
@pytest.mark.parametrize("renderer", LIMITS)
def test_the_sample_looks_as_in_the_viewer(sample_pictures, sample_in_viewer, renderer):
    views.assert_alike(sample_pictures[renderer][SAMPLE], sample_in_viewer, views.OF_THE_SAMPLE, mean=0.6, patch=8)


@slow
def test_it_looks_the_same_when_merged(sample_pictures, sample_in_viewer):
    pictures = sample_pictures["gl_compatibility"][MERGED]
    views.assert_alike(pictures, sample_in_viewer, views.OF_THE_SAMPLE, mean=0.6, patch=8)


@slow
@pytest.mark.parametrize(("kind", "name"), ASSETS.items())
def test_an_asset_looks_as_in_the_viewer(browser, sample, sample_pictures, tmp_path, kind, name):
    sample.must_build(f"{kind}:{name}", build=tmp_path)
    expected = views.alone_in_viewer(browser, tmp_path, f"{kind}={name}", OF_AN_ASSET)
    pictures = sample_pictures["gl_compatibility"][f"meteor/godot/{kind}s/{name}.tscn"]
    assert expected.mean() > 1
    views.assert_alike(pictures, expected, OF_AN_ASSET, **LIMITS["gl_compatibility"])


@slow
@pytest.mark.parametrize("folder", [SAMPLE_FOLDER, "meteor"], ids=["plain", "merged"])
def test_a_game_can_use_it_as_the_manual_says(sample, folder, tmp_path):
    found = sample.godot.run("use", {"folder": folder}, "--headless")
    assert found["bodies_before_ready"] > 2
    # Whether the crate is seen and blocks, and whether its loot is seen and is a pickup.
    assert [found[key] for key in ("whole", "breaking", "broken")] == [[1, 1, 0, 0], [1, 0, 1, 1], [0, 0, 1, 1]]
    assert found["hits"] == [False, 40, True, False]
    assert found["splinters"] and found["parts_shown"] and found["lid"] > 0.2
    assert not found["wall_after_free"] and found["blocks_from_below"]
    assert all(original == copy for original, copy in found["nodes_in_copies"])
    assert (found["path"], found["jumps"], found["ground"]) == ([0, 1, 2], [True, False], pytest.approx([0.2, 0.2]))
    assert [found[key] for key in ("first_clip", "still_running", "sword_bodies")] == ["idle", True, 0]
    assert found["attacks"] == [False, True, False]
    sample.must_build("fighter:p0", build=tmp_path)
    gltf = Gltf(tmp_path / "fighters/p0.gltf")
    hand = posing.by_name(gltf, posing.posed(gltf, posing.pose_clip(gltf, 262), 0.3))["d_wpnR"][:3, 3]
    assert found["hand"] == pytest.approx(hand, abs=0.002)


def assert_the_example_is_won(godot, start_near):
    found = godot.run("fight_example", {"start_near": start_near}, "--headless")
    assert found["armed"] == 1 and "run" in found["clips"] and found["loot"] in found["taken"]
    assert found["guard_walked"] > 0.5
    return found


@slow
def test_the_example_on_the_sample(sample):
    assert "sword-attack-1" in assert_the_example_is_won(sample.godot, start_near=False)["clips"]
    assert len((sample.godot.root / "fight.gd").read_text("utf-8").splitlines()) < 150


def test_the_example_on_a_real_level(real):
    assert_the_example_is_won(real, start_near=True)


def test_every_real_asset_loads_and_plays_without_a_complaint(real):
    scenes = [path.relative_to(real.root).as_posix() for path in real.root.glob("*/godot/*s/*.tscn")]
    found = real.run("describe", {"scenes": scenes}, "--headless")
    with_particles = [path for path, nodes in found.items() if any(kind == "CPUParticles3D" for _, kind in nodes)]
    assert len(found) > 970 and sum("meteor/godot/effects/" in path for path in with_particles) == 274


@slow
def test_godots_own_files_stay_and_a_saved_scene_keeps_its_uid(project):
    project.out = project.root / "project/meteor"
    project.must_build("godot:2")
    godot = GodotProject(project.root / "project", {}, settings='[importer_defaults]\ntexture={"compress/mode": 2}\n')
    settings = (project.out / "textures/sn01/stone.jpg.import").read_text()
    assert "compress/mode=2" in settings and "mipmaps/generate=true" in settings
    assert project.ran("godot:2") == set()
    assert godot.run("save", {}, "--headless", "--editor", "meteor/godot/2.tscn")
    uid = re.search(r'uid="[^"]+"', (project.out / "godot/2.tscn").read_text("utf-8"))[0]
    project.replace("sn01/sn01.des", "D_Lookout", "D_Lookin")
    project.must_build("godot:2")
    assert uid in (project.out / "godot/2.tscn").read_text("utf-8").splitlines()[0]
    assert project.ran("godot:2") == set()
    assert list(tree(project.out / ".rescued")) == ["godot/2.tscn"]
    assert (project.out / "textures/sn01/stone.jpg.import").read_text() == settings
    nodes = godot.run("describe", {"scenes": ["meteor/godot/2.tscn"]}, "--headless")["meteor/godot/2.tscn"]
    assert ["D_Lookin", "Node3D"] in nodes and ["Flakes particles", "CPUParticles3D"] in nodes


def test_clean_removes_only_the_import_settings_that_are_still_ours(project):
    project.must_build("godot:2")
    (project.out / "textures/sn01/stone.jpg.import").write_text("[remap]")
    project.command("clean")
    assert [name for name in tree(project.out, hidden=True) if ".import" in name] == ["textures/sn01/stone.jpg.import"]


@slow
def test_plain_gltf_keeps_its_objects_and_imports_without_a_complaint(sample):
    (nodes,) = sample.godot.run("describe", {"scenes": ["plain/levels/sn99/level.gltf"]}, "--headless").values()
    meshes = len(NAMES_WITH_IMPORT_HINTS) + 1
    assert Counter(kind for _, kind in nodes) == {"MeshInstance3D": meshes, "Node3D": 2, "AnimationPlayer": 1}


@slow
def test_it_looks_the_same_in_the_editor(sample, sample_in_viewer):
    seen = dict(list(views.OF_THE_SAMPLE.items())[:3])
    pictures = sample.godot.photograph("gl_compatibility", {SAMPLE: seen}, "--editor", SAMPLE)[SAMPLE]
    views.assert_alike(pictures, sample_in_viewer[:3], seen, **LIMITS["gl_compatibility"])


@pytest.fixture(scope="module")
def real_pictures(real, real_meteor, real_ballance):
    """The pictures of the real levels' scenes, by renderer."""
    built = {"meteor": real_meteor, "ballance": real_ballance}
    seen = {
        f"{game}/godot/{level}.tscn": views.from_spawns(built[game].json(f"levels/{level}/level.json"))
        for game, level in REAL_LEVELS
    }
    return {renderer: real.photograph(renderer, seen) for renderer in LIMITS}


@pytest.mark.parametrize(("game", "level"), REAL_LEVELS)
def test_a_real_level_looks_as_in_the_viewer(browser, real_pictures, request, game, level):
    built = request.getfixturevalue(f"real_{game}")
    seen = views.from_spawns(built.json(f"levels/{level}/level.json"))
    expected = views.in_viewer(browser, built.out, level, seen)
    for renderer, pictures in real_pictures.items():
        views.assert_alike(pictures[f"{game}/godot/{level}.tscn"], expected, seen, **LIMITS[renderer])


def assert_plays_as_described(found, game, level, folder):
    """By the level's own files, built in that mode."""
    manifest, collision = game.json(folder / f"levels/{level}/level.json"), folder / f"levels/{level}/collision.gltf"

    def entries(key, wanted=lambda item: True):
        return {item["entry"] for item in manifest[key] if manifest["mode"] in (None, *item["modes"]) and wanted(item)}

    assert set(found["bodies"]) == {node["extras"]["entry"] for node in Gltf(collision).nodes}
    assert set(found["spawns"]) == entries("spawns")
    assert set(found["pickups"]) == entries("placements", lambda p: p.get("pickup") and p["active"] and p["box"])
    fixed = entries("volumes") - entries("placements", lambda item: "model" in item)
    assert set(found["volumes"]) >= fixed | entries("placements", lambda item: item.get("damage"))
    assert set(found["volumes"]) <= entries("volumes") | entries("placements")
    assert [ball for ball in found["balls_on_spawns"] if not ball["hit"]] == []
    assert [ball for ball in found["balls_on_pickups"] if not ball["took"] or ball["target"] in ball["hit"]] == []
    assert found["pickups_left"] == []


@slow
def test_each_mode_has_its_own_bodies_triggers_and_start(sample, tmp_path):
    found = sample.godot.run("play", {"scene": SAMPLE, "modes": MODES}, "--headless")
    assert found["first_mode"] == "story"
    for mode in MODES:
        sample.must_build("level:15", build=tmp_path / mode, mode=mode)
        assert_plays_as_described(found[mode], sample, 15, tmp_path / mode)
    assert [len(found[mode]["pickups"]) for mode in MODES] == [0, 1, 1]

    story, manifest = found["story"], sample.json(tmp_path / "story/levels/15/level.json")
    trap = next(item["entry"] for item in manifest["placements"] if item["name"] == "D_Trap01")
    assert set(story["moving_volumes"]) == {trap}
    entered = {ball["target"]: ball["volumes"] for ball in story["balls_on_volumes"]}
    assert [item["kind"] in entered[item["entry"]] for item in manifest["volumes"]] == [True] * 3
    assert len(story["sounds_first_heard"]) == len(manifest["sounds"]) == 4
    assert story["music"]


@pytest.mark.parametrize(("game", "level"), REAL_LEVELS)
def test_balls_land_at_real_spawns_and_pass_through_pickups(real, request, game, level):
    built = request.getfixturevalue(f"real_{game}")
    manifest = built.json(f"levels/{level}/level.json")
    mode = manifest["mode"] or ""
    found = real.run("play", {"scene": f"{game}/godot/{level}.tscn", "modes": [mode]}, "--headless")[mode]
    assert_plays_as_described(found, built, level, built.out)
    starts = [sound["start"] for sound in manifest["sounds"] if mode in sound["modes"] and sound["start"] < 1.9]
    assert sorted(time for time in found["sounds_first_heard"] if time < 1.9) == pytest.approx(sorted(starts), abs=0.06)


@slow
def test_an_exported_game_has_all_that_the_scene_needs(sample, tmp_path):
    sample.godot.godot("--headless", "--export-pack", "Sample", tmp_path / "game.pck")
    packed = ["--headless", "--path", tmp_path, "--main-pack", tmp_path / "game.pck"]
    found = sample.godot.run("play", {"scene": SAMPLE, "modes": ["story"]}, *packed)
    assert len(found["story"]["sounds_first_heard"]) == 4


@slow
def test_odd_names_stay_text(sample_pictures):
    pictures = sample_pictures["gl_compatibility"][ODD_NAMES]
    assert pictures[0, 0, 90, 160].tolist() == pytest.approx([200, 100, 0], abs=3)


def test_a_prop_hurts_only_with_its_parts_and_by_what_the_script_says(project):
    project.replace("sn14/sn14.pst", "CloseCrates();", 'SetSceneItem("D_Trap01", "attribute", "damagevalue", 70);')
    project.must_build("godot:15")
    scenes = "".join(path.read_text("utf-8") for path in project.out.glob("godot/15/*.tscn"))
    assert set(re.findall(r'"kind": "damage", "damage": ([\d.]+)', scenes)) == {"70.0"}


def test_two_images_with_the_same_bytes_are_loaded_once(project):
    project.repak("ctexture", {"wood.jpg": project.unpak("sn14")["wood.jpg"]})
    project.must_build("godot:15")
    assert [path.parent.name for path in project.out.glob("textures/*/wood.jpg.import")] == ["sn14"]


def test_the_mode_that_is_typed_is_the_first_one(project):
    project.must_build("godot:15", mode="team-deathmatch")
    assert '\nmode = "team-deathmatch"\n' in (project.out / "godot/15.tscn").read_text("utf-8")


def test_a_sound_that_godot_cannot_import_is_left_out(project):
    wav, adpcm = project.unpak("Waves")["crackle.wav"], b"\x02\x00"
    project.repak("Waves", {"crackle.wav": wav[:20] + adpcm + wav[22:]})
    assert [warning.code for warning in project.must_build("godot:15").warnings] == ["unplayable-sound"]
    assert "crackle.wav" not in b"".join(tree(project.out / "godot").values()).decode("latin-1")


@slow
@pytest.mark.parametrize("other", ["level:15", "probe:15"])
@pytest.mark.parametrize("godot_is_first", [True, False])
def test_it_shares_the_probes_with_a_level_in_another_mode(project, other, godot_is_first):
    commands = [("godot:15", "story"), (other, "team-deathmatch")]
    for word, mode in commands if godot_is_first else reversed(commands):
        project.must_build(word, mode=mode)
    files = tree(project.out)
    alone = project.clean_tree(other, mode="team-deathmatch")
    assert differing(files, project.clean_tree("godot:15") | alone) == []
    assert project.ran("godot:15", mode="story") == project.ran(other, mode="team-deathmatch") == set()


@slow
def test_it_is_refreshed_after_the_state_is_lost(project):
    project.must_build("godot:15", "blender")
    shutil.rmtree(project.out / ".state")
    project.replace("sn14/sn14.des", "D_Lookout", "D_Lookin")
    project.must_build()
    assert differing(tree(project.out), project.clean_tree("level", "godot:15", "blender")) == []
