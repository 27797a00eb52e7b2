"""`doit view` while the game's files change."""

from urllib.parse import urlsplit

import pytest
from support import stages
from support.browser import eye, page_at, picture, shown, view_command
from support.project import image

from pipeline.games.meteor.sample.studio import Paint

AWAY = ["net::ERR_"]


def offered(page):
    return page.eval_on_selector_all("#subject option", "options => options.map(option => option.text)")


def test_it_reloads_keeping_the_camera_and_reconnects_after_a_restart(browser, project):
    def sky_becomes(colour, times):
        shown(page, times)
        assert eye(page) == pytest.approx([0, 9, 0], abs=1e-6)
        assert picture(page)[40, 60].tolist() == pytest.approx(colour, abs=3)

    with page_at(browser, "about:blank", size=(120, 80), expected=AWAY) as page:
        with view_command(project, "level:2") as address:
            page.goto(f"{address}&still")
            shown(page)
            page.evaluate("viewer.rig.aim({x: 0, y: 9, z: 0}, {x: 0, y: 99, z: 1})")
            project.write("sn01/sky.jpg", image((0, 255, 0)))
            sky_becomes([0, 255, 0], 2)
        page.wait_for_selector("#state.stopped", state="attached")
        project.write("sn01/sky.jpg", image((0, 0, 255)))
        with view_command(project, "level:2", f"port={urlsplit(address).port}"):
            sky_becomes([0, 0, 255], 3)
            page.wait_for_selector("#state.live", state="attached")
            assert page.text_content("#notices") == ""


@pytest.mark.parametrize("strict", [0, 1])
def test_warnings_and_errors_reach_the_page_with_their_place(browser, project, language, strict):
    studio = stages.unlit()
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("D_Crate", (0, 0, 0), model="BBox01")
    studio.dummy("D_Last", (0, 0, 0), name="user01")
    files = studio.files("sn99/sn99")
    for path, data in files.items():
        project.write(path, data)
    des = files["sn99/sn99.des"]
    line = des[: des.index(b"D_Crate")].count(b"\n") + 1
    with (
        view_command(project, "level:sn99", f"strict={strict}") as address,
        page_at(browser, address, size=(800, 300), locale=language.locale) as page,
    ):

        def after(data, state, text):
            project.write("sn99/sn99.des", data)
            page.wait_for_selector(f"#findings[open] li:has-text('{text}')")
            page.wait_for_selector(f"#state.{state}")
            return page.inner_text("#messages")

        page.wait_for_selector("#state.live")
        assert page.is_hidden("#messages")
        text = after(des.replace(b"BBox01", b"BBox0l"), "failed" if strict else "warned", "BBox0l")
        assert f"sn99/sn99.des:{line}: D_Crate places the model" in text
        assert language.choose("warning · missing-model", "警告 · 缺少模型") in text
        assert "sn99/sn99.des:1" in after(
            des[: des.rindex(b"Object D_Last")], "failed" if strict else "warned", "cut short"
        )
        text = after(des[:-20], "failed", language.choose("error", "错误"))
        assert language.choose("may be out of date", "可能是旧的") in text
        project.write("sn99/sn99.des", des)
        page.wait_for_selector("#state.live")
        assert page.is_hidden("#messages")


def test_only_what_was_asked_for_is_offered(browser, project):
    project.must_build("level", "model", "effect")
    effects = ["boxbrk", "boxhit", "embers"]
    for words, wanted in {
        ("level:15",): ["15 · Lantern Lake"],
        ("pack:2",): ["2 · Winter Terrace"],
        ("effect:embers", "model:w0_0"): ["w0_0", "embers"],
        (): ["2 · Winter Terrace", "15 · Lantern Lake", "bbox01", "item01", "trap01", "w0_0", *effects],
    }.items():
        with view_command(project, *words) as address, page_at(browser, address, size=(32, 32)) as page:
            shown(page)
            assert offered(page) == wanted
