"""The viewer in a Chinese browser."""


def test_the_panel_has_no_english_left(browser, yard):
    with yard.page(browser, "level=15", size=(340, 400), locale="zh-TW") as page:
        page.wait_for_selector("#state.live")
        texts = page.locator("#panel :is(span, button, p, #finder summary, #mode option)").all_text_contents()
    assert len(texts) > 15
    assert [text for text in texts if text.isascii()] == []
