"""Another mode starts as a build of that mode does, and the overlays follow it."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageColor
from support import stages
from support.browser import go, picture, press, viewing

from pipeline.games.ballance.sample.game import Map
from pipeline.games.meteor.sample.studio import Paint, Studio
from pipeline.games.shapes import box

_SCRIPT = """Scene_OnInit() {
    SetSceneItem("Gone", "attribute", "active", 0);
    SetSceneItem("Unseen", "attribute", "visible", 0);
    SetSceneItem("Unseen", "attribute", "collision", 1);
    SetSceneItem("Spinning", "pose", 1, 1);
    SetSceneItem("Spinning", "frame", 10);
    SetSceneItem("Opening", "pose", 1, 0);
    SetSceneItem("Opening", "frame", 8);
    SetSceneItem("Opening", "attribute", "collision", 1);
}"""


def switches(page):
    return page.eval_on_selector_all("#overlays input", "inputs => inputs.map(input => input.name)")


def legend(page):
    return page.locator("#legend li").all_text_contents()


def pictures(page):
    """As it starts, a little later, after its clips have looped, and then with each overlay."""
    taken = [picture(page, seconds) for seconds in (0, 0.2, 2)]
    for name in switches(page):
        press(page, f"[name={name}]")
        taken.append(picture(page))
        press(page, f"[name={name}]")
    return np.array(taken)


def test_a_switched_mode_looks_like_a_built_one(browser, project):
    studio, brazier = stages.unlit(), Studio()
    brazier.add("Bowl", (0, 0, 0), [(box((0, 0, 0), (9, 9, 9)), Paint(None))])
    brazier.dummy("Fire", (0, 0, 9), effect="Embers")
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    placed = {
        "Gone": {"model": "BBox01", "effect": "Embers"},
        "Unseen": {"model": "BBox01"},
        "Spinning": {"model": "Trap01"},
        "Opening": {"model": "BBox01"},
        "D_itBBox0101": {"model": "Item01"},
        "Brazier": {"model": "Brazier"},
    }
    for number, (name, keys) in enumerate(placed.items()):
        studio.dummy(name, (number * 50 - 125, 0, 0), ticket="5", **keys)
    studio.dummy("OfStory", (0, 60, 0), model="BBox01", effect="Embers", ticket="6")
    for path, data in (
        studio.files("sn99/sn99") | brazier.files("cmodel/Brazier") | {"sn99/sn99.pst": _SCRIPT}
    ).items():
        project.write(path, data)
    taken, address = [], "still&mode=team-deathmatch&eye=0,4,7&at=0,0.5,0"
    for mode in ("story", "team-deathmatch"):
        project.must_build("level:sn99", mode=mode)
        with viewing(browser, project.out, address, size=(200, 100)) as page:
            assert switches(page) == ["collision", "pickups", "volumes"]
            taken.append(pictures(page))
    switched, wanted = taken
    assert [bool((one != other).any()) for one, other in pairwise(wanted)] == [True] * 5
    assert (np.abs(switched - wanted) > 8).any(axis=-1).sum(axis=(1, 2)).max() < 10


def different_colours(page):
    """Turns every overlay on, and counts the legend's colours. Each two must be 30 apart in CIELAB."""
    page.eval_on_selector_all("#overlays input:not(:checked)", "switches => switches.forEach(one => one.click())")
    colours = page.eval_on_selector_all("#legend i", "all => all.map(one => one.style.backgroundColor)")
    swatches = Image.fromarray(np.array([list(map(ImageColor.getrgb, colours))], np.uint8))
    to_lab = ImageCms.buildTransform(ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), "RGB", "LAB")
    lab = np.array(swatches.point(to_lab))[0]
    places = dict(zip(legend(page), np.column_stack([lab[:, 0] / 2.55, lab[:, 1:].astype(np.int8)]), strict=True))
    assert [pair for pair in combinations(places, 2) if np.linalg.norm(places[pair[0]] - places[pair[1]]) < 30] == []
    return len(places)


def test_each_of_meteor_s_overlays_is_drawn(browser, yard):
    with yard.page(browser, "still&level=15&eye=0,14,22&at=0,0,0", size=(90, 50)) as page:
        plain, *others = pictures(page)[2:]
        assert [bool((with_overlay != plain).any()) for with_overlay in others] == [True] * 5


def test_meteor_s_overlays(browser, yard, language):
    with yard.page(browser, "still&level=15", size=(32, 32), locale=language.locale) as page:
        assert switches(page) == ["collision", "spawns", "pickups", "volumes", "waypoints"]
        press(page, "[name=spawns]")
        assert legend(page) == [language.choose("spawn", "出生点")]
        go(page, "still&level=15&mode=team-deathmatch")
        assert legend(page) == language.choose(["team A", "team B"], ["A 队", "B 队"])
        pin = "viewer.level.scene.getObjectByName('spawns').children[0]"
        assert page.evaluate(f"[...{pin}.position, {pin}.rotation.y]") == pytest.approx(
            [-6.25, 0.2, 3.5, np.pi / 2], abs=0.01
        )
        assert different_colours(page) == 11
        go(page, "still&level=15&mode=story")
        assert different_colours(page) == 10


def test_ballance_s_overlays(browser, ballance, language):
    level = Map()
    for number in range(3, 9):
        level.place(f"P_Box_1{number}", (number, 1.5, 0), level.stand_in, "P_Box", f"Sector_0{number}")
    (path := ballance.root / "long.nmo").write_bytes(level.save())
    ballance.must_build("level:long", map=path)
    with viewing(browser, ballance.out, "still&level=long", size=(32, 32), locale=language.locale) as page:
        assert switches(page) == ["collision", "spawns", "volumes", "checkpoints", "sectors"]
        for name in ("spawns", "checkpoints", "sectors"):
            press(page, f"[name={name}]")
        assert legend(page)[:6] == language.choose(
            ["spawn", "start", "checkpoint", "end", "sector 1", "sector 2"],
            ["出生点", "起点", "检查点", "终点", "第 1 小节", "第 2 小节"],
        )
        assert different_colours(page) == 14


def test_the_volumes_of_level_3_s_blades_swing_with_them(browser, real_meteor):
    gaps = """async () => {
      const { Box3 } = await import("three"), { objects, scene } = viewer.level;
      const volumes = scene.getObjectByName("volumes").children.map(volume => new Box3().setFromObject(volume));
      return [1, 2, 3].map(number => new Box3().setFromObject(objects.getObjectByName(`D_knife0${number}`)))
        .map(blade => Math.min(...volumes.map(volume => volume.min.distanceTo(blade.min))));
    }"""
    with viewing(browser, real_meteor.out, "still&level=3", size=(32, 32)) as page:
        for seconds in (0, 0.7):
            picture(page, seconds)
            assert max(page.evaluate(gaps)) < 0.01
