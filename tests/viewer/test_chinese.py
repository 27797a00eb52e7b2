"""pipeline/chinese.json, which serves the viewer and the report."""

import json
import re

from support.project import CHECKOUT

from pipeline.games.meteor.modes import MODES


def test_every_text_has_its_chinese_with_the_same_blanks():
    package = CHECKOUT / "pipeline"
    chinese = json.loads((package / "chinese.json").read_bytes())
    pages = [*package.glob("viewer/static/*"), *package.glob("export/report/*.html")]
    texts = re.findall(r'\bt\("(.*?)"|data-t\b[^>]*>(.*?)<', "".join(path.read_text("utf-8") for path in pages))
    assert {called or marked for called, marked in texts}.union(MODES) - chinese.keys() == set()
    for english, translated in chinese.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", translated))


def test_the_panel_has_no_english_left(browser, yard):
    with yard.page(browser, "level=15", size=(340, 400), locale="zh-TW") as page:
        page.wait_for_selector("#state.live")
        texts = page.locator("#panel :is(span, button, p, #finder summary, #mode option)").all_text_contents()
    assert len(texts) > 15
    assert [text for text in texts if text.isascii()] == []
