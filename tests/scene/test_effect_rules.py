"""Each rule about an effect, on a scene made in memory."""

from math import inf

import numpy as np
import pytest
from support import scenes
from support.scenes import corners, everywhere

from pipeline import limits
from pipeline.export.obj.writer import obj_files
from pipeline.scene.animation import Timeline, Track
from pipeline.scene.compose import Assets, compose
from pipeline.scene.effects import EffectPart, Element, Emitter, Sound
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Places, Pose
from pipeline.scene.options import SceneOptions
from pipeline.scene.passes.moment import fullest
from pipeline.scene.start import Start, Weather


@pytest.fixture
def placing(written):
    def place(part):
        """Returns a level that places an effect of one part, whose turn lasts 4 seconds."""
        effect = scenes.asset("effect", [Node("Part", 0, "marker", Pose(), in_effect=part)], "own")
        effect.timeline = Timeline(4, [])
        placement = Node("Placed", 0, "effect", Pose(), places=Places(effect="own"))
        return written([placement], effects=[effect], eye_height=2)

    return place


def test_a_still_of_an_effect_shows_a_brief_shape_at_its_fullest():
    flash = Node("Flash", 0, "static", Pose(scale=(0, 0, 0)), in_effect=EffectPart(Element("plane", 0.1, 0.2)))
    keys = (0.1, 1, 1, 1, 0), (0.15, 1, 1, 1, 0.8), (0.2, 1, 1, 1, 0)
    effect = scenes.asset("effect", [flash], material=Material("flash", colour=keys[0][1:], colour_keys=keys))
    sizes = Track(0, "scale", np.array([0.099, 0.1, 0.2, 0.201]), np.outer([0, 2, 2, 0], [1, 1, 1]))
    effect.timeline = Timeline(3, [sizes])
    files = obj_files(fullest(compose(Assets(effect))), "flash", None)
    assert scenes.corners_of_obj(files["flash.obj"]) == corners(2 * np.eye(3))
    assert "d 0.8" in files["flash.mtl"].decode().splitlines()


@pytest.mark.parametrize(
    ("start", "end", "loops", "window"),
    [(0, 1, False, [0, 3.9]), (3, 3.5, False, [3, 4]), (1, 2, True, [1, 2]), (0.02, 3.98, True, None)],
)
def test_a_sound_has_one_window_and_one_range(placing, start, end, loops, window):
    level = placing(EffectPart(sound=Sound("a.wav", start, end, loops)))
    (listed,), extras = level.json["sounds"], level.gltf.node("Part")["extras"]["sound"]
    in_unity, in_godot = level.unity["Common/Placed"], level.godot["Objects/Placed/Effect"]
    assert listed["window"] == extras["window"] == window
    assert in_godot.properties["speakers"]["Part/Sound"][0] == (window or [0, inf])
    for time in (0.01, 0.9, 1.1, 1.9, 2.1, 2.9, 3.1, 3.85, 3.95):
        in_unity.play(time)
        assert bool(in_unity["Part"].values.get("m_Enabled", 1)) == (not window or window[0] < time < window[1])
    ranges = {
        "level.json": listed["full_volume_within"],
        "glTF": extras["full_volume_within"],
        "Unity": float(in_unity["Part"].components["AudioSource"]["MinDistance"]),
        "Godot": in_godot["Part/Sound"].properties["unit_size"],
    }
    assert everywhere(ranges) == 8


@pytest.mark.parametrize(
    ("fields", "burst", "rate", "is_warm", "windows"),
    [
        ({"start": 1, "end": 3}, 30, 40, False, [[1, 3], [1.5, 3]]),
        ({"start": 1, "end": 3, "once": True}, 30, 0, False, [[1, 3]]),
        ({"start": 0, "end": 4}, 30, 40, False, [[0, inf], [0.5, inf]]),
        ({"start": 0, "end": 4, "staggered": True}, 0, 40, True, [[0, inf]]),
    ],
)
def test_particles_begin_as_a_burst_or_warm_and_go_on_as_a_stream(placing, fields, burst, rate, is_warm, windows):
    usual = {"count": 30, "material": 0, "source": None, "size": (1, 1), "life": (0.5, 1), "speed": (1, 1)}
    level = placing(EffectPart(emitter=Emitter(**usual | fields, directions=((0, 1, 0), (0, 1, 0)))))
    system = level.unity["Common/Placed/Part particles"].components["ParticleSystem"]
    emission, effect = system["EmissionModule"], level.godot["Objects/Placed/Effect"]
    nodes = [node.properties for node in effect.shown("CPUParticles3D")]
    in_unity = (
        sum(float(it["countCurve"]["scalar"]) for it in emission["m_Bursts"]),
        float(emission["rateOverTime"]["scalar"]),
        system["prewarm"] == "1",
    )
    in_godot = (
        sum(it["amount"] for it in nodes if it["explosiveness"] and it["one_shot"]),
        sum(it["amount"] / it["lifetime"] for it in nodes if not (it["explosiveness"] or it["one_shot"])),
        any(it["preprocess"] for it in nodes),
    )
    assert in_unity == in_godot == (burst, rate, is_warm)
    assert list(effect.properties["windows"].values()) == windows


def test_snow_starts_at_the_first_spawn_and_has_a_limit_on_its_flakes(tmp_path):
    stage = scenes.asset("stage", [Node("Player", 0, "spawn", Pose((1, 2, 0)))])
    start, options = Start(weather=Weather("snow", 10**9, (0, 0, 0), (1, 1), (1, 1))), SceneOptions(eye_height=2)
    level = scenes.Written(
        tmp_path, compose(Assets(stage, flake="textures/snow/flake.png"), options, {"": start}), options
    )
    in_unity, in_godot = level.unity["Snow/Flakes particles"], level.godot["Snow/Flakes particles"]
    assert in_unity.matrix[:3, 3].tolist() == in_godot.matrix[:3, 3].tolist() == [1, 2, 0]
    assert level.json["snow"] == {"flakes": limits.PARTICLES, "side": 32}
    assert int(in_unity.components["ParticleSystem"]["InitialModule"]["maxNumParticles"]) == limits.PARTICLES
