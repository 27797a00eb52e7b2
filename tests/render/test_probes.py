"""The rasteriser, through the probes that it bakes."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import stages
from support.gltf import Gltf
from support.project import image, pixels

from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.effects import keys
from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.sample_shapes import ball
from pipeline.games.shapes import box, sheet
from pipeline.io import images
from pipeline.layout import FACES

SIZE = 32
AT_ORIGIN = f"levels: {{sn99: {{probes: {{p: {{position: [0, 0, 0], size: {SIZE}}}}}}}}}"


def faces_of(project, probe="p"):
    project.must_build()
    return {face: pixels(project.out / f"levels/sn99/probes/{probe}/{face}.png")[..., :3] for face in FACES}


def gl_lookup(direction):
    """The table of the OpenGL specification: a direction's face, column and row."""
    x, y, z = direction
    face = int(np.abs(direction).argmax()) * 2 + int(direction[np.abs(direction).argmax()] < 0)
    s, t = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face]
    return FACES[face], *(int((value / np.abs(direction).max() + 1) / 2 * SIZE) for value in (s, t))


def in_game_axes(vector):
    return np.array([vector[0], -vector[2], vector[1]]) * 100.0


def test_a_room_with_six_labelled_walls(tmp_path):
    """Each wall has its own colour, its name, and a white mark at its top left as seen from inside."""
    walls = {
        "east": ((1, 0, 0), (0, 1, 0), (255, 0, 0)),
        "west": ((-1, 0, 0), (0, 1, 0), (0, 255, 255)),
        "roof": ((0, 1, 0), (1, 0, 0), (0, 255, 0)),
        "floor": ((0, -1, 0), (0, 0, 1), (255, 0, 255)),
        "south": ((0, 0, 1), (0, 1, 0), (0, 0, 255)),
        "north": ((0, 0, -1), (0, 1, 0), (255, 255, 0)),
    }
    studio, textures = stages.unlit(), {}
    for name, (out, up, colour) in walls.items():
        label = Image.new("RGB", (64, 64), colour)
        label.paste("white", (0, 0, 20, 20))
        ImageDraw.Draw(label).text((20, 26), name, "black")
        textures[f"{name}.png"] = images.png(label)
        studio.add(
            name,
            in_game_axes(out),
            [(sheet((0, 0, 0), in_game_axes(np.cross(out, up)) * 2, in_game_axes(up) * 2), Paint(f"{name}.png"))],
        )
    project = stages.game(tmp_path, studio, textures, AT_ORIGIN)
    faces, panorama = faces_of(project), pixels(project.out / "levels/sn99/probes/p/panorama.png")[..., :3]
    for name, (out, up, colour) in walls.items():
        for across, along in ((-1, 1), (1, 1), (-1, -1), (1, -1)):
            direction = out + np.cross(out, up) * 0.7 * across + np.multiply(up, 0.7 * along)
            wanted = [255] * 3 if (across, along) == (-1, 1) else list(colour)
            face, column, row = gl_lookup(direction)
            assert faces[face][row, column].tolist() == wanted, name
            x, y, z = direction / np.linalg.norm(direction)
            assert (
                panorama[int(np.arccos(y) / np.pi * 2 * SIZE), int((np.arctan2(z, x) / np.pi + 1) * 2 * SIZE)].tolist()
                == wanted
            )

    dds = (project.out / "levels/sn99/probes/p/cube.dds").read_bytes()
    chain = 4 * sum((SIZE >> level) ** 2 for level in range(6))
    assert len(dds) == 128 + 6 * chain
    assert struct.unpack_from("<I", dds, 28) == (6,)
    assert struct.unpack_from("<I", dds, 112) == (0xFE00,)
    assert (pixels(project.out / "levels/sn99/probes/p/cube.dds")[..., :3] == faces["px"]).all()
    assert (
        np.frombuffer(dds, np.uint8, SIZE * SIZE * 4, 128 + 5 * chain).reshape(SIZE, SIZE, 4)[..., 2::-1] == faces["nz"]
    ).all()


