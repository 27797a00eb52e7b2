"""The lists of subjects and objects, and their search boxes."""

import pytest
from support import stages
from support import yard as yards
from support.browser import View, eye, go, options, picture, shown, viewing

TALL = (360, 640)


def test_a_subject_is_found_by_its_title_and_typing_does_not_move_the_camera(browser, yard):
    with yard.page(browser, "level=2", size=TALL) as page:
        first = eye(page)
        for typed in ("木剑", "木劍", "Ｗ0"):
            page.fill("#subjectSearch", typed)
            assert options(page, "#subject") == ["w0_0 · 木劍"]
        page.fill("#subjectSearch", "饅頭")
        assert options(page, "#subject") == ["item01 · 馒头"]
        page.fill("#subjectSearch", "lost")
        assert options(page, "#subject") == ["4 · Lost · files missing"]
        page.fill("#subjectSearch", "nothing is called so")
        assert page.is_visible("text=Nothing in the game matches.")
        page.fill("#subjectSearch", "")
        assert "4 · Lost · files missing" not in options(page, "#subject")
        page.focus("#subject")
        page.keyboard.down("w")
        page.evaluate("viewer.draw(0.1)")
        page.keyboard.up("w")
        page.keyboard.type("0_")
        assert (page.input_value("#subjectSearch"), eye(page)) == ("w0_", first)
        page.keyboard.press("Enter")
        shown(page, 2)
        assert page.title().startswith("木劍")
        before = eye(page)
        page.keyboard.down("w")
        page.evaluate("viewer.draw(0.1)")
        page.keyboard.up("w")
        assert eye(page) != before
        page.fill("#subjectSearch", "")
        go(page, "model=饅頭")
        assert page.input_value("#subject") == "model:item01"


def test_objects_are_found_and_flown_to_and_the_cards_keep_apart(browser, yard, language):
    with yard.page(browser, "level=15", size=TALL, locale=language.locale) as page:
        first = eye(page)
        page.click(f"summary:text('{language.choose('Objects', '物体')}')")
        page.locator("#search").press_sequentially("wpb")
        assert eye(page) == first
        loot = f"D_wpBBox01 · w0_0 · 木劍 · {language.choose('inactive', '未激活')}"
        assert options(page, "#objects") == [loot]
        page.fill("#search", "木剑")
        assert options(page, "#objects") == [loot]
        page.fill("#search", "nothing is called so")
        assert page.is_visible(f"text={language.choose('No object of this mode matches.', '这个模式下没有符合的物体')}")
        for typed, name in {"Box10": "Box10", "box1": "Box103", "trap01": "D_Trap01"}.items():
            page.fill("#search", typed)
            page.keyboard.press("Enter")
            assert page.text_content("#inspector h2") == name
        assert page.evaluate("viewer.rig.view.at.toArray()") == pytest.approx([9.5, 1.2, 4.5], abs=0.1)
        panel, inspector = (page.locator(card).bounding_box() for card in ("#panel", "#inspector"))
        assert panel["y"] + panel["height"] <= inspector["y"] <= 640 - inspector["height"]
        page.get_by_label(language.choose("Close", "关闭")).click()
        assert page.is_hidden("#inspector")


def test_every_mesh_that_is_not_drawn_is_listed_under_the_name_that_remove_takes(browser, tmp_path):
    studio = stages.unlit()
    for number, keys in enumerate([{}, {"visible": "0"}, {"objecttype": "camerabox"}, {}, {}, {}]):
        yards.block(studio, "Wall", (100 * number, 0, 0), **keys)
    studio.meshes.objects[-1].faces = studio.meshes.objects[-1].faces[:0]
    game = stages.game(tmp_path, studio, settings="levels: {sn99: {hide: [Wall#4], remove: [Wall#5]}}")
    with View(game).page(browser, "still", size=(40, 40)) as page:
        states = [
            "Wall#1",
            "Wall#2 · unseen",
            "Wall#3 · unseen",
            "Wall#4 · unseen",
            "Wall#5 · removed",
            "Wall#6 · unseen",
        ]
        assert options(page, "#objects") == states
        page.select_option("#objects", label="Wall#2 · unseen", force=True)
        assert "unseen, blocks a player" in page.text_content("#inspector")
        assert page.evaluate("viewer.rig.view.at.toArray()") == pytest.approx([5, 0, 0])
        assert picture(page)[22, 17, 0] > 30, "its faces are tinted"
        page.select_option("#objects", label="Wall#6 · unseen", force=True)
        assert "without faces" in page.text_content("#inspector")


def test_the_unseen_wall_of_level_6_is_found(browser, real_meteor):
    with viewing(browser, real_meteor.out, "still&level=6", size=(32, 32)) as page:
        assert "Wall · unseen" in options(page, "#objects")
