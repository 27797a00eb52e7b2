"""A fighter's clips: their list, their timing, and the room that they need."""

import numpy as np
import pytest
from support.browser import View, choose, eye, go, options, press, viewing
from support.project import Project

from pipeline.games.meteor.formats import amb
from pipeline.games.meteor.sample import writers

_TURN = """([bone, seconds]) => {
  viewer.draw(seconds);
  return viewer.level.objects.getObjectByName(bone).quaternion.toArray();
}"""
_FARTHEST_BONE_ON_SCREEN = """() => {
  let farthest = 0;
  for (let tick = 0; tick < 100; tick++) {
    viewer.draw(0.03);
    for (const bone of viewer.level.objects.getObjectsByProperty("isBone", true)) {
      const { x, y } = bone.getWorldPosition(viewer.rig.view.eye).project(viewer.rig.camera);
      farthest = Math.max(farthest, Math.abs(x), Math.abs(y));
    }
  }
  return farthest;
}"""


def test_clips_have_names_and_lengths_and_can_be_paused_and_slowed(browser, yard):
    def after(seconds, bone="bad_L_Leg"):
        return page.evaluate(_TURN, [bone, seconds])

    with yard.page(browser, "still&fighter=p0&clip=run", size=(32, 32)) as page:
        assert page.input_value("#clip") == "pose144"
        assert {"pose144 · run · 0.63 s", "pose262 · 橫掃 · sword-attack-1 · 0.67 s"} <= set(options(page, "#clip"))

        # The run has a first step of 4 frames, and then a stride of 16 that repeats.
        step, stride = after(1 / 30), after(4 / 30)
        assert after(16 / 30) == pytest.approx(stride, abs=1e-3)
        assert after(5 * 16 / 30) == pytest.approx(stride, abs=1e-3)
        assert stride != pytest.approx(step, abs=0.05)

        go(page, "still&fighter=p0&clip=pose144")
        page.select_option("#speed", "0.25", force=True)
        assert after(4 / 30) == pytest.approx(step, abs=1e-3)
        press(page, "#pause")
        assert after(0.3) == pytest.approx(step, abs=1e-3)
        press(page, "#pause")
        assert after(16 / 30) == pytest.approx(stride, abs=1e-3)

        # This move's frames are in Common/character.amb. Halfway through, it has swung the arm by 1.6 radians.
        page.eval_on_selector("#clipSearch", "box => { box.value = '横扫'; box.oninput(); }")
        assert len(options(page, "#clip")) == 1
        page.select_option("#speed", "1", force=True)
        choose(page, "#clip", "pose262")
        start, halfway = after(0, "bau_R_Arm"), after(10 / 30, "bau_R_Arm")
        assert 2 * np.arccos(abs(np.dot(start, halfway))) == pytest.approx(1.6, abs=0.01)


def test_a_jump_stays_in_the_picture_and_the_camera_comes_back(browser, own_yard):
    frames = amb.read((own_yard.raw / "pmodel/p0.amb").read_bytes(), "p0.amb")
    frames.frames = frames.frames.copy()
    frames.frames["position"][42:73, 2] += 200 * np.sin(np.linspace(0, np.pi, 31))
    own_yard.write("pmodel/p0.amb", writers.write_amb(frames))
    with View(own_yard, "fighter").page(browser, "still&fighter=p0", size=(30, 60)) as page:
        first = eye(page)
        choose(page, "#clip", "pose140")
        assert 0.2 < page.evaluate(_FARTHEST_BONE_ON_SCREEN) < 1
        choose(page, "#clip", "pose0")
        assert eye(page) == pytest.approx(first)
        go(page, "still&fighter=p0&clip=pose140")
        assert page.evaluate(_FARTHEST_BONE_ON_SCREEN) < 1


def test_no_clip_of_a_real_fighter_leaves_the_picture(browser, data, tmp_path):
    (game := Project(tmp_path, raw=data / "meteor")).must_build("fighter:p1")
    with viewing(browser, game.out, "still&fighter=p1", size=(48, 32)) as page:
        for text in options(page, "#clip"):
            choose(page, "#clip", text.partition(" · ")[0])
            assert page.evaluate(_FARTHEST_BONE_ON_SCREEN) < 1, text
