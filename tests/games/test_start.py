"""How a level starts: its script, the table, the general rule, and the settings."""

import numpy as np
import pytest
from support import stages
from support.gltf import Gltf, assert_valid
from support.project import Project

from pipeline.findings import BuildError
from pipeline.games.meteor.formats import pst, res
from pipeline.games.meteor.sample import effects, props, writers
from pipeline.games.meteor.start.interpreter import Interpreter

STATE = ("active", "hidden", "blocks", "pickup", "clip", "loops", "frame", "damage", "breakable")


def outputs_of(source):
    said = []
    interpreter = Interpreter({"output": said.extend})
    interpreter.load(source, "s.pst", pytest.fail)
    interpreter.call_if_defined("Main")
    return said


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("Output(7 / 2, -7 / 2, -7 % 2, 7.0 / 2, 1 + 2 * 3, 2 - 1 - 1, 010);", [3, -3, -1, 3.5, 7, 0, 10]),
        ("Output(1 < 2 == 1, !3, 0 && Stop(), 1 || Stop(), true, 2147483647 + 1);", [1, 0, 0, 1, 1, -(2**31)]),
        ("int i, j = 5; string s; Output(i++, i, --j, s); i += 2.9; Output(i);", [0, 1, 4, "", 3]),
        ('string s; MakeString(s, "a", 7); MakeString(s, s, 103); Output(s, s == "a07103");', ["a07103", 1]),
        ("int n = 3; int a[n]; for (int i = 0; i < n; i++) { int k; k++; a[i] = i + k; } Output(a[2]);", [3]),
        ("int i; while (1) { i++; if (i == 2) continue; else if (i > 3) then break; Output(i); }", [1, 3]),
        ("int i; do { Output(i); } while (i); /* Output(9); */ // Output(9);\n", [0]),
        ("switch (2) { case 1: Output(1); case 2: Output(2); default: Output(3); break; case 4: Output(4); }", [2, 3]),
        ("int i; for (; i < 2; i++) switch (i) { default: continue; case 1: Output(i); } switch (7) {}", [1]),
        ("Output(Sum(60), rand); if (0) if (0) Output(1); else Output(2);", [1830, 4]),
    ],
)
def test_the_language(body, values):
    library = "int rand = 4; Stop() { Output(99); } Sum(int n) { if (n == 0) return 0; return n + Sum(n - 1); }"
    assert outputs_of(f"{library} void Main(void) {{ {body} }}") == values


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("int i\nint j;", '3: "int" is not expected'),
        ("int i；", '2: "；" is not expected'),
        ("x = 1;", '2: The variable "x"'),
        ("int a[2]; a[2] = 1;", r"2: a\[2\] does not exist"),
        ("int i; i = 1 / i;", "2: This divides by zero"),
        ("Main();", "2: 65 calls inside each other is past the limit"),
        ("int a[70000];", "2: 70,000 values in an array is past the limit"),
        ('string s = "a"; while (1) s = s + s;', "2: 131,072 characters in a string is past the limit"),
        ("while (1) { int a[60000]; }", "2: It is past the limit of 3,000,000 steps"),
        (
            'string s = "a"; int i; for (i = 0; i < 15; i++) s = s + s; for (i = 0; i < 20000; i++) Output(s + i);',
            "2: It is past the limit of 3,000,000 steps",
        ),
        pytest.param("int i; for (;;) i++;", "2: It is past the limit of 3,000,000 steps", marks=pytest.mark.slow),
        pytest.param("int i = " + "-" + "!" * 50_000 + "1;", "2: This is nested too deeply", id="nesting"),
    ],
)
def test_a_faulty_script_is_an_error_with_its_line(body, message):
    with pytest.raises(BuildError, match=f"s.pst:{message}"):
        outputs_of(f"Main() {{\n{body} }}")


@pytest.fixture
def game(tmp_path):
    studio = stages.unlit()
    for name, model, keys in [
        ("D_BBox01", "BBox01", {}),
        ("D_wpBBox01", "W0_0", {}),
        ("D_Gem", "Item01", {}),
        ("D_Trap", "Trap01", {"name": "damage20"}),
        ("D_Trap", "Trap01", {"ticket": "3", "name": "damage9"}),
        ("D_Late", "Trap01", {"ticket": "3"}),
    ]:
        studio.dummy(name, (0, 0, 0), model=model, **keys)
    models = {path.replace("W0_0", "W0_0r"): data for path, data in props.models().items()}
    records = [res.Resource(res.WEAPON, 1, "", "W0_0R", {}), res.Resource(res.ITEM, 1, "", "item01", {})]
    return Project(tmp_path, studio.files("sn99/sn99") | models | {"Meteor.res": res.write(records)})


