"""Effects, snow and sound, and fighters, models and effects on their own."""

from dataclasses import replace

import numpy as np
import pytest
from support import stages
from support.browser import go, picture, press, viewing
from support.project import Project

from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.effects import keys, sparks
from pipeline.games.meteor.sample.studio import Paint

OPAQUE = (0, 0, 0)
UPWARDS = {"directions": (0, 0, 1, 0, 0, 1), "jitter": (0, 0, 0), "speed": (20, 20), "life": (1, 1), "size": (2, 2)}
_SQUARES = """() => {
  const [mesh] = viewer.level.objects.getObjectsByProperty("isMesh", true);
  const { attributes: { position, color }, drawRange } = mesh.geometry;
  return Array.from({ length: drawRange.count / 6 }, (_, n) => [
    ...[0, 1, 2].map(axis => (position.getComponent(n * 4, axis) + position.getComponent(n * 4 + 2, axis)) / 2),
    color.getW(n * 4),
  ]);
}"""


def particles_at(browser, tmp_path, times, others=(), **rules):
    """The x, y, z and opacity of each particle, at each time."""
    emitter = ef.Element("PARTICLE", "P", keys([0, 3]), particles=replace(sparks("Shape"), **UPWARDS | rules))
    game = Project(tmp_path, {"SFX/Test.ef": writers.write_ef([emitter, *others])})
    game.must_build("effect")
    with viewing(browser, game.out, "still&particles&effect=test", size=(32, 32)) as page:
        for seconds in np.diff(times, prepend=0).tolist():
            picture(page, seconds)
            yield np.reshape(page.evaluate(_SQUARES), (-1, 4))


def hidden(kind, name, sizes, **values):
    size = dict(zip(ef.SIZES[kind], sizes, strict=True))
    return ef.Element(kind, name, keys([0, 3], **values), hidden=True, size=size)


def test_particles_rise_from_a_tube_s_wall_fade_and_are_born_again(browser, tmp_path):
    tube = hidden("CYLINDER", "Shape", (40, 40, 0, 0, 180), position=(0, 0, 100))
    early, late, again = particles_at(browser, tmp_path, [0.05, 0.75, 1.3], [tube])
    assert len(early) == len(again) == 24
    assert np.hypot(early[:, 0], early[:, 2]) == pytest.approx(2, abs=1e-4)
    assert early[:, 2].max() <= 0 < np.ptp(early[:, 0])
    assert early[:, [1, 3]] == pytest.approx(np.tile([5.05, 0.5], (24, 1)), abs=1e-4)
    assert late[:, [1, 3]] == pytest.approx(np.tile([5.75, 0.5], (24, 1)), abs=1e-4)
    assert again[:, 1] == pytest.approx(5.3, abs=0.04)


def test_slow_particles_that_are_born_once_come_back_in_the_next_turn(browser, tmp_path):
    slowed, dead, next_turn = particles_at(browser, tmp_path, [0.99, 2, 3.1], slow=True, once=True)
    assert slowed[:, 1] == pytest.approx(0.5, abs=0.03)
    assert [len(dead), len(next_turn)] == [0, 24]


def test_particles_steer_to_their_target_and_die_in_it(browser, tmp_path):
    goal = hidden("SPHERE", "Goal", (5, 0, 360, 0, 180), position=(30, 0, 0))
    turning, arrived = particles_at(
        browser, tmp_path, [0.8, 2], [goal], target="Goal", steer=20, life=(9, 9), once=True
    )
    assert turning[:, 0].min() > 0.6
    assert len(arrived) == 0


def test_a_placed_effect_s_shapes_move_change_colour_and_loop(browser, tmp_path):
    moving = keys([0, 2], position=[(0, 0, 0), (40, 0, 0)], colour=[(1, 0, 0), (0, 0, 1)])
    studio = stages.unlit()
    studio.add("Floor", (0, 0, -99), [(stages.square(), Paint(None))])
    studio.dummy("D", (0, 0, 0), effect="Test")
    game = stages.game(tmp_path, studio)
    game.write(
        "SFX/Test.ef",
        writers.write_ef([ef.Element("PLANE", "S", moving, blend=OPAQUE, size={"width": 8, "height": 8})]),
    )
    game.must_build()
    with viewing(browser, game.out, "still&eye=1,0,3&at=1,0,0", size=(60, 60)) as page:
        assert picture(page)[30, [13, 30]].tolist() == [[255, 0, 0], [0, 0, 0]]
        assert np.abs(picture(page, 1)[30, [13, 30]] - [[0, 0, 0], [128, 0, 128]]).max() <= 1
        assert picture(page, 1)[30, [13, 30]].tolist() == [[255, 0, 0], [0, 0, 0]]


def test_a_still_page_has_particles_and_snow_only_on_request(browser, built):
    def count(level, extra):
        with viewing(browser, built.out, f"still&level={level}{extra}&eye=0,4,9&at=0,3,0", size=(300, 200)) as page:
            return picture(page, 0.5), page.evaluate("viewer.level.emitters.length")

    for level, snows in ((2, True), (15, False)):
        (plain, none), (full, some) = count(level, ""), count(level, "&particles")
        assert none == 0 < some
        assert ((full != plain).any(axis=-1)[:50].sum() > 20) == snows


def test_sound_starts_muted_and_comes_from_its_place(browser, project, language):
    project.write("Music/s1.mp3", project.unpak("Waves")["crackle.wav"])
    project.must_build("level:2")
    manifest = project.json("levels/2/level.json")
    with viewing(browser, project.out, "level=2", size=(340, 300), locale=language.locale) as page:
        assert page.evaluate("viewer.sound.playing") == []
        page.click(f"text={language.choose('Sound off', '声音：关')}")
        page.wait_for_function("count => viewer.sound.playing.length == count", arg=len(manifest["sounds"]) + 1)
        assert {url.rpartition("/")[2] for url in page.evaluate("viewer.sound.playing")} == {"crackle.wav", "s1.mp3"}
        page.wait_for_function(
            """places => viewer.level.objects.getObjectsByProperty("type", "Audio").every(({ panner }, n) =>
                 Math.hypot(panner.positionX.value - places[n][0], panner.positionZ.value - places[n][2]) < 0.01)""",
            arg=[sound["position"] for sound in manifest["sounds"]],
        )
        page.click("#mute")
        assert page.evaluate("viewer.sound.playing") == []


def test_a_fighter_a_model_and_an_effect_on_their_own(browser, project):
    project.must_build("fighter", "model", "effect")
    (fighter,) = (path.stem for path in (project.out / "fighters").glob("*.gltf"))
    with viewing(browser, project.out, "still", size=(100, 100)) as page:
        for address, path in {f"fighter={fighter}": f"fighters/{fighter}", "model=trap01": "models/trap01"}.items():
            names = [clip["name"].removesuffix("-loop") for clip in project.json(f"{path}.gltf")["animations"]]
            go(page, f"still&{address}&clip={names[-1]}")
            assert page.locator("#clip option").all_text_contents() == names
            assert (picture(page) != picture(page, 0.2)).any(axis=-1).sum() > 10, address
        go(page, "still&effect=embers")
        assert picture(page, 0.1)[30:70, 30:70, 0].max() > 120
        press(page, "#mute")
        page.wait_for_function("(viewer.draw(0), viewer.sound.playing.length == 1)")
