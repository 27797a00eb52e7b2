"""These materials do what their extras describe. Like the games, they multiply and blend in gamma space."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from . import images
from .graph import Graph, Operand, Value, seconds, z_up
from .source import Gltf, Json

_WRAPS = {10497: "REPEAT", 33071: "EXTEND", 33648: "MIRROR"}
_DARK, _LIGHT = 0.08, 0.55
_CUBE = (
    # Each row has the right, up and forward axes of one face's image: px, nx, py, ny, pz, nz.
    ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
    ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ((-1, 0, 0), (0, 1, 0), (0, 0, -1)),
)


class Materials:
    def __init__(self, gltf: Gltf, exact: bool) -> None:
        """`exact` leaves the results in gamma space, for the Raw view transform."""
        self._json, self._exact = gltf.json, exact
        self._image = cache(lambda index: images.packed(gltf.json["images"][index]["name"], gltf.images[index]))
        self._atlas = cache(lambda name, *frames: images.Atlas(name, list(frames)))
        self._curve = cache(_curve)

    def prepare(self, mesh: Any) -> None:
        """Stores vertex colours in gamma space if `exact` is set. Only then do they fade as in the game."""
        for attribute in mesh.color_attributes if self._exact else ():
            colours = np.empty(4 * len(attribute.data), np.float32)
            attribute.data.foreach_get("color_srgb", colours)
            attribute.data.foreach_set("color", colours)

    def fill(self, material: Any, period: float) -> None:
        """Builds a material's nodes. `period` is the duration of the effect that the material is in, or 0."""
        source = self._json["materials"][material["gltf_index"]]
        extras, graph = source["extras"], Graph(material.node_tree)
        geometry = graph.add("ShaderNodeNewGeometry")
        normal, to_eye, is_back = geometry[1], geometry[4], geometry[6]

        texel, texel_alpha = self._texture(graph, source, normal, to_eye)
        paint, alpha = graph.add("ShaderNodeVertexColor")
        tint, opacity = _colour(graph, extras, period)
        paint = (paint if self._exact else self._gamma(paint)) * tint
        if "emissive" in extras and (sun := self._json["scenes"][0].get("extras", {}).get("sun")):
            facing = graph.math("MAXIMUM", normal @ z_up(sun["direction"]), 0)
            light = facing * tuple(sun["strength"] * part for part in sun["colour"]) + sun["ambient"]
            paint = graph.math("MINIMUM", paint * light + extras["emissive"], 1)
        colour, alpha = paint * texel, alpha * opacity * texel_alpha
        if "strength" in extras:
            colour *= extras["strength"]
        if mirror := extras.get("reflection"):
            faces = [self._image_of(face) for face in mirror["faces"]]
            seen = self._cube(faces, graph.math("REFLECT", to_eye * -1, normal))
            colour += (seen * mirror["tint"] - colour) * mirror["amount"]

        shader = self._blended(colour, alpha, extras["factors"]) if "factors" in extras else self._glowing(colour)
        if "cutoff" in extras:
            shader = _cut_out(shader, graph.math("LESS_THAN", alpha, extras["cutoff"]))
        if not source.get("doubleSided"):
            shader = _cut_out(shader, is_back)  # Cycles does not cull.
        graph.add("ShaderNodeOutputMaterial", shader)
        material.use_backface_culling = not source.get("doubleSided")
        material.surface_render_method = "BLENDED" if "factors" in extras else "DITHERED"
        material.use_transparency_overlap = True
        if hasattr(material, "cycles"):
            material.cycles.emission_sampling = "NONE"

    def fill_sky(self, world: Any, faces: list[bytes]) -> None:
        graph = Graph(world.node_tree)
        direction = graph.add("ShaderNodeTexCoord")[0]
        seen = self._cube([images.packed("Sky", face) for face in faces], direction)
        graph.add("ShaderNodeOutputWorld", graph.add("ShaderNodeBackground", self._output(seen))[0])

    def _texture(self, graph: Graph, source: Json, normal: Value, to_eye: Value) -> tuple[Operand, Operand]:
        extras = source["extras"]
        reference = extras.get("texture", source["pbrMetallicRoughness"].get("baseColorTexture"))
        if not (reference or "flipbook" in extras):
            return 1, 1
        if "sphere_mapped" in extras:
            right = graph.math("NORMALIZE", graph.math("CROSS_PRODUCT", (0, 0, 1), to_eye))
            uv = graph.vector(normal @ right, normal @ graph.math("CROSS_PRODUCT", to_eye, right)) * 0.5 + 0.5
        else:
            uv = graph.add("ShaderNodeUVMap")[0]
        if "scroll" in extras:
            u, v = extras["scroll"]
            uv += graph.vector(*(graph.driven(f"fmod({seconds()} * {float(speed)}, 1)") for speed in (u, -v)))
        if book := extras.get("flipbook"):
            atlas = self._atlas(extras["name"], *map(self._image_of, book["frames"]))
            frame = f"fmod(floor({seconds()} * {float(book['fps'])} + 0.001), {len(atlas.corners)})"
            corner = (graph.driven(frame, list(enumerate(axis))) for axis in zip(*atlas.corners, strict=True))
            uv = graph.math("FRACTION", uv) * (*atlas.frame_size, 0) + graph.vector(*corner)
            # Cubic filtering uses no mipmaps, which would draw a line wherever the fraction jumps.
            colour, alpha = graph.add("ShaderNodeTexImage", uv, image=atlas.image, interpolation="Cubic")
        else:
            wrap = _WRAPS[self._json["samplers"][self._json["textures"][reference["index"]]["sampler"]]["wrapS"]]
            colour, alpha = graph.add("ShaderNodeTexImage", uv, image=self._image_of(reference), extension=wrap)
        graph.tree.nodes.active = colour.socket.node  # The solid view shows the active node.
        return self._gamma(colour), alpha

    def _image_of(self, reference: Json | None) -> Any:
        return reference and self._image(self._json["textures"][reference["index"]]["source"])

    def _cube(self, faces: list[Any], direction: Value) -> Value:
        graph = direction.graph
        x, y, z = graph.math("ABSOLUTE", direction).parts()
        longest, seen = graph.math("MAXIMUM", x, graph.math("MAXIMUM", y, z)), graph.vector()
        for face, axes in zip(faces, _CUBE, strict=True):
            across, up, depth = (direction @ z_up(axis) for axis in axes)
            uv = graph.vector(across, up) / longest * 0.5 + 0.5
            colour = graph.add("ShaderNodeTexImage", uv, image=face, extension="EXTEND")[0]
            seen += (colour - seen) * graph.math("GREATER_THAN", depth, longest * 0.9999)
        return self._gamma(seen)

    def _blended(self, colour: Value, alpha: Value, factors: Json) -> Value:
        """Returns a shader that imitates the game's blend.

        A shader can only add light, and keep a share of what is behind it. The light and the share are chosen so that
        the blend is right over a dark grey and a light grey. In gamma space the blend is exact.
        """

        def over(behind: float) -> Value:
            def factor(name: str) -> Any:
                known = {"zero": 0, "one": 1, "src-color": colour, "src-alpha": alpha, "dst-color": behind}
                value: Any = known.get(name.removeprefix("one-minus-"), 1)
                return 1 - value if name.startswith("one-minus-") else value

            return self._output(colour * factor(factors["source"]) + factor(factors["destination"]) * behind)

        graph, over_dark = colour.graph, over(_DARK)
        dark, light = (grey if self._exact else ((grey + 0.055) / 1.055) ** 2.4 for grey in (_DARK, _LIGHT))
        kept = (over(_LIGHT) - over_dark) / (light - dark)
        added = over_dark - kept * dark
        shaders = graph.add("ShaderNodeEmission", added)[0], graph.add("ShaderNodeBsdfTransparent", kept)[0]
        return graph.add("ShaderNodeAddShader", *shaders)[0]

    def _glowing(self, colour: Value) -> Value:
        return colour.graph.add("ShaderNodeEmission", self._output(colour))[0]

    def _gamma(self, colour: Value) -> Value:
        return colour.graph.add("ShaderNodeGroup", colour, node_tree=self._curve("To gamma", _to_gamma))[0]

    def _output(self, colour: Value) -> Value:
        if self._exact:
            return colour
        return colour.graph.add("ShaderNodeGroup", colour, node_tree=self._curve("To linear", _to_linear))[0]


