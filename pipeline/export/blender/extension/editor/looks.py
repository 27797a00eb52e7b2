"""This module has the game's blends, and plain node trees that show them while a stage is edited."""

from typing import Any

from ..graph import Graph, Operand

BLENDS = {
    "OPAQUE": ("Opaque", "NORMAL", "DISABLE 1 0"),
    "CUT_OUT": ("Cut-out", "COLORKEY", "DISABLE 1 0"),
    "ALPHA": ("Alpha blend", "ALPHACHANNEL", "ENABLE sa 1-sa"),
    "GLOW": ("Glow", "NORMAL", "ENABLE s 1"),
    "SHADOW": ("Shadow", "NORMAL", "ENABLE 0 1-s"),
}
"""Each blend has a label, and the mode and the blend that the game's shader uses for it."""
UNDRAWN = "UNDRAWN"


def shader_of(material: Any) -> dict[str, Any]:
    return dict(material.get("shader", {}))


def change_shader(material: Any, **fields: object) -> None:
    """Sets fields of a material's shader. A value of None removes the field."""
    material["shader"] = {key: value for key, value in (shader_of(material) | fields).items() if value is not None}
    show(material)


def blend_of(material: Any) -> str | None:
    """Returns the nearest of the blends that the panel offers, or None if the material's own nodes decide."""
    shader = shader_of(material)
    switch, _, behind, *_ = *str(shader.get("blend", "")).lower().split(), "", "", ""
    if shader.get("undrawn"):
        return UNDRAWN
    if switch.startswith("enable"):
        return {"1-sa": "ALPHA", "1-s": "SHADOW"}.get(behind, "GLOW")
    return ("CUT_OUT" if str(shader.get("mode")).upper() == "COLORKEY" else "OPAQUE") if switch else None


def show(material: Any) -> None:
    """Builds the nodes of one of the game's own materials. A material that the user made keeps its nodes."""
    if "entry" not in shader_of(material):
        return
    images = (node.image for node in material.node_tree.nodes if node.type == "TEX_IMAGE")
    image, graph, blend = next(images, None), Graph(material.node_tree), blend_of(material)
    colour, alpha = _paint(graph)
    if image:
        image.alpha_mode = "CHANNEL_PACKED"
        texel, texel_alpha = graph.add("ShaderNodeTexImage", image=image)
        graph.tree.nodes.active = texel.socket.node  # The solid view shows the active node, and painting changes it.
        colour, alpha = graph.math("MULTIPLY", colour, texel), graph.math("MULTIPLY", alpha, texel_alpha)
    if blend == "SHADOW":
        shader = graph.add("ShaderNodeBsdfTransparent", graph.math("SUBTRACT", (1, 1, 1), colour))[0]
    else:
        shader = graph.add("ShaderNodeEmission", colour)[0]
    if blend == "GLOW":
        shader = graph.add("ShaderNodeAddShader", shader, graph.add("ShaderNodeBsdfTransparent")[0])[0]
    elif blend in ("CUT_OUT", "ALPHA", UNDRAWN):
        cover = graph.math("GREATER_THAN", alpha, 0.5) if blend == "CUT_OUT" else alpha if blend == "ALPHA" else 0.1
        shader = graph.add("ShaderNodeMixShader", cover, graph.add("ShaderNodeBsdfTransparent")[0], shader)[0]
    graph.add("ShaderNodeOutputMaterial", shader)
    material.surface_render_method = "DITHERED" if blend in ("OPAQUE", "CUT_OUT") else "BLENDED"


def _paint(graph: Graph) -> tuple[Operand, Operand]:
    """Returns the vertex colour and its alpha. A new object has none, so it is made white instead of black."""
    colour, alpha = graph.add("ShaderNodeVertexColor")
    is_old = graph.add("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name="entry")[3]
    is_unpainted = graph.math("LESS_THAN", colour @ (1, 1, 1), 1e-6) * (1 - is_old)
    return colour + is_unpainted, graph.math("MAXIMUM", alpha, is_unpainted)
