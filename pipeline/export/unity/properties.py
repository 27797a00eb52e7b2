"""A .mat file holds the values that make Surface.shader draw a surface as the game does."""

from collections.abc import Sequence

from msgspec import Struct

from pipeline.export.textures.atlas import MARGIN, Grid
from pipeline.export.unity import importers, space, text
from pipeline.export.unity.text import Reference
from pipeline.scene.materials import Sun
from pipeline.scene.nodes import Look
from pipeline.scene.textures import Surface

BLEND_MODES = {
    "zero": 0,
    "one": 1,
    "dst-color": 2,
    "src-color": 3,
    "one-minus-dst-color": 4,
    "src-alpha": 5,
    "one-minus-src-color": 6,
    "dst-alpha": 7,
    "one-minus-dst-alpha": 8,
    "one-minus-src-alpha": 10,
}
_BILLBOARDS = {None: 0, "free": 1, "upright": 2, "screen": 3}
_CULL_OFF, _CULL_BACK = 0, 2
_DEPTH_PASSES = ["SHADOWCASTER", "DepthOnly", "DepthNormalsOnly"]
_OPAQUE_QUEUE, _MASK_QUEUE, _BLENDED_QUEUE = 2000, 2450, 3000


class Properties(Struct):
    """A property that is left out has the shader's default."""

    queue: int
    textures: dict[str, Reference] = {}
    floats: dict[str, float] = {}
    vectors: dict[str, Sequence[float]] = {}
    render_type: str = "Transparent"
    """Unity's own shader for depth and normals draws only the render types that it knows, and moves no vertex."""
    has_depth: bool = False
    is_instanced: bool = False


def of_surface(surface: Surface, look: Look, sun: Sun | None) -> Properties:
    """Returns all of a surface's values except its images and its mirror's values."""
    material, texture = surface.material, surface.texture
    blends, wave = material.factors is not None, look.wave
    source, destination = material.factors or ("one", "zero")
    grid = Grid(texture.cell_count) if texture and texture.atlas else None
    u, v = look.scroll or (0.0, 0.0)
    floats: dict[str, float] = {
        "_Billboard": _BILLBOARDS[look.billboard],
        "_Cull": _CULL_OFF if material.two_sided else _CULL_BACK,
        "_Cutoff": material.cutoff or 0,
        "_DstBlend": BLEND_MODES[destination],
        "_DstBlendAlpha": blends,  # The frame's alpha stays 1.
        "_FollowsCamera": look.follows_camera,
        "_Lit": material.emissive is not None,
        "_OffsetUnits": -4 if blends else 0,  # Shadows lie in the floor that they darken.
        "_SphereMapped": material.sphere_mapped,
        "_SrcBlend": BLEND_MODES[source],
        "_SrcBlendAlpha": not blends,
        "_Strength": surface.strength,
        "_ZWrite": material.depth_write or not blends,
    }
    vectors: dict[str, Sequence[float]] = {
        "_Emission": (*(material.emissive or (0, 0, 0)), 0),
        "_Scroll": (u, 0.0 - v, 0, 0),
        "_Tint": material.colour,
    }
    if texture and grid:
        vectors["_FlipBook"] = (grid.columns, grid.rows, grid.cells, texture.fps)
        floats["_Margin"] = MARGIN
    if sun and material.emissive is not None:
        vectors["_SunDirection"], vectors["_SunLight"] = (*space.vector(sun.direction), 0), (*sun.light, sun.ambient)
    if wave:
        vectors["_WaveAmplitude"] = (*space.vector(wave.amplitude), wave.frequency)
        vectors["_WaveGradient"] = (*space.vector(wave.gradient), wave.phase)
    queue = _BLENDED_QUEUE if blends else _OPAQUE_QUEUE if material.cutoff is None else _MASK_QUEUE
    is_elsewhere = look.billboard or look.follows_camera or (material.cutoff is not None and (grid or look.scroll))
    render_type = "Moving" if is_elsewhere else "Opaque" if material.cutoff is None else "TransparentCutout"
    return Properties(queue, {}, floats, vectors, "Transparent" if blends else render_type, has_depth=not blends)


def material_file(name: str, shader: Reference, properties: Properties) -> bytes:
    textures = (
        f"{key}:\n        m_Texture: {image}\n        m_Scale: {{x: 1, y: 1}}\n        m_Offset: {{x: 0, y: 0}}"
        for key, image in sorted(properties.textures.items())
    )
    floats = (f"{key}: {text.NUMBER % value}" for key, value in sorted(properties.floats.items()))
    vectors = (f"{key}: {text.COLOUR % tuple(value)}" for key, value in sorted(properties.vectors.items()))
    tags = ({} if properties.has_depth else {"IgnoreProjector": "True"}) | {"RenderType": properties.render_type}
    return f"""\
{importers.MATERIAL.start("Material")}
  serializedVersion: 6
{text.OBJECT_FIELDS}
  m_Name: {text.string(name)}
  m_Shader: {shader}
  m_ShaderKeywords:\x20
  m_LightmapFlags: 4
  m_EnableInstancingVariants: {properties.is_instanced:d}
  m_DoubleSidedGI: 0
  m_CustomRenderQueue: {properties.queue}
{text.fields({"stringTagMap": tags, "disabledShaderPasses": [] if properties.has_depth else _DEPTH_PASSES})}\
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs:{text.items(textures, "    ")}
    m_Floats:{text.items(floats, "    ")}
    m_Colors:{text.items(vectors, "    ")}
""".encode()
