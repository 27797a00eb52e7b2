import numpy as np
import pytest
from support import stages
from support.gltf import Gltf, matrix
from support.project import image

from pipeline.games.meteor.sample.studio import Paint

COLOURS = {"r.png": (255, 0, 0), "g.png": (0, 255, 0), "b.png": (0, 0, 255)}
BOOK = {name: image(colour, "PNG") for name, colour in COLOURS.items()} | {"x.ifl": b"r.png\ng.png 2\nb.png\nr.png"}


def test_scrolling_belongs_to_the_object_and_loops_on_whole_repeats(tmp_path):
    studio = stages.unlit()
    for name, speed in (("Still", None), ("Slow", (0.008, 0)), ("Fast", (-0.3, 0.25))):
        studio.add(name, (0, 0, 0), [(stages.square(), Paint("r.png"))]).scroll = speed
    level = stages.level(stages.game(tmp_path, studio, BOOK))
    assert "extensions" not in level.materials("Still")[0]["pbrMetallicRoughness"]["baseColorTexture"]
    channels = list(level.channels(level.animation("scroll-loop")))
    assert np.array([values[-1] / times[-1] for _, _, times, values in channels]) == pytest.approx(
        np.array([(0.008, 0), (-0.3, -0.25)])
    )
    assert len({times[-1] for _, _, times, _ in channels}) == 1
    assert all((values % 1 == 0).all() for _, _, _, values in channels)


def test_a_flip_book_steps_through_its_atlas_at_30_frames_a_second(tmp_path):
    level = stages.level(stages.one_square(tmp_path, "x.ifl", BOOK))
    atlas, uvs = level.base_pixels("Square"), level.attribute("Square", "TEXCOORD_0")
    ((_, interpolation, times, offsets),) = level.channels(level.animation("flipbook-loop"))
    assert interpolation == "STEP"
    assert times * 30 == pytest.approx(np.arange(6))
    for offset, name in zip(offsets, "rggbrr", strict=True):
        x, y = ((uvs + offset) * atlas.shape[1::-1]).astype(int).T
        assert atlas[y, x, :3].tolist() == [list(COLOURS[f"{name}.png"])] * 4
    assert offsets[0].tolist() == [0, 0]


def test_flip_books_of_different_lengths_come_round_together(tmp_path):
    studio = stages.unlit()
    for name in ("x.ifl", "y.ifl"):
        studio.add(name, (0, 0, 0), [(stages.square(), Paint(name))])
    level = stages.level(stages.game(tmp_path, studio, BOOK | {"y.ifl": b"r.png\ng.png\nb.png"}))
    assert [times[-1] * 30 for _, _, times, _ in level.channels(level.animation("flipbook-loop"))] == [15, 15]


def test_on_tiled_uvs_the_frame_list_serves(tmp_path):
    level = stages.level(stages.one_square(tmp_path, "x.ifl", BOOK, repeats=3))
    book = level.materials("Square")[0]["extras"]["flipbook"]
    assert "animations" not in level.json
    assert level.base_file("Square").name == "r.png"
    assert book["fps"] == 30
    assert "".join(level.file(frame["uri"]).stem for frame in book["frames"]) == "rggbr"


def test_clips_are_named_and_props_rest_unless_a_setting_loops_one(built):
    crate, level = Gltf(built.out / "models/bbox01.gltf"), Gltf(built.out / "levels/15/level.gltf")
    assert [animation["name"] for animation in crate.json["animations"]] == ["clip0-loop", "clip1"]
    lid = {
        target["path"]: values
        for target, _, _, values in crate.channels(crate.animation("clip1"))
        if target["node"] == 1
    }
    assert lid["translation"][-1] == pytest.approx([1.5, 0.05, 0])
    assert [animation["name"] for animation in level.json["animations"]] == [
        "scroll-loop",
        "flipbook-loop",
        "D_Trap01-clip1-loop",
        "effect-embers-loop",
    ]
    assert {target["node"] for target, *_ in level.channels(level.json["animations"][2])} <= set(
        level.node("D_Trap01")["children"]
    )


def test_a_clip_that_does_not_exist_is_an_error(project):
    project.settings.write_text("levels:\n  15:\n    clips: {D_Trap01: 7}\n")
    assert "pipeline.yaml:3: There is no clip 7: trap01 has clips 0 to 1" in project.errors("level:15")


def test_a_wave_in_extras_moves_vertices_as_the_game_does(tmp_path):
    studio = stages.unlit()
    keys = {
        "animation": "sin",
        "deformsize": "3",
        "deformfreq": "0.5",
        "deformrange": "2",
        "deformref": "xy",
        "billboard": "2",
    }
    studio.add("Flag", (100, 40, 7), [(stages.square(), Paint(None))], 70, **keys)
    level = stages.level(stages.game(tmp_path, studio))
    node, seconds = level.node("Flag"), 0.3
    wave, local = node["extras"]["wave"], level.attribute("Flag", "POSITION")
    swing = np.sin(2 * np.pi * wave["frequency"] * seconds + local @ wave["gradient"] + wave["phase"])
    moved = np.outer(swing, wave["amplitude"]) @ matrix(node)[:3, :3].T
    source = studio.meshes.objects[0].vertices["position"]
    wanted = 3 * np.sin(np.pi * seconds + (source[:, 0] + source[:, 1]) / (4 * np.pi))
    assert moved == pytest.approx(np.outer(wanted, (0.05, 0.05, -0.05)), abs=1e-5)
    assert node["extras"]["billboard"] == "upright"
