"""When an effect's sounds and particles are on, in Godot itself."""

import io
import wave

import pytest
from support.godot import GodotProject

from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.effects import keys, sparks

pytestmark = pytest.mark.slow


def test_sounds_and_particles_keep_their_windows(project, tmp_path):
    elements = [
        ef.Element("AUDIO", "Always", keys([0.02, 4]), file="a.wav", loops=True),
        ef.Element("AUDIO", "Middle", keys([1, 2]), file="a.wav", loops=True),
        ef.Element("AUDIO", "Late", keys([3, 3.5]), file="a.wav"),
        ef.Element("PARTICLE", "Sparks", keys([1, 3]), particles=sparks("")),
    ]
    with wave.open(buffer := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000 * 60))
    project.write("Waves/a.wav", buffer.getvalue())
    project.write("SFX/Test.ef", writers.write_ef(elements))
    project.must_build("godot:effect/test")
    godot = GodotProject(tmp_path / "game", {"meteor": project.out})
    job = {"scene": "meteor/godot/effects/test.tscn", "moments": [0.5, 1.5, 2.5, 3.5, 4.01, 5.5]}
    assert godot.run("windows", job | {"loops": True}, "--headless") == {
        "Always": "######",
        "Middle": "-#---#",
        "Late": "---#--",
        "Sparks particles": "-##--#",
        "Sparks particles#2": "--#---",
    }
    once = godot.run("windows", job | {"loops": False}, "--headless")
    assert [once[name] for name in ("Always", "Middle", "Late")] == ["####--", "-#----", "---###"]
