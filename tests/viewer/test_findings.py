"""What the build and `check` find, as the page shows it."""

import pytest
from support.browser import View, go, options, shown

from pipeline.games.ballance.sample.game import Map

DES = "sn01/sn01.des"
WIDE = (800, 300)


def listed(page):
    return page.locator("#findings li").all_text_contents()


def with_crate(project):
    """Adds a crate to level 2, and returns its DES."""
    des = (project.raw / DES).read_bytes()
    spawn = des[des.index(b"Object D_user01") :]
    crate = spawn.replace(b"D_user01", b"D_Crate").replace(b'name="user01"', b'model="BBox01"')
    project.write(DES, des := (des.replace(spawn, crate + spawn)).replace(b"DummeyObjects 1", b"DummeyObjects 2"))
    return des


def test_warnings_and_errors_reach_the_page_with_their_place(browser, own_yard, language):
    def after(data, state, text):
        own_yard.write(DES, data)
        view.update()
        page.wait_for_selector(f"#findings[open] li:has-text('{text}')")
        page.wait_for_selector(f"#state.{state}")
        return page.inner_text("#messages")

    des = with_crate(own_yard)
    line, view = des[: des.index(b"D_Crate")].count(b"\n") + 1, View(own_yard, "level:2")
    with view.page(browser, "", size=WIDE, locale=language.locale) as page:
        page.wait_for_selector("#state.live")
        assert page.is_hidden("#messages")
        text = after(des.replace(b"BBox01", b"BBox0l"), "warned", "BBox0l")
        assert language.choose(f"{DES}:{line}: D_Crate places the model", f"{DES}:{line}：D_Crate 摆放了模型") in text
        assert language.choose("warning · missing-model", "警告 · 缺少模型") in text
        own_yard.settings.write_text("strict: true")
        after(des.replace(b"BBox01", b"BBox0l"), "failed", "BBox0l")
        assert f"{DES}:1" in after(
            des[: des.rindex(b"Object D_user01")], "failed", language.choose("cut short", "被截断")
        )
        own_yard.settings.write_text("")
        after(
            des[: des.rindex(b"Object D_user01")], "faulty", language.choose("cut short", "被截断")
        )  # Now the level has no spawn.
        text = after(des[:-20], "failed", language.choose("unreadable", "无法读取"))
        assert language.choose("may be out of date", "可能是旧的") in text
        own_yard.write(DES, des)
        view.update()
        page.wait_for_selector("#state.live")
        assert page.is_hidden("#messages")


def test_the_new_level_is_shown_before_check_runs_and_its_findings_follow(browser, own_yard):
    des, view = with_crate(own_yard), View(own_yard, "level:2")
    with view.page(browser, "", size=WIDE) as page:
        own_yard.write(DES, des.replace(b"model=", b"modle="))
        view.build(view.config)
        shown(page, 2)
        page.wait_for_selector("#state.checking")
        assert listed(page) == []
        view.check(view.config)
        page.wait_for_selector("#state.warned")
        assert 'D_Crate has the key "modle"' in page.inner_text("#findings[open]")
        for old, new, code in (
            (b"ticket=1", b"ticket=1,9", "bad-ticket"),
            (b"0.000 0.000 4.000", b"90.000 0.000 4.000", "spawn-no-floor"),
        ):
            own_yard.write(DES, des.replace(old, new))
            view.update()
            page.wait_for_selector(f"#findings[open] li:has-text('error · {code}')")
            assert page.text_content("#state") == "errors"
            assert page.text_content("#notices") == ""


@pytest.mark.parametrize("accept", ["", "unknown-key"])
def test_check_looks_at_all_that_is_offered_and_at_nothing_else(own_yard, accept):
    for model in ("Item01", "Trap01"):
        own_yard.replace(f"cmodel/{model}.des", "Custom:\r\n  {", "Custom:\r\n  {\r\n  visibel=0")
    status = View(own_yard, "level:2", "model:item01", accept=accept).status
    assert [finding.file for finding in status.findings] == ([] if accept else ["cmodel/Item01.des"])


def test_a_ballance_map_that_cannot_be_finished_is_an_error(ballance):
    level = Map()
    del level.groups["PE_Levelende"]
    (path := ballance.root / "endless.nmo").write_bytes(level.save())
    status = View(ballance, "level:endless", map=path).status
    assert [str(it.consequence) for it in status.findings if it.severity == "error"] == [
        "The level cannot be finished."
    ]


def test_what_cannot_be_shown_gives_its_cause_first_and_no_other_level(browser, own_yard):
    des = (own_yard.raw / "sn14/sn14.des").read_bytes()
    own_yard.write("sn14/sn14.des", des[:-20])
    own_yard.write("cmodel/Axe.gmb", b"junk")
    view = View(own_yard, "level", "model:axe")
    with view.page(browser, "level=15", size=WIDE) as page:
        for address, cause, notice in (
            ("level=15&mode=story", "sn14/sn14.des:", "level:15 could not be built, so there is nothing to show."),
            ("model=axe", "cmodel/Axe.gmb:", "model:axe could not be built"),
            ("level=4", "", "The files of level:4 are not all there. It needs sn04.des"),
            (
                "fighter=p0",
                "",
                "This command does not build fighter:p0. To see it, run: meteor-pipeline view fighter:p0",
            ),
        ):
            go(page, address)
            page.wait_for_selector(f"#findings li:first-child:has-text('{cause}')")
            assert notice in page.text_content("#notices")
            assert "out of date" not in page.text_content("#notices")
            assert page.evaluate("viewer.level.objects.children.length") == 0
        assert page.locator("#findings").bounding_box()["y"] < page.locator("#notices").bounding_box()["y"]
        go(page, "level=15")
        assert options(page, "#subject") == ["2 · Winter Terrace", "15 · Lantern Lake · failed", "axe · failed"]
        own_yard.write("sn14/sn14.des", des)
        view.update()
        page.wait_for_function("viewer.level.manifest?.id == '15' && !notices.textContent.includes('level:15')")
