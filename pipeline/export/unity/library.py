"""Where each kind of asset goes. All that is outside a level's own folder has the same bytes in every package."""

from functools import partial
from importlib.resources import files

from pipeline import layout
from pipeline.export.unity import importers
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.images import ReadFile
from pipeline.export.unity.meshes import Meshes, collider_file
from pipeline.export.unity.text import Reference
from pipeline.scene.asset import Asset
from pipeline.scene.tree import Collider, Scene
from pipeline.scene.welding import welded

_MARKER_TEXT = b"meteor-pipeline made this folder. This file stops it from taking these images for a game's.\n"


class Library:
    def __init__(self, game: str, scale: float, eye_height: float, read: ReadFile) -> None:
        self._scale, self.eye_height, self.read = scale, eye_height, read
        self.assets = Folder("Assets")
        top = self.assets / "MeteorPipeline"
        top.add(layout.MARKER.removesuffix(".txt"), importers.text(".txt"), lambda _: _MARKER_TEXT)
        # Read as text, since git may have changed its line ends.
        source = (files(__package__) / "Surface.shader").read_text("utf-8")
        self.shader = top.add("Surface", importers.SHADER, lambda _: source.encode())
        self.game = top / game
        self._meshes: dict[str, Meshes] = {}
        self.colliders: dict[Collider, Reference] = {}

    def folder_of_level(self, level_id: str) -> Folder:
        return self.game / "Levels" / level_id

    def folder_of(self, asset: Asset) -> Folder:
        return self.game / f"{asset.kind.title()}s" / asset.name

    def add_colliders(self, scenes: list[Scene]) -> None:
        """Unity reports an error for a collider whose faces all lack an area, so such a one gets no mesh."""
        copies = dict.fromkeys(
            copy for scene in scenes for copy in (scene.root, *(it.model for it in scene.root.instances))
        )
        colliders = [it.collider for copy in filter(None, copies) for it in copy.instances if it.collider]
        for collider, (positions, triangles) in zip(colliders, welded(colliders, self._scale).shapes(), strict=False):
            if len(triangles):
                write = partial(collider_file, positions=positions, triangles=triangles)
                folder = self.folder_of(collider.asset) / "Colliders"
                self.colliders[collider] = folder.add(collider.name, importers.MESH, write)

    def meshes_of(self, asset: Asset) -> Meshes:
        if asset.key not in self._meshes:
            self._meshes[asset.key] = Meshes(asset.geometry, self.folder_of(asset))
        return self._meshes[asset.key]
