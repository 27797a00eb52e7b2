"""The set views, and walking."""

import itertools

import numpy as np
import pytest
from support import stages
from support.browser import eye, go, press, viewing
from support.project import Project
from support.yard import block

from pipeline.games.ballance.sample.game import Map
from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.shapes import box

EYES = 1.65
FELL = "You fell out of the level, and are back at the start."
_ON_SCREEN = """points => {
  viewer.draw(0);
  return points.map(point => [...viewer.rig.view.eye.fromArray(point).project(viewer.rig.camera)]);
}"""
_SIGHT = """async () => {
  const { Raycaster, Vector2 } = await import("three"), ray = new Raycaster();
  viewer.draw(0);
  ray.setFromCamera(new Vector2(), viewer.rig.camera);
  return ray.intersectObject(viewer.level.objects).find(hit => !hit.object.material.transparent)?.distance ?? null;
}"""


def hold(page, key, seconds):
    page.keyboard.down(key)
    wait(page, seconds)
    page.keyboard.up(key)


def wait(page, seconds):
    page.evaluate("ticks => { while (ticks-- > 0) viewer.rig.update(0.05); }", round(seconds / 0.05))


def test_walking_has_gravity_steps_walls_and_jumps(browser, tmp_path):
    """The spawn faces +Z. Ahead are a step, an unseen wall of twice the eyes' height less a little, and the edge."""
    studio = stages.unlit()
    studio.add("Floor", (0, -200, -5), [(box((0, 0, 0), (200, 600, 10)), Paint(None))])
    studio.add("Grass", (0, -30, 20), [(box((0, 0, 0), (200, 5, 40)), Paint(None))], blockplayer="no")
    studio.add("Step", (0, -150, 5), [(box((0, 0, 0), (200, 180, 10)), Paint(None))])
    studio.add("Wall", (0, -300, 30), [(box((0, 0, 0), (200, 200, 60)), Paint(None))], visible="0")
    studio.dummy("D", (0, 0, 50), name="user01")
    game = stages.game(tmp_path, studio)
    game.must_build()
    with viewing(browser, game.out, "still", size=(32, 32)) as page:
        press(page, "[value=walk]")
        wait(page, 1)
        assert eye(page) == pytest.approx([0, EYES, 0], abs=0.01)
        hold(page, "KeyW", 3)
        assert eye(page) == pytest.approx([0, 0.5 + EYES, 10 - EYES / 4], abs=0.01)
        page.keyboard.down("KeyW")
        hold(page, "Space", 0.1)
        wait(page, 0.9)
        page.keyboard.up("KeyW")
        assert eye(page)[1] == pytest.approx(3 + EYES, abs=0.01)
        hold(page, "KeyA", 1.2)
        assert eye(page)[1] < 3
        wait(page, 4)
        assert eye(page) == pytest.approx([0, EYES, 0], abs=0.01)
        assert page.text_content("#remarks") == FELL


def walk_until_told(page, key):
    """Returns what the page says once it has sent the body back, which it must have done."""
    page.keyboard.down(key)
    page.evaluate("() => { for (let ticks = 400; ticks-- && !remarks.textContent; ) viewer.rig.update(0.05); }")
    page.keyboard.up(key)
    wait(page, 1)
    return page.text_content("#remarks")


