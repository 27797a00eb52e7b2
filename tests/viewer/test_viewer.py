import http.client
import json
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np
import pytest
from support import stages
from support.browser import THREE, chromium, page_at, picture, shown
from support.project import CHECKOUT, image, pixels

from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.sample_shapes import ball, sheet
from pipeline.tasks.kinds import OUTPUT_ROOTS
from pipeline.viewer import server


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@contextmanager
def viewing(browser, build, fragment, **options):
    with (
        server.serving(str(build), OUTPUT_ROOTS, THREE, server.Status(1, building=False), 0) as address,
        page_at(browser, f"{address}#{fragment}", **options) as page,
    ):
        shown(page)
        yield page


def visible_props(page):
    return page.evaluate(
        "viewer.level.objects.children.filter(o => o.visible && o.userData.role == 'prop').map(o => o.userData.name)"
    )


def eye(page):
    return page.evaluate("viewer.rig.camera.position.toArray()")


def test_the_controls(browser, built):
    with viewing(browser, built.out, "level=15") as page:
        plan = built.json("levels/15/level.json")["load"]
        assert page.evaluate("[progress.value, progress.max]") == [plan["bytes"]] * 2

        page.select_option("#mode", "team-deathmatch")
        page.wait_for_function("spawn.textContent.includes('team A')")
        assert sorted(visible_props(page)) == ["D_BBox01", "D_BBox03", "D_Item01", "D_Trap01"]
        page.select_option("#spawn", label="D_teamA00 (team A)")
        assert eye(page) == pytest.approx([-6.25, 0.2 + 1.65, 3.5])

        page.click("text=Fly")
        page.keyboard.down("KeyW")
        page.wait_for_function("viewer.rig.camera.position.x > -6")
        page.keyboard.up("KeyW")

        page.select_option("#level", "2")
        shown(page, 2)
        assert page.title().startswith("Winter Terrace")


def test_overlays_inspecting_and_a_prop_s_clip(browser, built):
    with viewing(browser, built.out, "level=2&eye=-6.4,4,4.5&at=-6.4,0.6,7.5") as page:
        page.mouse.click(450, 250)
        page.click("text=▶ clip1")
        assert page.inner_text("#inspector h2") == "D_BBox01"
        page.wait_for_function("viewer.level.objects.getObjectByName('Lid').position.x > 1.49")
    with viewing(browser, built.out, "still&level=2&eye=0,12,16&at=0,0,0") as page:
        before = picture(page)
        for name in ("collision", "volumes", "waypoints"):
            page.evaluate("name => document.getElementsByName(name)[0].click()", name)
            before, earlier = picture(page), before
            assert (before != earlier).any(), name


@pytest.mark.parametrize("moving", ["nothing", "scroll", "flip-book", "wave"])
def test_what_moves(browser, tmp_path, project, moving):
    studio = stages.unlit()
    paint = Paint("fire.ifl" if moving == "flip-book" else "stone.jpg")
    keys = {"animation": "sin"} if moving == "wave" else {}
    studio.add("Square", (0, 0, 0), [(stages.square(), paint)], **keys).scroll = (
        (0.3, 0) if moving == "scroll" else None
    )
    game = stages.game(tmp_path / "game", studio, project.unpak("sn14"))
    game.must_build()
    with viewing(browser, game.out, "still&eye=0,1,0.1&at=0,0,0", size=(64, 64)) as page:
        assert (picture(page) != picture(page, 0.25)).any() == (moving != "nothing")


def test_a_pickup_spins_and_bobs(browser, built):
    with viewing(browser, built.out, "still&level=15", size=(32, 32)) as page:
        picture(page, 0.25)
        gem = "viewer.level.objects.getObjectByName('D_Item01')"
        assert page.evaluate(f"{gem}.position.y") == pytest.approx(0.7 + 0.075 - 0.15 * np.sin(1.25))
        assert page.evaluate(f"{gem}.rotation.y") == pytest.approx(0.5)


def test_a_mirror_shows_what_is_behind_the_camera_on_the_right_side(browser, tmp_path):
    studio = stages.unlit()
    studio.add("Ball", (0, 0, 0), [(ball(20, 32), Paint(None, tint=(0, 0, 1, 1)))])
    for x, tint in ((-500, (1, 0, 0, 1)), (500, (0, 1, 0, 1))):
        studio.add("Wall", (x, -300, 0), [(sheet((0, 0, 0), (-1000, 0, 0), (0, 0, 2000)), Paint(None, tint=tint))])
    settings = (
        "levels: {sn99: {probes: {p: {object: Ball}}, reflect: {Ball: {probe: p, tint: [1, 0.5, 1], amount: 0.8}}}}"
    )
    game = stages.game(tmp_path, studio, {}, settings)
    game.must_build()
    with viewing(browser, game.out, "still&eye=0,0,3&at=0,0,0", size=(100, 100)) as page:
        assert np.abs(picture(page)[50, [44, 56]] - [(204, 0, 51), (0, 102, 51)]).max() <= 2


