"""Shaders, textures and their alpha."""

import numpy as np
import pytest
from PIL import Image
from support import stages
from support.gltf import Gltf, assert_valid
from support.project import image, pixels

from pipeline.games.meteor.sample.studio import ALPHA, GLOW, SHADOW, Paint
from pipeline.io import images

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def linear(byte):
    return ((byte / 255 + 0.055) / 1.055) ** 2.4


def keyed():
    picture = Image.new("RGB", (8, 8), (255, 0, 255))
    picture.paste((10, 200, 30), (3, 3, 5, 5))
    return images.encode(picture, "BMP")


def test_vertex_colours_are_linear_and_materials_unlit(tmp_path):
    level = stages.level(stages.one_square(tmp_path, Paint(None, two_sided=True, tint=(128 / 255, 1, 0, 0.2))))
    assert level.attribute("Square", "COLOR_0")[0] == pytest.approx([linear(128), 1, 0, 0.2], abs=1e-4)
    (material,) = level.materials("Square")
    assert material["doubleSided"]
    assert "KHR_materials_unlit" in material["extensions"]
    assert "alphaMode" not in material


def test_v_is_flipped_and_wild_uvs_are_tamed(tmp_path):
    studio = stages.unlit()
    studio.add("Square", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.meshes.objects[0].vertices["uv"][2:] = [(np.nan, 0.25), (3e38, 0.25)]
    studio.meshes.objects[0].vertices["normal"] = 0
    level = stages.level(stages.game(tmp_path, studio))
    assert level.attribute("Square", "TEXCOORD_0").tolist() == [[0, 1], [1, 1], [0, 0.75], [0, 0.75]]
    assert level.attribute("Square", "NORMAL").tolist() == [[0, 1, 0]] * 4


def test_an_opaque_jpeg_passes_through_and_paks_do_not_mix(built):
    for pak in ("sn14", "sn01", "ctexture"):
        assert (built.out / f"textures/{pak}/wood.jpg").read_bytes() == built.unpak(pak)["wood.jpg"]
    level = Gltf(built.out / "levels/15/level.gltf")
    assert level.base_file("Pole").parent.name == "sn14"
    assert level.base_file("Lid").parent.name == "ctexture"
    assert level.materials("Pole") == level.materials("Pole#2")


@pytest.mark.parametrize(
    ("name", "textures", "alphas"),
    [
        ("x.tga", {"x.tga": image((9, 9, 9, 77), "TGA", mode="RGBA")}, {77}),
        ("Ax.jpg", {"ax.JPG": image(RED), "AX.bmp": image(100, "BMP", (2, 2), "L")}, {100}),
        ("kmx.jpg", {"kmx.jpg": image(RED), "kmx.bmp": image(200, "BMP", mode="L")}, {200}),
        ("ax.bmp", {"ax.bmp": image((60, 60, 60), "BMP")}, {60}),
        ("kx.bmp", {"kx.bmp": keyed()}, {0, 255}),
        ("x.png", {"x.png": image((9, 9, 9, 77), "PNG", mode="RGBA")}, {255}),
        ("km.ifl", {"km.ifl": b"kmx.bmp", "kmx.bmp": keyed()}, {0, 255}),
    ],
)
def test_alpha_comes_from_the_name(tmp_path, name, textures, alphas):
    level = stages.level(stages.one_square(tmp_path, Paint(name, ALPHA), textures))
    assert set(level.base_pixels("Square")[..., 3].ravel()) == alphas
    assert level.materials("Square")[0]["alphaMode"] == "BLEND"


def test_a_colour_key_leaves_no_fringe(tmp_path):
    level = stages.level(stages.one_square(tmp_path, Paint("k.bmp", mode="COLORKEY"), {"k.bmp": keyed()}))
    assert np.abs(level.base_pixels("Square")[..., :3] - (10, 200, 30)).max() <= 4
    assert level.materials("Square")[0]["alphaMode"] == "MASK"
    assert level.materials("Square")[0]["alphaCutoff"] == 0.5


@pytest.mark.parametrize(
    ("blend", "light"),
    [("ENABLE 1 1", lambda s, a: s), (GLOW, lambda s, a: s * s), ("ENABLE sa 1", lambda s, a: s * a)],
)
def test_an_additive_bake_adds_the_game_s_light_over_black(tmp_path, blend, light):
    texel, tint = np.array([200, 100, 50, 128]), (0.8, 0.8, 0.4, 0.2)
    textures = {"x.tga": image(tuple(texel), "TGA", mode="RGBA")}
    level = stages.level(stages.one_square(tmp_path, Paint("x.tga", blend, tint=tint), textures))
    vertex = level.attribute("Square", "COLOR_0")[0]
    drawn = level.base_pixels("Square")[0, 0] / 255 * [*(1.055 * vertex[:3] ** (1 / 2.4) - 0.055), vertex[3]]
    source = texel / 255 * tint
    assert drawn[:3] * drawn[3] == pytest.approx(light(source[:3], source[3]), abs=0.006)
    extras = level.materials("Square")[0]["extras"]
    assert extras["factors"]["destination"] == "one"
    assert pixels(level.texture_file(extras["texture"]))[0, 0, :3].tolist() == [200, 100, 50]
    assert level.attribute("Square", "COLOR_1")[0, 3] == pytest.approx(0.2)


def test_a_shadow_is_black_with_the_darkening_as_alpha(tmp_path):
    project = stages.one_square(
        tmp_path, Paint("x.bmp", SHADOW, tint=(0.4, 0.4, 0.4, 0)), {"x.bmp": image((200,) * 3, "BMP")}
    )
    level = stages.level(project, shadow_strength=0.5)
    assert level.base_pixels("Square")[0, 0].tolist() == [0, 0, 0, 200]
    assert level.attribute("Square", "COLOR_0")[0, 3] == pytest.approx(0.4)
    assert level.materials("Square")[0]["pbrMetallicRoughness"]["baseColorFactor"] == [0, 0, 0, 0.5]


def test_the_lookup_order(tmp_path):
    project = stages.one_square(tmp_path, "x.bmp")
    places = [
        ("elsewhere/x.png", lambda data: project.write("elsewhere/x.png", data)),
        ("elsewhere/x.bmp", lambda data: project.write("elsewhere/X.BMP", data)),
        ("the pak", lambda data: project.repak("sn99", {"x.bmp": data})),
        ("its folder", lambda data: project.write("SN99/sn99/x.bmp", data)),
        ("the patch", lambda data: project.write("TexturePatch/x.bmp", data)),
    ]
    for shade, (place, put) in enumerate(places, 1):
        put(image((shade,) * 3, "BMP"))
        assert stages.level(project).base_pixels("Square")[0, 0, 0] == shade, place


def test_one_stem_is_three_things(tmp_path):
    studio = stages.unlit()
    textures = {"sky.jpg": image(RED), "sky.bmp": image(GREEN, "BMP"), "sky.ifl": b"f.png", "f.png": image(BLUE, "PNG")}
    for name in ("sky.jpg", "sky.bmp", "sky.ifl"):
        studio.add(name, (0, 0, 0), [(stages.square(), Paint(name))])
    level = stages.level(stages.game(tmp_path, studio, textures))
    assert [level.base_pixels(node["name"])[0, 0, :3].argmax() for node in level.nodes] == [0, 1, 2]


def test_two_textures_never_share_a_file(tmp_path):
    studio, names = stages.unlit(), ["sky", "sky.png", "x.tga", "x.tga.alpha"]
    for name in names:
        studio.add(name, (0, 0, 0), [(stages.square(), Paint(name, ALPHA))])
    textures = {name: image((shade,) * 3, "PNG") for shade, name in enumerate(names)}
    level = stages.level(stages.game(tmp_path, studio, textures))
    assert [level.base_pixels(node["name"])[0, 0, 0] for node in level.nodes] == [0, 1, 2, 3]


def test_a_patched_image_meets_each_stage_s_own_mask(project):
    project.write("TexturePatch/amist.jpg", image(RED))
    for pak, alpha in (("sn14", 50), ("sn01", 150)):
        project.repak(pak, {"amist.bmp": image(alpha, "BMP", mode="L")})
    project.must_build()
    assert [Gltf(project.out / f"levels/{n}/level.gltf").base_pixels("Mist")[0, 0, 3] for n in (15, 2)] == [50, 150]


@pytest.mark.parametrize(
    ("paint", "textures", "code"),
    [
        (Paint("x.jpg"), {}, "missing-texture"),
        (Paint("ax.jpg", ALPHA), {"ax.jpg": image(RED)}, "missing-mask"),
        (Paint("ax.jpg", ALPHA), {"ax.bmp": image(RED, "BMP")}, "missing-texture"),
        (Paint("x.ifl"), {"x.ifl": b"a.jpg\nb.jpg", "b.jpg": image(RED)}, "missing-frame"),
        (Paint("ax.jpg"), {"ax.jpg": image(RED)}, None),
    ],
)
def test_what_is_missing_is_a_warning_that_names_who_asked(tmp_path, paint, textures, code):
    project = stages.one_square(tmp_path, paint, textures)
    stages.level(project)
    assert [(warning.code, warning.file[:4]) for warning in project.result.warnings] == [(code, "sn99")] * bool(code)
    assert project.build(strict=1).succeeded == (code is None)
    assert [finding["code"] for finding in project.check() if finding["severity"] == "warning"] == [code] * bool(code)
    assert_valid(project.out)


def test_a_level_s_settings_hide_and_override_without_touching_what_is_shared(project):
    project.settings.write_text("")
    project.must_build("level:15")
    project.settings.write_text(
        "levels:\n  15:\n    hide: [Brazier#2, crown, D_BBox01]\n    blend: {WOOD.jpg: additive}\n"
    )
    assert not {name for name in project.ran("level:15") if name.startswith(("stage:", "model:", "read:"))}
    level = Gltf(project.out / "levels/15/level.gltf")
    assert {"Brazier", "Brazier#3"} <= {node["name"] for node in level.nodes}
    assert not [node for node in level.nodes if node["name"] == "Brazier#2" or node["name"].startswith("Crown")]
    assert "children" not in level.node("D_BBox01")
    assert [level.base_file(name).name for name in ("Pole", "Lid")] == ["wood.jpg.additive.png"] * 2
    assert_valid(project.out)
