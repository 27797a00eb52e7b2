"""Clicking, searching, and the cards."""

import itertools

import pytest
from PIL import Image
from support import stages
from support.browser import eye, go, picture, viewing
from support.project import image

from pipeline.games.meteor.sample.studio import ALPHA, GLOW, SHADOW, Paint
from pipeline.games.shapes import sheet
from pipeline.io import images

FROM_ABOVE = "eye=0,3,0.01&at=0,0,0"


def chosen(page):
    return page.text_content("#inspector h2")


def test_a_click_goes_through_what_is_not_solid_and_highlights(browser, tmp_path):
    studio, leaves = stages.unlit(), Image.new("RGBA", (8, 8), (0, 99, 0, 0))
    leaves.paste((0, 99, 0, 255), (6, 0, 8, 8))
    layers = {
        "Floor": Paint(None, tint=(0, 0, 0.4, 1)),
        "Shadow": Paint(None, SHADOW, tint=(0.1, 0.1, 0.1, 1)),
        "Leaves": Paint("leaves.tga", mode="COLORKEY"),
        "Glow": Paint(None, GLOW, tint=(0.1, 0.1, 0.1, 1)),
        "Haze": Paint(None, ALPHA, tint=(1, 1, 1, 0.2)),
    }
    for height, (name, paint) in enumerate(layers.items()):
        studio.add(name, (0, 0, height / 2), [(sheet((0, 0, 0), (60, 0, 0), (0, 60, 0)), paint)])
    game = stages.game(tmp_path, studio, {"leaves.tga": images.encode(leaves, "TGA")})
    game.must_build()
    with viewing(browser, game.out, f"still&{FROM_ABOVE}", size=(100, 100)) as page:
        plain, found = picture(page), []
        page.mouse.click(50, 50)
        assert picture(page)[50, 50, 0] > plain[50, 50, 0] + 30
        for _ in range(5):
            found.append(chosen(page))
            page.mouse.click(50, 50)
        assert found == ["Floor", "Haze", "Glow", "Shadow", "Floor"]
        page.mouse.click(85, 50)
        assert chosen(page) == "Leaves"
        page.keyboard.press("Escape")
        assert (picture(page) == plain).all()


@pytest.mark.parametrize("level", [15, 1])
def test_haze_in_the_real_levels_is_clicked_through(browser, real_meteor, level):
    with viewing(browser, real_meteor.out, f"still&level={level}", size=(300, 200)) as page:
        crowded = 0
        for x, y in itertools.product((40, 150, 260), (90, 110, 180)):
            page.mouse.click(x, y)
            crowded += "Under the pointer" in (text := page.text_content("#inspector"))
            assert "blendopaque" in text
            page.keyboard.press("Escape")
        assert crowded


def test_the_name_shown_is_the_one_that_hide_needs(browser, project):
    studio = stages.unlit()
    for x in (-100, 0, 100):
        studio.add("Box84", (x, 0, 0), [(stages.square(), Paint(None))])
    studio.add("Only", (200, 0, 0), [(stages.square(), Paint(None))])
    for x in (300, 400):
        studio.dummy("Crate", (x, 0, 0), model="BBox01", ticket="5")
    for path, data in studio.files("sn99/sn99").items():
        project.write(path, data)
    project.settings.write_text("levels: {sn99: {remove: [Box84#2]}}")
    project.must_build("level:sn99")
    with viewing(browser, project.out, "still", size=(50, 50)) as page:
        for x, label in {-5: "Box84#1", 5: "Box84#3", 10: "Only", 15: "Crate#1", 20: "Crate#2"}.items():
            go(page, f"still&mode=team-deathmatch&eye={x},3,0.01&at={x},0,0")
            page.mouse.click(25, 25)
            assert chosen(page) == label


def test_a_crate_shows_how_it_breaks_and_a_spawn_its_ground(browser, yard):
    def facts():
        return dict(zip(*(page.locator(f"#inspector {tag}").all_text_contents() for tag in ("dt", "dd")), strict=True))

    with yard.page(browser, "still&level=15&eye=-6.4,4,4.5&at=-6.4,0.6,7.5", size=(90, 50)) as page:
        page.mouse.click(45, 25)
        assert chosen(page) == "D_BBox01"
        assert facts().items() >= {"health": "100", "effect of a hit": "boxhit", "effect of breaking": "boxbrk"}.items()
        page.locator("text=▶ clip1").dispatch_event("click")
        page.evaluate("viewer.draw(5)")
        assert page.evaluate("viewer.level.objects.getObjectByName('Lid').position.x") == pytest.approx(1.5)
        page.locator("h3:text('Loot') + fieldset button").dispatch_event("click")
        assert (chosen(page), facts()["title"]) == ("D_wpBBox01", "木劍")
        assert "health" not in facts()
        page.locator("h3:text('Comes out of') + fieldset button").dispatch_event("click")
        assert chosen(page) == "D_BBox01"
        page.select_option("#objects", label="D_user00", force=True)
        assert (facts()["pivot"], facts()["ground"]) == ("0, 0.2, 8.75", "0, 0, 8.75")


def test_a_list_keeps_its_focus_and_leaves_the_movement_keys_alone(browser, yard):
    with yard.page(browser, "level=15&mode=team-deathmatch", size=(340, 300)) as page:
        page.focus("#spawn")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowDown")
        assert page.input_value("#spawn") == "1"
        before = eye(page)
        page.keyboard.down("KeyD")  # Every spawn's name begins with it.
        page.wait_for_function("x => viewer.rig.camera.position.x != x", arg=before[0])
        page.keyboard.up("KeyD")
        assert page.input_value("#spawn") == "1"
        page.focus("#mode")
        page.keyboard.press("ArrowUp")
        page.wait_for_function("viewer.level.mode == 'free-for-all' && document.body.dataset.shown > 1")
        assert page.evaluate("document.activeElement.id") == "mode"


def test_names_stay_text(browser, tmp_path):
    markup, studio = "<img src=x onerror=alert(1)>", stages.unlit()
    studio.add(markup, (0, 0, 0), [(stages.square(), Paint("100% #1.jpg"))], name=markup)
    studio.dummy(markup, (0, 0, 0), name="user01")
    game = stages.game(tmp_path, studio, {"100% #1.jpg": image((9, 9, 9))})
    game.write("FubenBase.txt", f"Id\tName\tgoodList\n1\t{markup}\tsn99")
    game.must_build()
    with viewing(browser, game.out, f"mode={markup}&{FROM_ABOVE}") as page:
        page.mouse.click(450, 250)
        assert chosen(page) == f"{markup}#1"
        assert markup in page.inner_text("#notices")
        assert page.locator("img").count() == 0
