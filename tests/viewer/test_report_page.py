"""The report in a browser. tests/export/test_report.py has what it says."""

import pytest
from support.browser import page_at
from support.project import Project


@pytest.fixture(scope="module")
def reported(tmp_path_factory, sample_files):
    made = Project(tmp_path_factory.mktemp("reported"), sample_files)
    made.replace("FubenBase.txt", "Winter Terrace", "<img src=x onerror=alert(1)>{x}")
    made.replace("sn01/sn01.des", '"Trap01"', '"</script><img src=x>"')
    made.replace("FubenBase.txt", "Lantern Lake", "灯笼湖")
    made.replace("sn14/sn14.des", "ticket=5", "ticket=9")
    made.write("cmodel/a b&c#.gmb", b"junk")
    made.errors("report")
    return (made.out / "report/index.html").as_uri()


def test_it_leads_with_what_failed_in_the_browser_s_language(browser, reported, language):
    with page_at(browser, reported, locale=language.locale) as page:
        assert page.title() == language.choose("Meteor build report", "Meteor 构建报告")
        assert page.inner_text("h2") == language.choose("What failed", "失败的内容")
        assert language.choose("bad-ticket sn14/sn14.des:", "ticket 有误 sn14/sn14.des:") in page.inner_text("#errors")
        assert "<img src=x onerror=alert(1)>{x}" in page.inner_text("#levels")
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        words = page.locator("[data-zh]").all_text_contents()
        assert [text for text in words if text.isascii() != language.choose(True, False)] == []


def test_the_filter_and_the_links(browser, reported):
    def visible():
        return page.eval_on_selector_all("article:visible h3", "all => all.map(h3 => h3.firstChild.data.trim())")

    with page_at(browser, reported) as page:
        assert (
            page.evaluate(
                """[...document.links].filter(a => !a.getAttribute("href").startsWith("#")
                 || !document.getElementById(decodeURIComponent(a.hash.slice(1)))).map(a => a.href)"""
            )
            == []
        )
        page.fill("#filter", "BBOX01")
        assert visible() == ["bbox01", "crate.jpg", "wood.jpg"]
        assert page.is_hidden("#levels")
        page.click("#textures a:text('model:trap01')")
        assert page.input_value("#filter") == ""
        assert page.inner_text(":target h3").strip() == "trap01"
        page.click("[id='model:bbox01'] .users a:text('level:2')")
        page.click(":target a")
        assert page.locator("#warnings li:visible").count() == 1
        for typed, found in {
            "木剑": "w0_0",
            "木劍": "w0_0",
            "燈籠": "灯笼湖",
            "ｉｔｅｍ０１．ｇｌｔｆ": "item01",
        }.items():
            page.fill("#filter", typed)
            assert visible() == [found]
        page.fill("#filter", "nothing is called so")
        assert page.is_visible("#nothing")


def test_no_number_breaks_on_a_narrow_screen(browser, reported, language):
    with page_at(browser, reported, size=(360, 640), locale=language.locale) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        heights = page.eval_on_selector_all("dd, .legend > span, nav a", "all => all.map(one => one.offsetHeight)")
        assert 0 < min(heights) <= max(heights) < 28
