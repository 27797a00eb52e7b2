"""The address holds the whole view."""

import pytest
from support.browser import View, choose, eye, go, shown

SMALL = (340, 300)


def test_a_copied_address_shows_the_same_view(browser, yard):
    with yard.page(browser, "", size=SMALL) as page:
        page.select_option("#subject", label="15 · Lantern Lake")
        shown(page, 2)
        page.select_option("#mode", "team-deathmatch")
        page.select_option("#spawn", label="D_teamA00 (team A)")
        page.wait_for_url("**eye=-6.25,1.85,3.5*")
        address = page.url
        page.goto("about:blank")
        page.goto(address)
        shown(page)
        assert page.title().startswith("Lantern Lake")
        assert page.input_value("#mode") == "team-deathmatch"
        assert eye(page) == pytest.approx([-6.25, 1.85, 3.5])
        assert page.evaluate("viewer.rig.camera.getWorldDirection(viewer.rig.view.at).x") == pytest.approx(1, abs=1e-4)


def test_a_pasted_address_is_followed_or_answered(browser, yard, language):
    with yard.page(browser, "still&level=2", size=(32, 32), locale=language.locale) as page:
        first = eye(page)
        for name in ("15", "SN14", "lantern lake"):
            go(page, f"still&level={name}&mode=team-deathmatch&eye=1,2,3&at=0,0,0")
            assert page.evaluate("[viewer.level.manifest.id, viewer.level.mode]") == ["15", "team-deathmatch"]
            assert eye(page) == pytest.approx([1, 2, 3])
            assert page.text_content("#notices") == ""
        points = language.choose("two different points", "两个不同的点")
        for fragment, text in {
            "level=99&eye=1,2,3&at=0,0,0": language.choose("The game has no level:99", "没有 level:99"),
            "fighter=p99": "fighter:p99",
            "level=2&mode=siege": language.choose("Choose from: free-for-all", "可以选择：free-for-all"),
            "level=2&clip=run": "clip=",
            "level=2&eye=0,9,x&at=0,0,0": points,
            "level=2&eye=0,9,&at=0,0,0": points,
            "level=2&eye=0,9,1e99&at=0,0,0": points,
            "level=2&eye=0,9,0": points,
            "level=2&eye=1,1,1&at=1,1,1": points,
        }.items():
            go(page, f"still&{fragment}")
            assert text in page.text_content("#notices"), fragment
            assert eye(page) == pytest.approx(first), fragment


def test_a_mode_that_is_saved_in_the_settings_is_shown_from_the_same_place(browser, own_yard):
    def save(mode):
        times = page.evaluate("Number(document.body.dataset.shown)")
        own_yard.settings.write_text(f"levels: {{15: {{mode: {mode}}}}}")
        view.update()
        shown(page, times + 1)
        assert page.evaluate("viewer.level.mode") == page.input_value("#mode") == mode
        assert eye(page) == pytest.approx([1, 2, 3])

    view = View(own_yard, "level:15")
    with view.page(browser, "level=15", size=SMALL) as page:
        page.evaluate("viewer.rig.aim({x: 1, y: 2, z: 3}, {x: 0, y: 0, z: 0})")
        page.wait_for_url("**eye=1,2,3*")
        assert "mode=" not in page.url
        save("team-deathmatch")
        choose(page, "#mode", "story")
        assert "mode=story" in page.url
        save("free-for-all")
