"""The library says where each kind of asset goes. Assets outside a level's folder are the same in every package."""

from functools import partial

from pipeline import layout
from pipeline.export.unity import importers
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.images import ReadFile
from pipeline.export.unity.meshes import collider_file
from pipeline.export.unity.shaders import Features, add_shader
from pipeline.export.unity.text import Reference
from pipeline.scene.asset import Asset
from pipeline.scene.tree import Collider, Scene
from pipeline.scene.welding import welded

_MARKER_TEXT = b"meteor-pipeline made this folder. This file stops it from taking these images for a game's.\n"


class Library:
    def __init__(self, game: str, scale: float, read: ReadFile) -> None:
        self._scale, self.read = scale, read
        self.assets = Folder("Assets")
        self.top = top = self.assets / "MeteorPipeline"
        top.add(layout.MARKER.removesuffix(".txt"), importers.text(".txt"), lambda _: _MARKER_TEXT)
        add_shader(top, Features())  # Users' own materials may need every feature.
        self.game = top / game
        self.colliders: dict[Collider, Reference] = {}

    def folder_of_level(self, level_id: str) -> Folder:
        return self.game / "Levels" / level_id

    def folder_of(self, asset: Asset) -> Folder:
        return self.game / f"{asset.kind.title()}s" / asset.name

    def add_colliders(self, scene: Scene) -> None:
        """Adds the colliders' meshes.

        A collider whose faces all lack an area gets none, since Unity reports an error.
        """
        copies = dict.fromkeys([scene.root, *(instance.model for instance in scene.root.instances)])
        colliders = [it.collider for copy in filter(None, copies) for it in copy.instances if it.collider]
        shapes = welded(colliders, self._scale).shapes() if colliders else []
        for collider, (positions, triangles) in zip(colliders, shapes, strict=True):
            if len(triangles):
                write = partial(collider_file, positions=positions, triangles=triangles)
                folder = self.folder_of(collider.asset) / "Colliders"
                self.colliders[collider] = folder.add(collider.name, importers.MESH, write)
