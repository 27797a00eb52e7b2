"""Each ParticleSystem, against the emitter in its effect's glTF."""

import numpy as np
import pytest
from support.gltf import Gltf
from support.project import Project
from support.unity import numbers, package_of
from support.unity_checks import assert_sound

from pipeline.export.unity import particles

pytestmark = pytest.mark.slow


def assert_like_their_emitters(project):
    """Returns the number of effects that have emitters."""
    project.must_build("effect", "unity:effects", workers=2 if project.raw != project.root / "raw" else 0)
    package, count = package_of(project, "effects"), 0
    for gltf in (Gltf(path) for path in project.out.glob("effects/*.gltf") if b'"emitter"' in path.read_bytes()):
        root, count = package.prefab(f"/{gltf.json['scenes'][0]['name']}.prefab"), count + 1
        emitters = [node["extras"]["emitter"] for node in gltf.nodes if "emitter" in node["extras"]]
        systems = root.having("ParticleSystemRenderer", inactive=True)
        for emitter, one in zip(emitters, systems, strict=True):
            start, emission = (one.components["ParticleSystem"][f"{name}Module"] for name in ("Initial", "Emission"))
            life, size = (
                [float(start[key][end]) for end in ("minScalar", "scalar")] for key in ("startLifetime", "startSize")
            )
            assert life + size == pytest.approx(sorted(emitter["life"]) + sorted(emitter["size"]), abs=0.011)
            assert float(emission["m_Bursts"][0]["countCurve"]["scalar"]) == emitter["count"]
            rate = 0 if emitter["once"] else emitter["count"] / np.mean(life)
            assert float(emission["rateOverTime"]["scalar"]) == pytest.approx(rate)
            extras = gltf.json["materials"][emitter["material"]]["extras"]
            time, *colour = (
                extras["colour_keys"][-2] if "colour_keys" in extras else (0, *extras.get("colour", (1, 1, 1, 1)))
            )
            if "Animation" in root.components:
                root.play(max(time, emitter["start"] + 1e-5), "once")
            tint = [
                one.values.get(f"material._Tint.{n}", [own])[0]
                for n, own in zip("xyzw", one.materials[0].properties["_Tint"], strict=True)
            ]
            assert one.active and numbers(start["startColor"]["maxColor"]) * tint == pytest.approx(colour, abs=0.01)
    return count


def test_the_samples_systems_and_a_planted_fault(project, monkeypatch):
    assert assert_like_their_emitters(project) == 3
    monkeypatch.setattr(particles, "_between", lambda ends: particles._constant(max(ends)))
    (project.out / "unity/effects.unitypackage").unlink()
    with pytest.raises(AssertionError):
        assert_like_their_emitters(project)


def test_a_burst_comes_again_in_each_turn(project):
    package = package_of(project, "effect/boxhit")
    seen = [
        bool(package.prefab("/boxhit.prefab", seconds).having("ParticleSystemRenderer")) for seconds in (0.5, 0.97, 1.1)
    ]
    assert seen == [True, False, True]


def test_a_level_has_its_placed_particles_and_its_snow(project):
    assert_sound(package := package_of(project, 2))
    systems = {one.parent.name: one for one in package.prefab().having("ParticleSystemRenderer")}
    assert {"D_Crackle", "Snow"} <= systems.keys()
    snow = systems["Snow"].components["ParticleSystem"]
    assert (snow["looping"], snow["InitialModule"]["maxNumParticles"]) == ("1", "600")
    flakes = package[snow["ShapeModule"]["m_Mesh"]].mesh
    assert (flakes.normals[:, 1] < -0.8).all() and (flakes.normals[:, 0] > 0.2).all()
    assert np.ptp(flakes.positions, axis=0) == pytest.approx([16 * 1.65] * 3, abs=0.3)
    assert package[systems["Snow"].materials[0].properties["_MainTex"]].path.endswith("/snowflake.png")


def test_the_real_effects(tmp_path, data):
    assert assert_like_their_emitters(Project(tmp_path, raw=data / "meteor")) == 274
