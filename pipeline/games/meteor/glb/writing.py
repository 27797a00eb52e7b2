"""This module writes a stage as a GLB to edit.

The GLB's images are only for show. The game finds each image by its name, unless the user has painted it.
"""

from functools import cache

import msgspec
import numpy as np

from pipeline.games.meteor import textures
from pipeline.games.meteor.contents import Contents
from pipeline.games.meteor.formats import wp
from pipeline.games.meteor.glb import extras
from pipeline.games.meteor.glb.extras import METRES_PER_UNIT, MaterialExtras, NodeExtras, SceneExtras, ShaderExtras
from pipeline.games.meteor.glb.materials import digest_of
from pipeline.games.meteor.waypoints import in_scene
from pipeline.io.glb import srgb
from pipeline.io.glb.writing import GlbWriter, Material, Mesh
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import UNDRAWN, Node, Pose

_ALPHA_MODES = {"opaque": "OPAQUE", "mask": "MASK"}
_WHITE, _UNDRAWN_COLOUR = (1, 1, 1, 1), (1, 0, 1, 0.15)


def write(contents: Contents, asset: Asset, shown: dict[int, bytes]) -> bytes:
    """`asset` is made from the contents with `METRES_PER_UNIT`. `shown` has a JPEG or a PNG for each drawn texture."""
    writer = GlbWriter()
    materials = _add_materials(writer, asset, contents, shown)
    scrolls = {number: entry.scroll for number, entry in enumerate(contents.described.entries)}
    for node in asset.nodes:
        is_empty_mesh = node.role == "static" and not node.primitives
        own = NodeExtras(node.entry, node.name, {**node.origin.properties}, scrolls.get(node.entry), is_empty_mesh)
        _add_node(writer, node.label, node.pose, own, _mesh(asset, node, materials))
    for number, point in enumerate(contents.waypoints):
        pose = Pose(in_scene(point.position, METRES_PER_UNIT))
        _add_node(writer, f"Waypoint{number:03}", pose, NodeExtras(waypoint=_waypoint(number, point)), None)
    return writer.finish(asset.name, msgspec.to_builtins(SceneExtras(contents.title)))


def _add_node(writer: GlbWriter, name: str, pose: Pose, own: NodeExtras, mesh: Mesh | None) -> None:
    writer.add_node(name, (pose.position, pose.rotation, pose.scale), msgspec.to_builtins(own), mesh)


def _waypoint(number: int, point: wp.Point) -> extras.Waypoint:
    links = [extras.Link(link.target, link.kind) for link in point.links if link.target >= 0]
    return extras.Waypoint(number, point.size, links)


def _mesh(asset: Asset, node: Node, materials: dict[int, int]) -> Mesh:
    geometry, (used, faces) = asset.geometry, asset.geometry.gather(node.primitives)
    colours = geometry.colours[used] / 255
    colours[:, :3] = srgb.linear(colours[:, :3])
    of_faces = np.repeat(
        [materials[it.material] for it in node.primitives], [it.triangle_count for it in node.primitives]
    )
    return Mesh(geometry.positions[used], geometry.normals[used], geometry.uvs[used], colours, faces, of_faces)


def _add_materials(writer: GlbWriter, asset: Asset, contents: Contents, shown: dict[int, bytes]) -> dict[int, int]:
    """Returns the GLB's material for each shader that a face has."""
    add_texture, materials = cache(writer.add_texture), {}
    for number in sorted({primitive.material for node in asset.nodes for primitive in node.primitives}):
        if number == UNDRAWN:
            material = Material("Undrawn", _extras(ShaderExtras(undrawn=True)), None, _UNDRAWN_COLOUR, "BLEND", True)
        else:
            shader, own = contents.meshes.shaders[number], asset.materials[number]
            fields = ShaderExtras(number, mode=shader.mode, blend=shader.blend, opaque=shader.opaque)
            image = shown.get(number) or contents.images.get(own.texture or "")
            if own.texture and own.texture not in contents.images:
                fields.stage, fields.texture = textures.home_of(contents.meshes.textures[shader.texture], asset.name)
                fields.digest = digest_of(image or b"")
            texture = add_texture(own.name, image) if image else None
            alpha_mode = _ALPHA_MODES.get(own.blend, "BLEND")
            material = Material(own.name, _extras(fields), texture, _WHITE, alpha_mode, own.two_sided, is_unlit=True)
        materials[number] = writer.add_material(material)
    return materials


def _extras(shader: ShaderExtras) -> dict[str, object]:
    result: dict[str, object] = msgspec.to_builtins(MaterialExtras(shader))
    return result
