"""`doit view` while the game's files change."""

from urllib.parse import urlsplit

import pytest
from support import stages
from support.browser import eye, options, page_at, picture, shown, view_command
from support.project import image

from pipeline.commands.runner import RunOptions
from pipeline.commands.viewing import Viewing
from pipeline.commands.watch import what_to_show
from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.shapes import box
from pipeline.viewer.contents import for_the_page

AWAY = ["net::ERR_"]


def test_it_reloads_keeping_the_camera_checks_and_reconnects_after_a_restart(browser, own_yard):
    def sky_becomes(colour, times):
        shown(page, times)
        assert eye(page) == pytest.approx([0, 9, 0], abs=1e-6)
        assert picture(page)[40, 60].tolist() == pytest.approx(colour, abs=3)

    studio = stages.unlit()
    studio.add("Sky", (0, 0, 400), [(box((0, 0, 0), (900, 900, 1)), Paint("sky.jpg"))])
    studio.dummy("D_user01", (0, 0, 500), name="user01", ticket="1")
    for path, data in (studio.files("sn01/sn01") | {"sn01/sky.jpg": image((255, 0, 0))}).items():
        own_yard.write(path, data)
    with page_at(browser, "about:blank", size=(120, 80), expected=AWAY) as page:
        with view_command(own_yard, "level:2") as address:
            page.goto(f"{address}&still")
            shown(page)
            page.evaluate("viewer.rig.aim({x: 0, y: 9, z: 0}, {x: 0, y: 99, z: 1})")
            own_yard.write("sn01/sky.jpg", image((0, 255, 0)))
            sky_becomes([0, 255, 0], 2)
            own_yard.settings.write_text("scale: [")
            page.wait_for_selector("#findings li:has-text('not YAML')", state="attached")
            own_yard.settings.write_text("")
            own_yard.replace("sn01/sn01.des", "ticket=1", "ticket=1,9")
            page.wait_for_selector("#state.faulty", state="attached")
        page.wait_for_selector("#state.stopped", state="attached")
        assert "run meteor-pipeline view on the same port" in page.text_content("#notices")
        times = page.evaluate("Number(document.body.dataset.shown)")
        own_yard.replace("sn01/sn01.des", "ticket=1,9", "ticket=1")
        own_yard.write("sn01/sky.jpg", image((0, 0, 255)))
        with view_command(own_yard, "level:2", f"port={urlsplit(address).port}"):
            sky_becomes([0, 0, 255], times + 1)
            page.wait_for_selector("#state.live", state="attached")
            assert page.text_content("#notices") == ""


def test_view_opens_a_model_by_its_title(browser, own_yard):
    with view_command(own_yard, "model:木剑") as address, page_at(browser, address, size=(32, 32)) as page:
        shown(page)
        assert page.title() == "木劍 · meteor-pipeline"
        assert options(page, "#subject") == ["w0_0 · 木劍"]


def test_only_what_was_asked_for_is_offered(own_yard):
    own_yard.must_build("level", "model", "effect:embers")
    models = ["model:bbox01", "model:item01", "model:trap01", "model:w0_0"]
    for words, wanted in {
        ("level:15",): ["level:15"],
        ("pack:2",): ["level:2"],
        ("effect:embers", "model:w0_0"): ["model:w0_0", "effect:embers"],
        (): ["level:2", "level:15", *models, "effect:embers"],
    }.items():
        viewing = Viewing(what_to_show(own_yard.config(), list(words))[0], RunOptions(0))
        viewing.build(own_yard.config())
        subjects = for_the_page(viewing.status.contents, own_yard.out)["subjects"]
        assert [subject.task for subject in subjects if subject.uri] == wanted