def test_seams_are_continuous_and_nothing_leaks_between_triangles(tmp_path):
    studio = stages.unlit()
    studio.add("Globe", (0, 0, 0), [(ball(100, 24).inside_out(), Paint(None))], 17)
    vertices = studio.meshes.objects[0].vertices
    vertices["colour"][:, :3] = 128 + vertices["position"]
    faces = faces_of(stages.game(tmp_path, studio, {}, AT_ORIGIN))
    steps = np.linspace(-0.999, 0.999, 2 * SIZE)
    for axis in range(3):
        for direction in (np.roll([side, a, b], axis) for side in (-1, 1) for a in steps for b in steps[[0, SIZE, -1]]):
            face, column, row = gl_lookup(direction)
            wanted = 128 + in_game_axes(direction / np.linalg.norm(direction))
            assert np.abs(faces[face][row, column] - wanted).max() < 6


def wall(studio, distance, paint, size=400, **keys):
    """Across the view of the face nz."""
    studio.add("Wall", (0, distance, 0), [(sheet((0, 0, 0), (size, 0, 0), (0, 0, size)), paint)], **keys)


@pytest.mark.parametrize(
    ("blend", "formula"),
    [
        ("sa 1-sa", lambda s, a, d: s * a + d * (1 - a)),
        ("s 1", lambda s, a, d: s * s + d),
        ("0 1-s", lambda s, a, d: d * (1 - s)),
        ("d s", lambda s, a, d: 2 * s * d),
        ("1 sa", lambda s, a, d: s + d * a),
        ("1-d d", lambda s, a, d: s * (1 - d) + d * d),
    ],
)
def test_blending_uses_the_true_factors_from_far_to_near(tmp_path, blend, formula):
    studio, near, far, back = stages.unlit(), (0.6, 0.2, 0.4, 0.4), (0.2, 0.6, 0.2, 0.8), (0.4, 0.4, 0.2, 1)
    wall(studio, 50, Paint(None, f"ENABLE {blend}", tint=near))
    wall(studio, 80, Paint(None, "ENABLE sa 1-sa", tint=far))
    wall(studio, 150, Paint(None, "ENABLE 1 1"))
    wall(studio, 100, Paint(None, tint=back))
    behind = np.multiply(far[:3], far[3]) + np.multiply(back[:3], 1 - far[3])
    found = faces_of(stages.game(tmp_path, studio, {}, AT_ORIGIN))["nz"]
    assert np.abs(found - 255 * formula(np.array(near[:3]), near[3], behind)).max() <= 1


def test_back_faces_alpha_test_and_anti_aliasing(tmp_path):
    studio = stages.unlit()
    wall(studio, 10, Paint("x.tga", mode="COLORKEY"))
    studio.add("Shell", (0, 0, 0), [(box((0, 0, 0), (40, 40, 40)), Paint(None, tint=(1, 0, 0, 1)))])
    wall(studio, 100, Paint(None), size=100 + 200 / SIZE)
    row = faces_of(stages.game(tmp_path, studio, {"x.tga": image((0, 255, 0, 120), "TGA", mode="RGBA")}, AT_ORIGIN))[
        "nz"
    ][16]
    assert row[[6, 7, 8, 23, 24, 25]].tolist() == [[value] * 3 for value in (0, 128, 255, 255, 128, 0)]


def test_a_floor_through_the_near_plane_is_in_perspective_and_filtered(tmp_path):
    studio = stages.unlit()
    studio.add("Floor", (0, 0, -20), [(sheet((0, 0, 0), (4000, 0, 0), (0, 4000, 0), (50, 50)), Paint("x.png"))])
    stripes = np.repeat(np.uint8([[0], [255]]), 32, axis=0).repeat(64, axis=1)
    column = faces_of(stages.game(tmp_path, studio, {"x.png": images.png(Image.fromarray(stripes))}, AT_ORIGIN))["nz"][
        :, 16, 0
    ]
    # The stripes are 40 units deep, so the first ends halfway from the horizon to the bottom.
    assert column[26:].min() == 255
    assert column[21:23].max() < 40
    assert abs(column[16] - 128) < 8
    assert column[:16].max() == 0


