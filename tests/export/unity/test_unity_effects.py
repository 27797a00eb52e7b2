"""Effects, sounds and music."""

import numpy as np
import pytest
from support import stages
from support.project import Project
from support.unity import TO_GLTF, package_of
from support.unity_checks import assert_sound
from support.unity_player import Player, opengl

from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.effects import GLOWING, keys
from pipeline.games.meteor.sample.studio import Paint

pytestmark = pytest.mark.slow
_CARD = dict(zip(ef.SIZES["PLANE"], (40.0, 40.0), strict=True))


def placing(folder, *elements, files=None):
    """The package of a level that has nothing but that effect, at its origin."""
    studio = stages.unlit()
    studio.add("Unseen", (0, 0, 0), [(stages.square(), Paint(None))], visible="0")
    studio.dummy("D_Effect", (0, 0, 0), effect="Test")
    game = stages.game(folder, studio)
    for path, data in ({"SFX/Test.ef": writers.write_ef(list(elements))} | (files or {})).items():
        game.write(path, data)
    package = package_of(game, "sn99")
    assert_sound(package)
    return package


def is_playing(game_object):
    return bool(game_object.values.get("m_Enabled", [int(game_object.components["AudioSource"]["m_Enabled"])])[0])


def test_a_shape_comes_goes_and_changes_colour_in_every_turn(tmp_path):
    fading = keys([1, 3], colour=[(1, 0, 0), (0, 0, 1)], opacity=[1, 0.2])
    card = ef.Element("PLANE", "Card", fading, blend=GLOWING, size=_CARD)
    package = placing(tmp_path, card, ef.Element("PLANE", "Clock", keys([0, 4]), hidden=True, size=_CARD))
    expected = {0.5: (0, 0, 0), 1.5: (153, 0, 51), 2.5: (26, 0, 77), 3.5: (0, 0, 0), 5.5: (153, 0, 51)}
    with opengl() as gl:
        player = Player(gl, package)
        for seconds, colour in expected.items():
            seen = player.picture(package.prefab(seconds=seconds), (0, 0, 2), (0, 0, -1), size=8)
            assert seen[4, 4] == pytest.approx(colour, abs=1.5), seconds


def test_a_wide_turn_is_even_and_carries_what_follows_it(tmp_path):
    half = np.radians(170) / 2
    turning = keys([0, 1], rotation=[(0, 0, 0, 1), (0, 0, np.sin(half), np.cos(half))])
    hub = ef.Element("PLANE", "Hub", turning, hidden=True, size=_CARD)
    card = ef.Element(
        "PLANE", "Card", keys([0, 1], position=(20, 0, 0)), relative=True, at="Hub", turn="Hub", size=_CARD
    )
    (shape,) = placing(tmp_path, hub, card).prefab(seconds=0.25).having("MeshRenderer")
    x, _, z = shape.matrix[:3, 3] * TO_GLTF
    assert abs(np.degrees(np.arctan2(z, x))) == pytest.approx(42.5, abs=0.05)


def test_sounds_keep_their_times(tmp_path):
    elements = [
        ef.Element("AUDIO", "Always", keys([0, 4]), file="a.wav", loops=True),
        ef.Element("AUDIO", "Middle", keys([1, 2]), file="a.wav", loops=True),
        ef.Element("AUDIO", "First", keys([0, 1]), file="a.wav"),
        ef.Element("AUDIO", "Late", keys([3, 3.5]), file="a.wav"),
        ef.Element("AUDIO", "Lost", keys([1, 2]), file="missing.wav"),
    ]
    package = placing(tmp_path, *elements, files={"Waves/a.wav": b"RIFF"})
    moments = [
        package.prefab(seconds=seconds)["Common/D_Effect"] for seconds in (0.5, 1.5, 2.5, 2.95, 3.05, 3.95, 4.05)
    ]
    heard = {one.name: "".join("-#"[is_playing(then[one.name])] for then in moments) for one in elements[:4]}
    # A source plays from its start whenever it is enabled again.
    assert heard == {"Always": "#######", "Middle": "-#-----", "First": "#####-#", "Late": "----##-"}
    assert [moments[0][name].components["AudioSource"]["Loop"] for name in heard] == ["1", "1", "0", "0"]
    assert list(moments[0]["Lost"].components) == ["Transform"]


def test_a_sound_never_becomes_code(tmp_path):
    package = placing(tmp_path, ef.Element("AUDIO", "A", keys([0, 1]), file="a.dll"), files={"Waves/a.dll": b"RIFF"})
    assert package.find("/Sounds/a.dll.wav").data == b"RIFF"


def test_a_placed_sound_is_in_space_and_the_music_is_not(project):
    project.must_build("level:15")
    project.write(f"Music/{project.json('levels/15/level.json')['music']}.mp3", b"ID3 a tune")
    package = package_of(project, 15)
    assert_sound(package)
    root, placed = package.prefab(), project.json("levels/15/level.json")["sounds"]
    *crackles, music = root.having("AudioSource")
    assert [one.matrix[:3, 3] * TO_GLTF for one in crackles] == pytest.approx(np.array([s["position"] for s in placed]))
    for one, data, blend in ((crackles[0], project.unpak("Waves")["crackle.wav"], 1), (music, b"ID3 a tune", 0)):
        source = one.components["AudioSource"]
        assert package[source["m_audioClip"]].data == data
        assert float(source["panLevelCustomCurve"]["m_Curve"][0]["value"]) == blend
        assert [source[key] for key in ("Loop", "m_PlayOnAwake")] == ["1", "1"]
    assert package.prefab("/embers.prefab").having("MeshRenderer")[0].mesh() is crackles[0].parent["Heat"].mesh()


def test_an_effect_in_a_model_and_a_model_in_an_effect(tmp_path):
    model, studio = stages.unlit(), stages.unlit()
    model.add("Post", (0, 0, 0), [(stages.square(), Paint(None))])
    model.dummy("Tip", (0, 0, 20), effect="Test")
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("D_Torch", (0, 0, 0), model="Torch")
    holding = ef.Element("MODEL", "Held", keys([0, 1], position=[(0, 0, 0), (0, 0, 40)]), file="Torch.des")
    package = placing(tmp_path, holding, files=model.files("cmodel/Torch") | studio.files("sn99/sn99"))
    torch = package.prefab(seconds=0.5)["Common/D_Torch"]
    assert [one.matrix[1, 3] for one in torch.having("MeshRenderer")] == pytest.approx([0, 2])


def test_sn11_s_goals_glow_while_their_props_are_off(tmp_path, data):
    root = package_of(Project(tmp_path, raw=data / "meteor"), 12).prefab()
    glows = [one for one in root.walk() if one.name.endswith(" (effect)")]
    assert [len(glow.having("MeshRenderer")) for glow in glows] == [2, 2]
    assert not any(glow.parent[glow.name.removesuffix(" (effect)")].active for glow in glows)