def test_a_kill_volume_a_deep_fall_and_the_key_lead_back_to_the_spawn(browser, tmp_path):
    """A platform stands above wide ground, with a kill volume to its left. In sn99, that volume has no faces."""
    files = {}
    for stage in ("sn98", "sn99"):
        studio = stages.unlit()
        block(studio, "Platform", (0, 0, -5), (100, 100, 10))
        block(studio, "Ground", (0, 0, -205), (2000, 2000, 10))
        studio.add(
            "Lava", (200, 0, -100), [(box((0, 0, 0), (600, 300, 1)), Paint(None))], 90, name="hell", blockplayer="no"
        )
        studio.dummy("D", (0, 0, 0), name="user01")
        lava = studio.meshes.objects[-1]
        lava.faces = lava.faces if stage == "sn98" else lava.faces[:0]
        files |= studio.files(f"{stage}/{stage}")
    (game := Project(tmp_path, files)).must_build()
    home = pytest.approx([0, EYES, 0], abs=0.5)
    with viewing(browser, game.out, "still&level=sn98", size=(32, 32)) as page:
        press(page, "[value=walk]")
        assert walk_until_told(page, "KeyA") == "You touched the kill volume Lava, and are back at the start."
        assert eye(page) == home
        page.keyboard.press("KeyR")
        hold(page, "KeyW", 4)
        assert (eye(page)[1], page.text_content("#remarks")) == (pytest.approx(EYES - 10), "")
        page.keyboard.press("KeyR")
        wait(page, 1)
        assert eye(page) == home
        go(page, "still&level=sn99")
        press(page, "[value=walk]")
        assert walk_until_told(page, "KeyW") == FELL
        assert eye(page) == home


@pytest.mark.parametrize(("level", "key", "reason"), [(15, "KeyA", "the kill volume HBox"), (1, "KeyS", FELL)])
def test_a_walk_off_a_real_level_leads_back(browser, real_meteor, level, key, reason):
    with viewing(browser, real_meteor.out, f"still&level={level}", size=(32, 32)) as page:
        press(page, "[value=walk]")
        wait(page, 1)
        start = eye(page)
        assert reason in walk_until_told(page, key)
        assert eye(page) == pytest.approx(start, abs=0.5)


def test_the_overview_and_the_way_back(browser, yard):
    spawns = [spawn["position"] for spawn in yard.project.json("levels/15/level.json")["spawns"]]
    with yard.page(browser, "still&level=15", size=(80, 60)) as page:
        first = eye(page)
        press(page, "#overview")
        assert np.abs(page.evaluate(_ON_SCREEN, spawns)).max() < 1
        assert eye(page)[1] > first[1] + 5
        press(page, "#first")
        assert eye(page) == pytest.approx(first)


def test_the_overview_of_a_long_course_fills_the_window_beside_the_panel(browser, ballance):
    level = Map()
    level.place("Far_Floor", (9000, 0, 700), level.stand_in, "Phys_Floors")
    (path := ballance.root / "long.nmo").write_bytes(level.save())
    ballance.must_build("level:long", map=path)
    bounds = ballance.json("levels/long/level.json")["bounds"]
    corners = list(itertools.product(*zip(bounds["min"], bounds["max"], strict=True)))
    with viewing(browser, ballance.out, "level=long") as page:
        for width, height, left in ((900, 300, 304 / 450 - 1), (100, 900, -1)):
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_function("aspect => viewer.rig.camera.aspect == aspect", arg=width / height)
            press(page, "#overview")
            places = np.array(page.evaluate(_ON_SCREEN, corners))
            assert np.abs(places).max() < 1
            assert left < places[:, 0].min() < left + 0.1 and places[:, 0].max() > 0.9


def test_no_real_level_opens_facing_a_wall_and_a_walk_begins_on_its_floor(browser, real_meteor):
    with viewing(browser, real_meteor.out, "still&level=1", size=(32, 32)) as page:
        for level in (6, 12, 18):
            go(page, f"still&level={level}")
            assert (page.evaluate(_SIGHT) or np.inf) > 10 * EYES, level
            press(page, "[value=walk]")
            start = eye(page)
            wait(page, 1.5)
            assert eye(page) == pytest.approx(start, abs=EYES), level


def test_going_to_a_reset_point_shows_the_course(browser, real_ballance):
    with viewing(browser, real_ballance.out, "still&level=1", size=(32, 32)) as page:
        for number in range(4):
            page.select_option("#spawn", str(number), force=True)
            assert page.evaluate(_SIGHT) < 15
