"""The package's shader is run on nothing but the package, and compared with the rasteriser and the viewer."""

import json

import numpy as np
import pytest
from support import stages
from support.browser import picture, viewing
from support.project import Project, image, pixels
from support.unity import package_of
from support.unity_player import Player, difference, opengl

from pipeline.export.unity import properties
from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import effects, writers
from pipeline.games.meteor.sample.studio import GLOW, SHADOW, Paint
from pipeline.games.sample_shapes import ball
from pipeline.games.shapes import box, sheet
from pipeline.layout import FACES
from pipeline.scene import cube

pytestmark = pytest.mark.slow
MOST_MEAN, MOST_IN_A_TILE = 3, 15
SIZE = 256


@pytest.fixture(scope="module")
def gl():
    with opengl() as context:
        yield context


@pytest.fixture
def project(project):
    """Without its effect, since only Unity itself can play particles."""
    (project.raw / "SFX/Embers.ef").unlink()
    return project


def is_close(one, other):
    mean, worst = difference(one, other)
    print(f"mean {mean:.2f}, worst tile {worst:.1f}")
    return mean < MOST_MEAN and worst < MOST_IN_A_TILE


def probe_and_package(gl, project, level_id, linear=False, place="", merge=""):
    """The six faces of a probe side by side, as the rasteriser and as the package draw them."""
    project.settings.write_text(f"levels: {{{level_id}: {{probes: {{centre: {{size: {SIZE}, {place}}}}}}}}}")
    project.must_build(f"probe:{level_id}")
    package = package_of(project, level_id, merge=merge)
    eye, root = (
        json.loads(package.find(f"/level-{level_id}.json").data)["probes"][0]["position"],
        package.prefab(seconds=0),
    )
    player = Player(gl, package, linear)
    # A cube's face is the mirror image of what a camera sees.
    ours = [player.picture(root, eye, forward, -down, SIZE)[:, ::-1] for _, down, forward in cube.AXES]
    faces = [pixels(project.out / f"levels/{level_id}/probes/centre/{face}.png")[..., :3] for face in FACES]
    return np.hstack(faces), np.hstack(ours)


def viewer_and_package(gl, browser, project, level_id, eye, at, seconds):
    """Each one's picture at the start, and then after that time."""
    project.must_build(f"level:{level_id}")
    package = package_of(project, level_id)
    view = f"still&level={level_id}&eye={','.join(map(str, eye))}&at={','.join(map(str, at))}"
    with viewing(browser, project.out, view, size=(SIZE, SIZE)) as page:
        page.evaluate("Object.assign(viewer.rig.camera, {fov: 90}).updateProjectionMatrix()")
        theirs = [picture(page), picture(page, seconds)]
    player, forward = Player(gl, package), np.subtract(at, eye)
    return theirs, [player.picture(package.prefab(seconds=t), eye, forward, size=SIZE, seconds=t) for t in (0, seconds)]


def assert_moves_as_in_the_viewer(*arguments):
    (start, later), (our_start, our_later) = viewer_and_package(*arguments)
    assert is_close(start, our_start)
    assert is_close(later, our_later)
    assert not is_close(later, our_start), "this view shows too little motion"


@pytest.mark.parametrize("merge", ["", 1])
def test_the_sample_looks_as_in_the_rasteriser(gl, project, merge):
    assert is_close(*probe_and_package(gl, project, 15, merge=merge))


def test_ballance_s_light_sky_and_rails_look_as_in_the_rasteriser(gl, ballance):
    assert is_close(*probe_and_package(gl, ballance, 1, place="position: [6.5, 0.25, 0.1]"))


@pytest.mark.parametrize(
    ("game", "level_id"), [("meteor", 6), ("meteor", 9), ("meteor", 14), ("meteor", 15), ("ballance", 1)]
)
def test_a_real_level_looks_as_in_the_rasteriser(gl, tmp_path, data, game, level_id):
    assert is_close(*probe_and_package(gl, Project(tmp_path, raw=data / game), level_id))


def test_a_merged_real_level_looks_as_in_the_rasteriser(gl, tmp_path, data):
    assert is_close(*probe_and_package(gl, Project(tmp_path, raw=data / "meteor"), 15, merge=1))


def test_a_linear_project_comes_close(gl, project):
    mean, _ = difference(*probe_and_package(gl, project, 15, linear=True))
    assert mean < 4


@pytest.mark.parametrize(("blend", "ground", "expected"), [(SHADOW, 1, 102), (GLOW, 0, 92), ("ENABLE sa 1", 0, 77)])
def test_linear_matches_gamma_for_shadows_and_for_glows_in_the_dark(gl, tmp_path, blend, ground, expected):
    studio = stages.unlit()
    studio.add("Ground", (0, 0, 0), [(stages.square(), Paint(None, tint=(ground, ground, ground, 1)))])
    studio.add("Layer", (0, 0, 0), [(stages.square(), Paint(None, blend, tint=(0.6, 0.6, 0.6, 0.5)))])
    package = package_of(stages.game(tmp_path, studio), "sn99")
    for linear in (False, True):
        seen = Player(gl, package, linear).picture(package.prefab(), (0, 0.3, 0), (0, -1, 0), (0, 0, 1), size=8)
        assert seen[4, 4] == pytest.approx([expected] * 3, abs=1)


