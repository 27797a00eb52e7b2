"""Each pass of each shader is compiled and run, on a level that has one square for each kind of material."""

import re
from itertools import product

import numpy as np
import pytest
from support import stages
from support.project import image
from support.unity import package_of
from support.unity_player import Player, compiled, opengl, passes_of

from pipeline.games.meteor.sample.studio import GLOW, SHADOW, Paint

pytestmark = pytest.mark.slow

KINDS = list(product((False, True), repeat=3))
"""Whether a square waves, is cut out, and mirrors."""
NAMES = ["Square" + "".join("-+"[has] for has in kind) for kind in KINDS] + ["Hole", "Glow", "Shadow"]
GREY, WHITE, BLACK = [128] * 3, [255] * 3, [0] * 3


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    studio, places = stages.unlit(), {name: (80 * (number - 5), 0, 0) for number, name in enumerate(NAMES)}
    for name, (waves, is_cut, _) in zip(NAMES, KINDS, strict=False):
        keys = {"animation": "sin", "deformsize": "0.01"} if waves else {}
        studio.add(
            name, places[name], [(stages.square(), Paint("a.tga", mode="COLORKEY" if is_cut else "NORMAL"))], **keys
        )
    studio.add("Hole", places["Hole"], [(stages.square(), Paint("b.tga", mode="COLORKEY"))])
    studio.add("Glow", places["Glow"], [(stages.square(), Paint("a.tga", GLOW))])
    studio.add("Shadow", places["Shadow"], [(stages.square(), Paint("a.tga", SHADOW))])
    textures = {
        name: image((128, 128, 128, alpha), "TGA", mode="RGBA") for name, alpha in (("a.tga", 255), ("b.tga", 0))
    }
    mirrors = ", ".join(f"{name}: {{probe: p, amount: 0}}" for name, kind in zip(NAMES, KINDS, strict=False) if kind[2])
    settings = f"levels: {{sn99: {{probes: {{p: {{size: 8}}}}, reflect: {{{mirrors}}}}}}}"
    return package_of(stages.game(tmp_path_factory.mktemp("shaders"), studio, textures, settings), "sn99")


@pytest.fixture(scope="module")
def colours(package):
    with opengl() as gl:

        def seen(**options):
            player, root = Player(gl, package, **options), package.prefab()
            eyes = {name: (4 * (number - 5) + 0.1, 0.3, 0) for number, name in enumerate(NAMES)}
            return {
                name: player.picture(root, eye, (0, -1, 0), (0, 0, 1), 8)[4, 4].tolist() for name, eye in eyes.items()
            }

        yield seen


def shader_of(package, name):
    return package[package.prefab()[f"Stage/{name}"].materials[0].main["m_Shader"]].data.decode()


def solid(colour):
    return dict.fromkeys(NAMES[:8], colour) | dict.fromkeys(NAMES[8:], BLACK)


def test_a_surface_pays_only_for_what_it_needs(package):
    for name, (waves, is_cut, mirrors) in zip(NAMES, KINDS, strict=False):
        source = shader_of(package, name)
        glsl = compiled(source, "frag", "frag", "UNITY_COLORSPACE_GAMMA")
        assert ("DisableBatching" in source, "discard" in glsl, "samplerCube" in glsl) == (waves, is_cut, mirrors)
        assert package.prefab()[f"Stage/{name}"].fields["m_StaticEditorFlags"] == ("0" if waves else "4")


def test_the_srp_batcher_can_take_the_shader(package):
    source = shader_of(package, NAMES[0])
    code = re.search(r"CGINCLUDE(.*?)ENDCG", source, re.DOTALL)[1]
    in_buffer = re.search(r"CBUFFER_START\(UnityPerMaterial\)(.*?)CBUFFER_END", code, re.DOTALL)[1]
    used = set(re.findall(r"\b_[A-Z]\w+", code)) - {"_MainTex", "_Cubemap", "_Time", "_WorldSpaceCameraPos"}
    assert used == set(re.findall(r"\w*_\w+", in_buffer)) and "#" not in in_buffer
    assert all({"enable_cbuffer", "multi_compile_instancing"} <= it.pragmas.keys() for it in passes_of(source).values())


@pytest.mark.parametrize("options", [{}, {"which": ("URP", None)}, {"keywords": ["INSTANCING_ON"]}])
def test_the_colour_passes(colours, options):
    assert colours(**options) == solid(GREY) | {"Glow": [64] * 3}


def test_fog_covers_what_is_solid_and_fades_a_glow_and_a_shadow_falls_on_both(colours):
    fog = {"unity_FogColor": (1, 0, 0, 1), "unity_FogParams": (0, 0, 0, 0.5)}
    seen = colours(keywords=["FOG_LINEAR", "SHADOWS_SCREEN"], **fog)
    expected = {name: (160, 32, 32) if number < 5 else (192, 64, 64) for number, name in enumerate(NAMES[:8])}
    expected |= {"Hole": BLACK, "Glow": (16, 16, 16), "Shadow": BLACK}
    assert np.abs(np.subtract(list(seen.values()), list(expected.values()))).max() <= 1


def test_only_what_is_solid_casts_shadows_and_has_depth_and_normals(colours):
    assert colours(which=("Built-in", "ShadowCaster")) == colours(which=("URP", "ShadowCaster")) == solid(WHITE)
    assert colours(which=("URP", "DepthNormalsOnly")) == solid([0, 255, 0])
    depths = colours(which=("URP", "DepthOnly"))
    assert np.abs(np.subtract(list(depths.values()), list(solid([213] * 3).values()))).max() <= 1


def test_the_sky_compiles_for_a_reversed_depth_buffer(package):
    assert "gl_Position" in compiled(package.find("/Surface.shader").data.decode(), "vert", "vert", "UNITY_REVERSED_Z")


def test_a_material_tells_unity_how_to_draw_its_depth_and_normals(package):
    tags = {
        name: package.prefab()[f"Stage/{name}"].materials[0].main["stringTagMap"] for name in (NAMES[0], "Hole", "Glow")
    }
    assert [own["RenderType"] for own in tags.values()] == ["Opaque", "TransparentCutout", "Transparent"]
    assert "IgnoreProjector" not in {*tags[NAMES[0]], *re.findall(r"\w+", shader_of(package, NAMES[0]))}