def started(game, script=None, **variables):
    if script:
        game.write("sn99/sn99.pst", script)
    game.result = game.must_build(**variables)
    placements = game.json("levels/sn99/level.json")["placements"]
    return {p["name"] + "#2" * (p["entry"] == 4): {key: p[key] for key in STATE} for p in placements}


def drawn_and_solid(game):
    level, collision = (Gltf(game.out / f"levels/sn99/{name}.gltf") for name in ("level", "collision"))
    drawn = {node["name"] for node in level.nodes if "children" in node}
    return drawn, {node["extras"]["name"] for node in collision.nodes}


def test_without_a_script_containers_close_and_other_props_block(game):
    states = started(game)
    assert drawn_and_solid(game) == ({"D_BBox01", "D_Gem", "D_Trap"}, {"D_BBox01", "D_Trap"})
    assert [name for name, state in states.items() if state["pickup"]] == ["D_wpBBox01", "D_Gem"]
    assert [name for name, state in states.items() if state["breakable"]] == ["D_BBox01"]
    assert game.json("levels/sn99/level.json")["placements"][1]["model"] == "w0_0r"
    motion = Gltf(game.out / "levels/sn99/level.gltf").node("D_Gem")["extras"]["pickup"]
    assert motion == {"spin": 2, "lift": 0.075, "bob": -0.15, "bob_rate": 5}


def test_a_script_decides_and_loot_that_it_leaves_is_drawn(game):
    states = started(
        game,
        """
        Scene_OnInit() { SetSceneItem("d_trap", "pose", 1, 1); SetSceneItem("D_Trap", "pose", 9, 0);
                         SetSceneItem("D_Trap", "frame", 15); SetSceneItem("D_None", "name", "machine"); Typo(); }
        Scene_OnLoad() { SetSceneItem("D_Trap", "attribute", "damage", 1); SetSceneItem("D_Gem", "name", "machine");
                         SetSceneItem(GetSceneItem("D_Gem", "index"), "attribute", "collision", 1);
                         SetSceneItem("D_Gem", "attribute", "visible", GameCallBack("mod", 0) == 3); }
        D_Late_OnInit(int id) { SetSceneItem(id, "attribute", "collision", 1); }
        """,
    )
    assert drawn_and_solid(game) == ({"D_BBox01", "D_wpBBox01", "D_Trap"}, {"D_Gem"})
    assert [states["D_Trap"][key] for key in ("clip", "loops", "frame", "damage")] == [1, True, 15, 20]
    assert states["D_Trap#2"]["clip"] == 0
    assert states["D_Late"]["blocks"]
    assert ("undefined-function", 3) in [(warning.code, warning.line) for warning in game.result.warnings]
    assert not started(game, mode="siege")["D_Gem"]["hidden"]


def test_a_script_makes_a_kill_volume_and_places_an_effect(game):
    for path, data in effects.files().items():
        game.write(path, data)
    started(
        game,
        """Scene_OnInit() { SetSceneItem("D_Gem", "name", "hell"); SetSceneItem("D_Trap", "attribute", "reborn", 5);
                            if (GameCallBack("mod", 0) != 3) CreateEffect("D_BBox01", "Embers", 1); }""",
    )
    level = game.json("levels/sn99/level.json")
    assert [volume["name"] for volume in level["volumes"] if volume["kind"] == "kill"] == ["D_Gem"]
    crate = level["placements"][0]
    assert (crate["effect"], crate["effect_uri"]) == ("Embers", "../../effects/embers.gltf")
    assert crate["by_mode"] == {"siege": {"effect": None, "effect_uri": None}}
    assert [sound["name"] for sound in level["sounds"]] == ["D_BBox01"]
    assert Gltf(game.out / "levels/sn99/level.gltf").animation("effect-embers-loop")
    assert {warning.code for warning in game.result.warnings} == {"missing-texture"}
    game.must_build("unity", "godot", "pack")
    assert_valid(game.out)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ('SetSceneItem("D_Gem", "name", "ladder");', "ignored-call", '"name", "ladder"'),
        ('SetSceneItem("D_Gem", "position", 1, 2, 3);', "ignored-call", '"position"'),
        ('SetSceneItem("D_Gem", "attribute", "glow", 1);', "ignored-call", '"glow"'),
        ('SetScene("fog", 1);', "ignored-call", '"fog"'),
        ('CreateEffect("D_Gem", "Embers");', "ignored-call", "only once"),
        ("} D_Gem_OnAttack() { int a = 1 ? 2 : 3;", "script-syntax", '"?" is not expected'),
    ],
)
def test_what_a_script_does_and_we_do_not_is_a_warning_with_its_line(game, text, code, words):
    started(game, f"Scene_OnInit() {{\n{text} }}")
    (warning,) = (warning for warning in game.result.warnings if warning.file == "sn99/sn99.pst")
    assert (warning.code, warning.line, words in str(warning.message)) == (code, 2, True)


