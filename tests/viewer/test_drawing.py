"""What the viewer draws."""

import json

import numpy as np
import pytest
from support import stages
from support.browser import go, picture, viewing
from support.project import pixels

from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.sample_shapes import ball
from pipeline.games.shapes import sheet


def test_what_moves(browser, tmp_path, project):
    studio, kinds = stages.unlit(), ["nothing", "scroll", "flip-book", "wave"]
    for number, kind in enumerate(kinds):
        paint = Paint("fire.ifl" if kind == "flip-book" else "stone.jpg")
        keys = {"animation": "sin"} if kind == "wave" else {}
        entry = studio.add(kind, (200 * number, 0, 0), [(stages.square(), paint)], **keys)
        entry.scroll = (0.3, 0) if kind == "scroll" else None
    game = stages.game(tmp_path / "game", studio, project.unpak("sn14"))
    game.must_build()
    with viewing(browser, game.out, "still", size=(64, 64)) as page:
        for number, kind in enumerate(kinds):
            go(page, f"still&eye={10 * number},1,0.1&at={10 * number},0,0")
            assert (picture(page) != picture(page, 0.25)).any() == (kind != "nothing"), kind


def test_a_pickup_spins_and_bobs(browser, yard):
    with yard.page(browser, "still&level=15", size=(32, 32)) as page:
        picture(page, 0.25)
        gem = "viewer.level.objects.getObjectByName('D_Item01').mover"
        assert page.evaluate(f"{gem}.matrixWorld.elements[13]") == pytest.approx(0.7 + 0.075 - 0.15 * np.sin(1.25))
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


def test_the_sky_is_whole_when_a_corner_of_its_cube_lies_beside_the_eye(browser, ballance):
    ballance.must_build()
    with viewing(browser, ballance.out, "still&eye=0,5,100&at=0,0,105", size=(80, 60)) as page:
        sky = picture(page)
    assert max(np.abs(np.diff(sky, axis=axis)).max() for axis in (0, 1)) < 8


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
    ("game", "level_id"),
    [("real_meteor", 15), ("real_meteor", 14), ("real_meteor", 6), ("real_meteor", 23), ("real_ballance", 1)],
)
def test_the_rasteriser_agrees_with_three_js(browser, request, tmp_path, game, level_id):
    mean, high = difference_from_the_viewer(
        browser, request.getfixturevalue(game), level_id, tmp_path / "s.yaml", tmp_path / "out"
    )
    assert mean < 1
    assert high <= 16
