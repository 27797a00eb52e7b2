"""Effects and snow, and fighters, models and effects on their own."""

from dataclasses import replace

import numpy as np
import pytest
from support import stages
from support.browser import View, go, options, picture, press, viewing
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


def effect_of(others=(), **rules):
    emitter = ef.Element("PARTICLE", "P", keys([0, 3]), particles=replace(sparks("Shape"), **UPWARDS | rules))
    return writers.write_ef([emitter, *others])


def hidden(kind, name, sizes, **values):
    size = dict(zip(ef.SIZES[kind], sizes, strict=True))
    return ef.Element(kind, name, keys([0, 3], **values), hidden=True, size=size)


def test_particles(browser, tmp_path):
    def at(effect, times):
        """Yields the x, y, z and opacity of each particle, at each time."""
        go(page, f"still&particles&effect={effect}")
        for seconds in np.diff(times, prepend=0).tolist():
            page.evaluate("seconds => viewer.draw(seconds)", seconds)
            yield np.reshape(page.evaluate(_SQUARES), (-1, 4))

    goal = hidden("SPHERE", "Goal", (5, 0, 360, 0, 180), position=(30, 0, 0))
    files = {
        "SFX/Tube.ef": effect_of([hidden("CYLINDER", "Shape", (40, 40, 0, 0, 180), position=(0, 0, 100))]),
        "SFX/Once.ef": effect_of(slow=True, once=True),
        "SFX/Aimed.ef": effect_of([goal], target="Goal", steer=20, life=(9, 9), once=True),
    }
    with View(Project(tmp_path, files), "effect").page(browser, "still&particles", size=(32, 32)) as page:
        # They rise from a tube's wall, fade, and are born again.
        early, late, again = at("tube", [0.05, 0.75, 1.3])
        assert len(early) == len(again) == 24
        assert np.hypot(early[:, 0], early[:, 2]) == pytest.approx(2, abs=1e-4)
        assert early[:, 2].max() <= 0 < np.ptp(early[:, 0])
        assert early[:, [1, 3]] == pytest.approx(np.tile([5.05, 0.5], (24, 1)), abs=1e-4)
        assert late[:, [1, 3]] == pytest.approx(np.tile([5.75, 0.5], (24, 1)), abs=1e-4)
        assert again[:, 1] == pytest.approx(5.3, abs=0.04)

        # Slow ones that are born once come back in the next turn.
        slowed, dead, next_turn = at("once", [0.99, 2, 3.1])
        assert slowed[:, 1] == pytest.approx(0.5, abs=0.03)
        assert [len(dead), len(next_turn)] == [0, 24]

        # They steer to their target, and die in it.
        turning, arrived = at("aimed", [0.8, 2])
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


def test_a_still_page_has_particles_and_snow_only_on_request(browser, own_yard, sample_files):
    def looks(extra):
        with viewing(browser, own_yard.out, f"still{extra}", size=(150, 100)) as page:
            for level in ("sn98", "sn99"):
                go(page, f"still&level={level}{extra}&eye=0,4,9&at=0,3,0")
                yield picture(page, 0.5), page.evaluate("viewer.level.emitters.length")

    studio = stages.unlit()
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("D", (0, 0, 0), name="user01", effect="Embers")
    files = studio.files("sn98/sn98") | studio.files("sn99/sn99") | {"sn98/sn98.pst": sample_files["sn01/sn01.pst"]}
    for path, data in files.items():
        own_yard.write(path, data)
    own_yard.must_build("level:sn9*")
    for snows, (plain, none), (full, some) in zip(
        (True, False), list(looks("")), list(looks("&particles")), strict=True
    ):
        assert none == 0 < some
        assert ((full != plain).any(axis=-1)[:25].sum() > 5) == snows


def test_a_fighter_a_model_and_an_effect_on_their_own(browser, yard):
    with yard.page(browser, "still", size=(100, 100)) as page:
        for address, path in {"fighter=p0": "fighters/p0", "model=trap01": "models/trap01"}.items():
            names = [clip["name"].removesuffix("-loop") for clip in yard.project.json(f"{path}.gltf")["animations"]]
            go(page, f"still&{address}&clip={names[-1]}")
            assert [text.partition(" · ")[0] for text in options(page, "#clip")] == names
            assert (picture(page) != picture(page, 0.2)).any(axis=-1).sum() > 10, address
        go(page, "still&effect=embers")
        assert picture(page, 0.1)[30:70, 30:70, 0].max() > 120
        press(page, "#mute")
        page.wait_for_function("(viewer.draw(0), viewer.sound.playing.length == 1)")