def test_names_stay_text(browser, tmp_path):
    markup, studio = "<img src=x onerror=alert(1)>", stages.unlit()
    studio.add(markup, (0, 0, 0), [(stages.square(), Paint("100% #1.jpg"))], name=markup)
    studio.dummy(markup, (0, 0, 0), name="user01")
    game = stages.game(tmp_path, studio, {"100% #1.jpg": image((9, 9, 9))})
    game.write("FubenBase.txt", f"Id\tName\tgoodList\n1\t{markup}\tsn99")
    game.must_build("level", "report")
    with viewing(browser, game.out, "eye=0,1,0.1&at=0,0,0") as page:
        page.mouse.click(450, 250)
        assert page.inner_text("#inspector h2") == markup
        assert page.locator("img").count() == 0
    with page_at(browser, (game.out / "report/index.html").as_uri()) as page:
        assert page.inner_text("h3 a") == markup
        assert page.locator("img").count() == 1


def test_view_builds_and_reloads_live_keeping_the_camera(browser, project):
    with project.start("view", "level:2", "browser=0", f"three={THREE}") as process:
        try:
            while "The viewer is at" not in (line := process.stdout.readline()):
                assert line
            with page_at(browser, line.split()[-1] + "&still", size=(120, 80)) as page:
                shown(page)
                page.evaluate("viewer.rig.aim({x: 0, y: 9, z: 0}, {x: 0, y: 99, z: 1})")
                project.write("sn01/sky.jpg", image((0, 255, 0)))
                shown(page, 2)
                assert eye(page) == pytest.approx([0, 9, 0], abs=1e-6)
                assert picture(page)[40, 60].tolist() == pytest.approx([0, 255, 0], abs=3)
                project.write("sn01/sn01.gmb", b"half")
                page.wait_for_function("errors.textContent.includes('sn01.gmb')")
        finally:
            process.kill()


def difference_from_the_viewer(browser, game, level_id, settings_file, build):
    """Mean and 99th percentile, of 255, between the four sides of a probe and the viewer's pictures from its place."""
    settings_file.write_text(f"levels: {{{level_id}: {{probes: {{centre: {{size: 256}}}}}}}}")
    game.must_build(f"level:{level_id}", config=settings_file, build=build, workers=2)
    manifest, errors = json.loads((build / f"levels/{level_id}/level.json").read_bytes()), []
    place = dict(zip("xyz", manifest["probes"][0]["position"], strict=True))
    with viewing(browser, build, f"still&level={level_id}", size=(256, 256)) as page:
        page.evaluate("Object.assign(viewer.rig.camera, {fov: 90}).updateProjectionMatrix()")
        for face, axis, step in (("px", "x", 1), ("nx", "x", -1), ("pz", "z", 1), ("nz", "z", -1)):
            page.evaluate("([eye, at]) => viewer.rig.aim(eye, at)", [place, place | {axis: place[axis] + step}])
            # A cube's face is the mirror image of what a camera sees.
            errors.append(
                np.abs(picture(page)[:, ::-1] - pixels(build / f"levels/{level_id}/probes/centre/{face}.png")[..., :3])
            )
    print(f"level {level_id}: mean {np.mean(errors):.2f}, 99th percentile {np.percentile(errors, 99)}")
    return np.mean(errors), np.percentile(errors, 99)


@pytest.mark.parametrize(
    ("game", "level_id"), [("real_meteor", 15), ("real_meteor", 14), ("real_meteor", 6), ("real_ballance", 1)]
)
def test_the_rasteriser_agrees_with_three_js(browser, request, tmp_path, game, level_id):
    mean, high = difference_from_the_viewer(
        browser, request.getfixturevalue(game), level_id, tmp_path / "s.yaml", tmp_path / "out"
    )
    assert mean < 1
    assert high <= 16


def test_the_pinned_three_js_is_the_tested_one():
    assert json.loads((CHECKOUT / "package.json").read_text())["dependencies"]["three"] == server.THREE_VERSION


def test_the_server_gives_out_only_the_build_and_the_viewer(project):
    project.must_build("model:item01")
    (project.out / "mine.json").write_text("{}")
    (project.root / "secret.json").write_text("{}")
    (project.out / "models/link.json").symlink_to(project.root / "secret.json")
    with server.serving(str(project.out), OUTPUT_ROOTS, None, server.Status(), 0) as address:

        def status(path, **headers):
            connection = http.client.HTTPConnection(urlsplit(address).netloc)
            connection.request("GET", path, headers=headers)
            with connection.getresponse() as response:
                return response.status

        assert address.startswith("http://127.0.0.1:")
        assert [status(path) for path in ("/", "/viewer/main.js", "/build/models/item01.gltf", "/status")] == [200] * 4
        refused = ["/build/../secret.json", "/build/models/%2e%2e/%2e%2e/secret.json", "/build/models/link.json"]
        refused += [
            "/build/mine.json",
            "/build/.state/journal-1",
            "/build/models/",
            "/viewer/../server.py",
            "/viewer/%00.js",
        ]
        refused += [f"/viewer/{project.root}/secret.json", "/three/build/three.module.js"]
        assert [status(path) for path in refused] == [404] * len(refused)
        assert status("/build/index.json", Host="other.example") == 403