def test_a_billboard_turns_to_the_probe(tmp_path):
    studio = stages.unlit()
    studio.add_billboard("Sign", (100, 0, 0), sheet((0, 0, 20), (40, 0, 0), (0, 0, 40)), Paint(None), "2")
    face = faces_of(stages.game(tmp_path, studio, {}, AT_ORIGIN))["px"][..., 0]
    assert face[12, 16] == 255
    assert face[20, 16] == 0


def test_a_placed_effect_s_shapes_are_drawn_as_they_start(tmp_path):
    studio, square = stages.unlit(), {"width": 40, "height": 40}
    wall(studio, -100, Paint(None))
    studio.dummy("D", (0, 100, 0), effect="Glow")
    project = stages.game(tmp_path, studio, {}, AT_ORIGIN)
    now = ef.Element("BILLBOARD", "Now", keys([0, 2], colour=[(1, 0, 0), (0, 0, 1)]), blend=(0, 0, 0), size=square)
    later = ef.Element("PLANE", "Later", keys([1, 2], position=(60, 0, 0)), blend=(0, 0, 0), size=square)
    project.write("SFX/Glow.ef", writers.write_ef([now, later]))
    row = faces_of(project)["nz"][16]
    assert row[16].tolist() == [255, 0, 0]
    assert row[:, 1:].max() == 0


def test_a_probe_on_an_object_leaves_it_out_and_a_mirror_states_its_formula(tmp_path):
    studio = stages.unlit()
    studio.add("Ball", (0, 50, 0), [(ball(9, 8), Paint(None, two_sided=True))])
    settings = "levels: {sn99: {probes: {p: {object: ball, size: 8}}, reflect: {ball: {probe: p, amount: 0.5}}}}"
    project = stages.game(tmp_path, studio, {}, settings)
    assert np.max(list(faces_of(project).values())) == 0
    assert project.json("levels/sn99/level.json")["probes"][0]["position"] == [0, 0, -2.5]
    level = Gltf(project.out / "levels/sn99/level.gltf")
    (material,) = level.materials("Ball")
    assert material["pbrMetallicRoughness"]["metallicFactor"] == 0.5
    assert "extensions" not in material
    assert [level.texture_file(face).stem for face in material["extras"]["reflection"]["faces"]] == list(FACES)


def test_centre_is_baked_on_demand_at_eye_height_in_the_open(tmp_path):
    studio = stages.unlit()
    studio.add("Floor", (0, 0, 0), [(box((0, 0, -5), (900, 900, 10)), Paint(None))])
    studio.add("Pillar", (8, 0, 0), [(box((0, 0, 50), (6, 6, 100)), Paint(None))])
    for x in (0, 100, -120):
        studio.dummy("D", (x, 0, 12), name="user01")
    project = stages.game(tmp_path, studio)
    project.must_build()
    assert not (project.out / "levels/sn99/probes").exists()
    result = project.must_build("probe:sn99")
    (step,) = (step for step in result.tally.visited if step.name == "probe:sn99/centre")
    assert step.done.value(dict) == {"position": [5, pytest.approx(1.65), 0], "size": 256}
    assert project.ran() == set()


@pytest.mark.slow
def test_a_package_s_probe_in_another_mode_is_not_lost_with_the_level_s(project):
    project.must_build("level:15", "unity:15")
    for mode in ("team-deathmatch", "story", "team-deathmatch"):
        project.must_build("level:15", mode=mode)
    assert project.ran("level:15", mode="team-deathmatch") == set()