def test_a_missing_brace_is_an_error_even_where_the_function_never_runs(game):
    game.write("sn99/sn99.pst", "Unused() { if (1) {\n}\nScene_OnInit() { }")
    assert "sn99.pst:3:" in game.errors()


def test_a_container_says_how_it_breaks(game):
    started(game)
    facts = {"health": 100, "break_clip": 1, "hit_effect": "boxhit", "break_effect": "boxbrk", "loot": [1]}
    crate, *others = game.json("levels/sn99/level.json")["placements"]
    assert facts.items() <= crate.items()
    assert facts.items() <= Gltf(game.out / "levels/sn99/level.gltf").node("D_BBox01")["extras"].items()
    assert not any("health" in other for other in others)
    game.write("cmodel/BBox01.pos", writers.write_pos((0, 0)))
    started(game)
    assert game.json("levels/sn99/level.json")["placements"][0]["break_clip"] is None


def test_a_clip_starts_at_its_frame_and_goes_round(game):
    game.settings.write_text("levels: {sn99: {clips: {D_Trap: 1}, frames: {D_Trap: 15}}}")
    started(game)
    level = Gltf(game.out / "levels/sn99/level.gltf")
    tracks = {target["path"]: keys for target, _, *keys in level.channels(level.animation("D_Trap-clip1-loop"))}
    times, turns = tracks["rotation"]
    assert times[-1] == 2
    assert level.node("Arms")["rotation"] == pytest.approx([0, 0.5**0.5, 0, 0.5**0.5], abs=1e-5)
    assert np.abs(turns[[0, -1]] @ level.node("Arms")["rotation"]) == pytest.approx([1, 1])
    assert (np.einsum("kq,kq->k", turns[1:], turns[:-1]) > 0.99).all()
    game.settings.write_text("levels: {sn99: {frames: {D_Trap: 15}}}")
    assert "pipeline.yaml:1: D_Trap plays clip 0, which has the frames 0 to 0" in game.errors()


def test_settings_remove_and_bring_back(game):
    game.settings.write_text("levels: {sn99: {remove: [D_Trap], activate: [D_wpBBox01]}}")
    assert not started(game)["D_Trap"]["active"]
    assert drawn_and_solid(game) == ({"D_BBox01", "D_wpBBox01", "D_Gem"}, {"D_BBox01"})
    assert "trap01" not in game.json("levels/sn99/level.json")["load"]["pools"]


def test_includes_are_inputs_and_stay_inside_the_game(game):
    hide = 'Hide() {{ SetSceneItem("{}", "attribute", "active", 0); }}'
    script = '// #include "gone.pst"\n#include "..\\LIB\\a.pst"\nScene_OnInit() { Hide(); }'
    for name in ("D_Gem", "D_Trap"):
        game.write("Lib/A.pst", '#include "../sn99/sn99.pst"\n' + hide.format(name))
        assert [own for own, state in started(game, script).items() if not state["active"]] == [name]
    (game.root / "a.pst").write_text(hide.format("D_Gem"))
    assert started(game, script.replace("LIB", ".."))["D_BBox01"]["blocks"]
    assert ("missing-include", 2) in [(warning.code, warning.line) for warning in game.result.warnings]


def test_a_spawn_needs_a_floor_that_is_there_at_the_start(project):
    project.replace("sn14/sn14.des", "0.000 -175.000 4.000", "0 -600 40")
    project.replace("sn14/sn14.des", "-128.000 -150.000 4.000", "0 -600 0")
    assert project.check("check:15") == []
    project.replace("PScriptLib/Crates.pst", '"collision", 1', '"collision", 0')
    assert [finding["code"] for finding in project.check("check:15")] == ["spawn-no-floor"]


def test_the_sample_s_weather(built):
    assert built.json("levels/15/level.json")["weather"] is None
    snow = {"kind": "snow", "density": 600, "wind": [0.6, 0, 0], "speed": [1, 2.25], "size": [0.05, 0.1]}
    assert built.json("levels/2/level.json")["weather"] == snow


@pytest.mark.parametrize("quote", "\"'")
def test_a_string_neither_hides_an_include_nor_is_one(quote):
    text = f'string a = {quote}/*{quote}, b = {quote}#include <no.pst>{quote};\n#include "yes.pst"'
    assert pst.includes(text) == [("yes.pst", 2)]
    assert [part.data for part in pst.read(text, "s.pst").outline.children] == ["declare", "include"]
