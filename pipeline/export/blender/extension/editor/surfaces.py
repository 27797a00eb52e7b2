"""This module turns Blender's materials into a GLB's.

The game's materials have one image and one colour, which are found by tracing the nodes.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from mathutils import Euler, Matrix

from .....io.glb.writing import GlbWriter, Material
from ..images import as_jpeg_or_png
from ..words import translated
from . import looks

_JOINS_SHADERS = ("MIX_SHADER", "ADD_SHADER")
_CUTS = ("ROUND", "GREATER_THAN", "LESS_THAN")


@dataclass
class Surface:
    index: int
    uv_layer: str = ""
    mapping: Any = None
    """This is the matrix of the Mapping node, if the material has such a node."""


@dataclass
class _Traced:
    colour: Any = field(default_factory=lambda: np.ones(4))
    image_node: Any = None
    is_understood: bool = True


class Surfaces:
    def __init__(self, writer: GlbWriter) -> None:
        self._writer = writer
        self.of, self._texture = cache(self._add), cache(self._add_texture)
        self.warnings: list[str] = []

    def _add(self, material: Any) -> Surface:
        shader, traced = looks.shader_of(material), _Traced()
        nodes = material.node_tree.nodes if material.node_tree else ()
        output = next((node for node in nodes if node.type == "OUTPUT_MATERIAL" and node.is_active_output), None)
        socket: Any = output and _colour_socket(output.inputs[0])
        if "entry" in shader:  # These nodes are our own.
            traced.image_node = next((node for node in nodes if node.type == "TEX_IMAGE"), None)
        elif socket:
            _trace(socket, traced)
        else:
            traced.colour = np.array(material.diffuse_color)
        is_lit = bool(socket) and socket.node.type.startswith("BSDF")
        opacity = socket.node.inputs.get("Alpha") if is_lit else None
        colour = [*traced.colour[:3].clip(0, 1).tolist(), opacity.default_value if opacity else 1]
        texture = self._texture(traced.image_node.image) if traced.image_node and traced.image_node.image else None
        alpha_mode = _alpha_mode(material, traced.image_node, opacity)
        extras, two_sided = {"shader": shader} if shader else {}, not material.use_backface_culling
        is_unlit = bool(socket) and not is_lit
        surface = Surface(
            self._writer.add_material(Material(material.name, extras, texture, colour, alpha_mode, two_sided, is_unlit))
        )
        if not (traced.is_understood and _trace_uvs(traced.image_node, surface)):
            message = "The game cannot show the nodes of the material {name}. Bake it to one image with a UV map."
            self.warnings.append(translated(message, name=material.name))
        return surface

    def _add_texture(self, image: Any) -> int:
        return self._writer.add_texture(image.name, as_jpeg_or_png(image))


def _source(socket: Any) -> Any:
    """Returns the node that feeds a socket, or None."""
    node = socket.links[0].from_node if socket.is_linked else None
    return _source(node.inputs[0]) if node and node.type == "REROUTE" else node


def _colour_socket(socket: Any) -> Any:
    """Returns the socket that gives a shader its colour. In each of Blender's shaders, that is the first input."""
    node = _source(socket)
    if not node or node.type == "BSDF_TRANSPARENT":
        return None
    if node.type in _JOINS_SHADERS:
        return next(filter(None, (_colour_socket(it) for it in node.inputs if it.type == "SHADER")), None)
    return node.inputs[0] if node.outputs[0].type == "SHADER" else socket


def _trace(socket: Any, traced: _Traced) -> None:
    node = _source(socket)
    if not node or node.type == "RGB":
        traced.colour *= (node.outputs[0] if node else socket).default_value
    elif node.type == "TEX_IMAGE" and not traced.image_node:
        traced.image_node = node
    elif node.type not in ("VERTEX_COLOR", "ATTRIBUTE"):
        multiplies = getattr(node, "blend_type", "") == "MULTIPLY"
        traced.is_understood &= multiplies
        for inner in (it for it in node.inputs if it.enabled and it.type == "RGBA"):
            if multiplies or (inner.is_linked and not traced.image_node):
                _trace(inner, traced)


def _trace_uvs(image_node: Any, surface: Surface) -> bool:
    """Returns whether the image is placed by a UV map."""
    node = _source(image_node.inputs[0]) if image_node else None
    if node and node.type == "MAPPING":
        location, rotation, scale = (socket.default_value for socket in node.inputs[1:4])
        matrix = Matrix.LocRotScale(location, Euler(rotation), scale)
        surface.mapping = matrix.inverted_safe() if node.vector_type == "TEXTURE" else matrix
        node = _source(node.inputs[0])
    if node and node.type == "UVMAP":
        surface.uv_layer = node.uv_map
    return not node or node.type == "UVMAP" or (node.type == "TEX_COORD" and node.outputs[2].is_linked)


def _alpha_mode(material: Any, image_node: Any, opacity: Any) -> str:
    if blend := looks.blend_of(material):
        return {"OPAQUE": "OPAQUE", "CUT_OUT": "MASK"}.get(blend, "BLEND")
    if any(node.type == "MATH" and node.operation in _CUTS for node in getattr(material.node_tree, "nodes", ())):
        return "MASK"
    has_opacity = opacity and (opacity.is_linked or opacity.default_value < 1)
    return "BLEND" if has_opacity or (image_node and image_node.outputs[1].is_linked) else "OPAQUE"