def test_one_wrong_blend_factor_is_noticed(gl, project, monkeypatch):
    monkeypatch.setitem(properties.BLEND_MODES, "src-color", properties.BLEND_MODES["one"])
    assert not is_close(*probe_and_package(gl, project, 15))


@pytest.mark.parametrize("moving", ["scroll", "flip-book", "uneven flip-book", "wave"])
def test_a_surface_moves_as_in_the_viewer(gl, browser, tmp_path, project, moving):
    textures = project.unpak("sn14") | {"uneven.ifl": b"stone.jpg 4\nground.jpg 2\nwood.jpg 6\nground.jpg 2\n"}
    paint = Paint({"flip-book": "fire.ifl", "uneven flip-book": "uneven.ifl"}.get(moving, "fire0.jpg"))
    keys = {"animation": "sin", "deformsize": "3", "deformrange": "1"} if moving == "wave" else {}
    studio = stages.unlit()
    studio.add("Sky", (0, 0, 0), [(box((0, 0, 0), (400, 400, 400)).inside_out(), Paint("sky.jpg"))])
    tiled = sheet((0, 0, 0), (40, 0, 0), (0, 40, 0), (2, 2), cuts=8)
    studio.add("Sheet", (3, 2, 0), [(tiled, paint)], 25, **keys).scroll = (0.3, 0.2) if moving == "scroll" else None
    game = stages.game(tmp_path / "game", studio, textures)
    assert_moves_as_in_the_viewer(gl, browser, game, "sn99", (0, 1.2, 0.6), (0, 0, 0), 1.72)


@pytest.mark.parametrize(
    ("eye", "at"), [((7.5, 2.5, 6), (9.5, 1.5, 4.5)), ((0.3, 1.2, -6.8), (0, 1, -7.5))], ids=["trap", "pickup"]
)
def test_a_prop_moves_as_in_the_viewer(gl, browser, project, eye, at):
    assert_moves_as_in_the_viewer(gl, browser, project, 15, eye, at, 2.22)


def test_an_effect_s_shapes_move_as_in_the_viewer(gl, browser, tmp_path, project):
    studio = stages.unlit()
    studio.add("Sky", (0, 0, 0), [(box((0, 0, 0), (400, 400, 400)).inside_out(), Paint("sky.jpg"))])
    studio.dummy("D_Effect", (5, 0, 0), 30, effect="Test")
    turns, sizes = [(0, 0, 0, 1), (0.6, 0, 0.6, 0.53)], dict(zip(ef.SIZES["BOX"], (30.0, 20, 10), strict=True))
    tumbling = effects.keys([0, 2], position=[(0, 0, 0), (20, 9, 5)], rotation=turns, scale=[[1], [1.5]])
    growing = effects.keys([0, 1.5], position=(-25, 0, 0), scale=[(1, 1, 1), (0.5, 1, 2)], colour=(1, 0.5, 0.2))
    card = dict(zip(ef.SIZES["BILLBOARD"], (20.0, 20), strict=True))
    elements = [
        ef.Element("BOX", "Box", tumbling, texture="a.jpg", scroll=(0.2, 0.1), size=sizes),
        ef.Element("BILLBOARD", "Card", growing, texture="a.jpg", blend=effects.GLOWING, size=card),
    ]
    game = stages.game(tmp_path / "game", studio, project.unpak("sn14"))
    game.write("SFX/Test.ef", writers.write_ef(elements))
    game.write("ETexture/a.jpg", project.unpak("sn14")["fire0.jpg"])
    assert_moves_as_in_the_viewer(gl, browser, game, "sn99", (0, 1.5, 2.5), (0, 0, 0), 0.8)


def test_a_real_level_moves_as_in_the_viewer(gl, browser, tmp_path, data):
    assert_moves_as_in_the_viewer(gl, browser, Project(tmp_path, raw=data / "meteor"), 15, (0, 30, 30), (0, 0, 0), 2.22)


@pytest.mark.parametrize("eye", [(1.2, 2.8, 3.4), (-1.4, 1.6, 0.9)])
def test_the_mirror_ball_looks_as_in_the_viewer(gl, browser, project, eye):
    (theirs, _), (ours, _) = viewer_and_package(gl, browser, project, 15, eye, (0, 2.3, 2), 0)
    assert is_close(theirs, ours)


def test_billboards_and_what_follows_the_camera_look_as_in_the_viewer(gl, browser, tmp_path, project):
    studio, model = stages.unlit(), stages.unlit()
    dome = ball(300, 16).inside_out(), Paint("stone.jpg")
    studio.add("Dome", (9000, 0, 0), [dome], 30, objecttype="environment")
    for x, kind in ((-25, "1"), (25, "2")):
        studio.add_billboard("Card", (x, 0, 0), sheet((4, 0, 6), (20, 0, 0), (0, 0, 30)), Paint("fire0.jpg"), kind)
    model.add("Part", (5, 9, 3), [(box((0, 0, 0), (20, 10, 5)), Paint("a.jpg"))], 40)
    studio.dummy("D_Sign", (0, 0, 30), 70, model="Sign", billboard="1")
    game = stages.game(tmp_path / "game", studio, project.unpak("sn14"))
    for path, data in (model.files("cmodel/Sign") | {"ctexture/a.jpg": image((250, 20, 20))}).items():
        game.write(path, data)
    (theirs, _), (ours, _) = viewer_and_package(gl, browser, game, "sn99", (1, 2, 2.5), (0, 0.5, 0), 0)
    assert is_close(theirs, ours)
