"""A glTF mesh has an asset's primitives, with the materials that one document gives them."""

from functools import cached_property

import numpy as np

from pipeline.export.gltf import colour
from pipeline.export.gltf.buffers import GeometryViews
from pipeline.export.gltf.document import VERTICES, Document, Json, inert
from pipeline.export.gltf.materials import Materials, Scroll
from pipeline.export.gltf.shared_files import SharedFile
from pipeline.export.textures.atlas import MARGIN, Grid
from pipeline.export.textures.variants import bake_of
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Node, Primitive
from pipeline.scene.options import Mirror
from pipeline.scene.textures import SurfaceKey
from pipeline.scene.tree import Mesh

_GODOT_MOST_PRIMITIVES = 256


class Meshes:
    """This class adds the meshes of one asset to a document. Each mesh is added once, however often it is placed."""

    def __init__(self, document: Document, materials: Materials, asset: Asset, shared: SharedFile | None) -> None:
        self._document, self._materials, self._asset, self._shared = document, materials, asset, shared
        self._meshes: dict[object, list[int]] = {}
        self._indices: dict[object, int] = {}

    @cached_property
    def views(self) -> GeometryViews:
        return GeometryViews(self._document, self._asset.geometry, self._shared)

    def drawn(self, name: str, mesh: Mesh) -> list[int]:
        """Returns the indices of the glTF meshes. There is only one, unless Godot could not keep so many primitives."""
        key = (mesh.primitives[0].first_vertex, mesh.look.scroll, mesh.mirror)
        if key not in self._meshes:
            made = [self._primitive(mesh, primitive) for primitive in mesh.primitives]
            starts = range(0, len(made), _GODOT_MOST_PRIMITIVES)
            self._meshes[key] = [self._add(name, made[start : start + _GODOT_MOST_PRIMITIVES]) for start in starts]
        return self._meshes[key]

    def material(self, key: SurfaceKey, scroll: Scroll | None = None, mirror: Mirror | None = None) -> int:
        # The index is cached by key, since comparing whole surfaces is slow when their flip-books are long.
        if (index := self._indices.get((key, scroll, mirror))) is None:
            index = self._indices[key, scroll, mirror] = self._materials.index(
                self._asset.surfaces[key], scroll, mirror
            )
        return index

    @property
    def material_indices(self) -> list[int]:
        return list(dict.fromkeys(self._indices.values()))

    def whole(self, node: Node) -> int:
        """Adds the mesh of a node's collider, which has every face, drawn or not, and no materials."""
        made = map(self.views.accessors, node.primitives)
        return self._add(
            node.name, [{"attributes": {"POSITION": m.attributes["POSITION"]}, "indices": m.indices} for m in made]
        )

    def _add(self, name: str, primitives: list[Json]) -> int:
        name = self._document.names["meshes"].claim(inert(name))
        return self._document.add("meshes", {"name": name, "primitives": primitives})

    def _primitive(self, mesh: Mesh, primitive: Primitive) -> Json:
        surface, geometry = mesh.surface_of(primitive), self._asset.geometry
        index = self.material(mesh.look.surface_key(primitive), mesh.look.scroll, mesh.mirror)
        accessors, texture = self.views.accessors(primitive), surface.texture
        attributes = accessors.attributes
        if bake := bake_of(surface.material):
            baked = colour.baked(geometry.colours[primitive.vertices], bake, bool(surface.first_frame))
            stand_in = self._document.accessor(colour.attribute(baked), VERTICES)
            attributes = attributes | {"COLOR_0": stand_in, "COLOR_1": attributes["COLOR_0"]}
        if texture and texture.atlas:
            # The UVs move into the first cell, so that a reader with no extensions shows the first frame.
            uvs = (geometry.uvs[primitive.vertices] - primitive.tile + MARGIN) * Grid(texture.cell_count).frame_size
            in_cell = self._document.accessor(uvs.astype(np.float32), VERTICES)
            attributes = attributes | {"TEXCOORD_0": in_cell, "TEXCOORD_1": attributes["TEXCOORD_0"]}
        return {"attributes": attributes, "indices": accessors.indices, "material": index}
