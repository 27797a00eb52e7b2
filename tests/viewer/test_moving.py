"""The set views, and walking."""

import numpy as np
import pytest
from support import stages
from support.browser import eye, go, press, viewing

from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.shapes import box

EYES = 1.65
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


def test_the_overview_and_the_way_back(browser, built):
    with viewing(browser, built.out, "still&level=15", size=(80, 60)) as page:
        first = eye(page)
        press(page, "#overview")
        page.evaluate("viewer.draw(0)")
        places = page.evaluate(
            """viewer.level.manifest.spawns.map(
                 spawn => [...viewer.rig.view.eye.fromArray(spawn.position).project(viewer.rig.camera)])"""
        )
        assert np.abs(places).max() < 1
        assert eye(page)[1] > first[1] + 5
        press(page, "#first")
        assert eye(page) == pytest.approx(first)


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