def _colour(graph: Graph, extras: Json, period: float) -> tuple[Operand, Operand]:
    if keys := extras.get("colour_keys"):
        time = f"fmod({seconds()}, {float(period)})" if period else seconds()
        *colour, opacity = (graph.driven(time, [(key[0], key[part]) for key in keys]) for part in range(1, 5))
        return graph.vector(*colour), opacity
    *colour, opacity = extras.get("colour", (1, 1, 1, 1))
    return colour, opacity


def _cut_out(shader: Value, where: Value) -> Value:
    graph = shader.graph
    return graph.add("ShaderNodeMixShader", where, shader, graph.add("ShaderNodeBsdfTransparent")[0])[0]


def _curve(name: str, function: Callable[[Value], Value]) -> Any:
    """Returns a node group that applies a function to each channel of a colour."""
    graph = Graph.group(name, "ShaderNodeTree", "NodeSocketVector")
    graph.add("NodeGroupOutput", graph.vector(*map(function, graph.add("NodeGroupInput")[0].parts())))
    return graph.tree


def _to_gamma(linear: Value) -> Value:
    return _joined(linear, 0.0031308, linear * 12.92, linear.graph.math("POWER", linear, 1 / 2.4) * 1.055 - 0.055)


def _to_linear(gamma: Value) -> Value:
    return _joined(gamma, 0.04045, gamma / 12.92, gamma.graph.math("POWER", (gamma + 0.055) / 1.055, 2.4))


def _joined(value: Value, limit: float, below: Value, above: Value) -> Value:
    return below + (above - below) * value.graph.math("GREATER_THAN", value, limit)
