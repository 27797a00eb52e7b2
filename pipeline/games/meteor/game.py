"""Meteor's files as levels, stages and models."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pipeline.engine.steps import Work
from pipeline.findings import BuildError, Finding
from pipeline.games.base import IMAGE_SUFFIXES, AssetFiles, Game, Inspection, ReadOptions, Verdict
from pipeline.games.meteor import levels, modes, textures
from pipeline.io.files import Files, folder_of
from pipeline.io.sources import Read, Source
from pipeline.scene.catalogue import Catalogue, Kind
from pipeline.scene.materials import Material
from pipeline.scene.textures import Texture

if TYPE_CHECKING:
    from pipeline.scene.asset import Asset

_MESH_SUFFIXES = (".gmb", ".gmc")
_MODEL_FOLDER, _WAYPOINT_FOLDER = "cmodel", "level"
_STOCK_STAGE = re.compile(r"sn\d+")


class Meteor(Game):
    name = "meteor"
    scale = 0.05
    eye_height = 33
    modes = modes.MODES
    known_by = "Meteor.res, FubenBase.txt or a .gmb"
    level_files = "a stage's NAME.des with its NAME.gmb or NAME.gmc"

    @staticmethod
    def recognises(files: Files) -> bool:
        return bool(files.find("meteor.res") or files.find("fubenbase.txt") or files.names(*_MESH_SUFFIXES))

    @cached_property
    def _listing(self) -> levels.Listing:
        work = Work(
            levels.read_listing,
            resources=self.files.find("meteor.res"),
            level_table=self.files.find("fubenbase.txt"),
            encoding=self.options.encoding,
        )
        return self.compute("catalogue", work, levels.Listing)

    @cached_property
    def catalogue(self) -> Catalogue:
        listed = self._listing.catalogue
        taken = {name for level in listed.levels for name in (level.stage, level.id)}
        others = [
            levels.unlisted(name, self._listing.recorded.get(name)) for name in self._stage_meshes if name not in taken
        ]
        missing = {
            level.stage: f"{level.stage}.des and {level.stage}.gmb (or .gmc)"
            for level in listed.levels
            if level.stage not in self.stages
        }
        words = "The stage is left out.", "Put its DES beside it, under the same name."
        without_des = [
            Finding("warning", "missing-des", stage.main.label, None, f"There is no {name}.des.", *words)
            for name, stage in self._stage_meshes.items()
            if name not in self.stages
        ]
        return Catalogue(listed.levels + others, listed.titles, missing, without_des)

    def find_assets(self, kind: Kind) -> dict[str, AssetFiles]:
        if kind == "stage":
            return {name: stage for name, stage in self._stage_meshes.items() if "des" in stage.parts}
        return {name: self._asset("model", name) for name in self._mesh_names if name not in self._stage_meshes}

    @cached_property
    def _stage_meshes(self) -> dict[str, AssetFiles]:
        return {name: self._asset("stage", name) for name in self._mesh_names if self._is_stage(name)}

    @cached_property
    def _mesh_names(self) -> list[str]:
        return list(dict.fromkeys(name[:-4] for name in self.files.names(*_MESH_SUFFIXES)))

    @cached_property
    def _listed_stages(self) -> set[str]:
        with suppress(BuildError):  # A damaged catalogue fails the levels, not the models.
            return {level.stage for level in self._listing.catalogue.levels} | set(self._listing.recorded)
        return set()

    def _is_stage(self, name: str) -> bool:
        """A Unity project keeps files in any folders, so there is no one sign."""
        if name in self._listed_stages or _STOCK_STAGE.fullmatch(name):
            return True
        if any(name + suffix in self.files.in_folder(_MODEL_FOLDER) for suffix in _MESH_SUFFIXES):
            return False
        if self.files.find(f"{name}.pak") or self.files.find(f"{name}.wp"):
            return True
        with suppress(BuildError):
            if des := self.files.find(f"{name}.des"):
                work = Work(levels.has_spawns, source=des, encoding=self.options.encoding)
                return folder_of(des) == name or self.compute(f"spawns:{des.label}", work, bool)
        return False

    def _asset(self, kind: Kind, name: str) -> AssetFiles:
        home = self.files.in_folder(name if kind == "stage" else _MODEL_FOLDER)
        names = [name + suffix for suffix in _MESH_SUFFIXES]
        found = [(file, home.get(file)) for file in names] + [(file, self.files.find(file)) for file in names]
        mesh_format, mesh = next((file[-3:], source) for file, source in found if source)
        parts = {mesh_format: mesh}
        for part in ("des",) if kind == "stage" else ("des", "fmc", "pos"):
            if source := self.files.find(f"{name}.{part}", mesh):
                parts[part] = source
        waypoints = self.files.in_folder(_WAYPOINT_FOLDER).get(f"{name}.wp") or self.files.find(f"{name}.wp", mesh)
        if kind == "stage" and waypoints:
            parts["wp"] = waypoints
        return AssetFiles(kind, name, parts)

    def _search(self, pak: str, asker: Source) -> textures.Search:
        return textures.Search(self.files, (textures.PATCH, pak), asker, self._frames_of, self.digest_of)

    def find_texture(self, asset: AssetFiles, material: Material, embedded: Source | None = None) -> Texture:
        return self._search(textures.pak_of(asset), asset.main).texture(material.texture or "", material.needs_alpha)

    def _frames_of(self, source: Source) -> list[str]:
        work = Work(textures.read_frames, source=source, encoding=self.options.encoding)
        return self.compute(f"frames:{source.label}", work, list[str])

    def images(self) -> dict[str, Callable[[bool], Texture]]:
        def find(pak: str, name: str, asker: Source, alpha: bool) -> Texture:
            return self._search(pak, asker).texture(name, alpha)

        suffixes = (*IMAGE_SUFFIXES, ".ifl")
        places: list[tuple[str, str, Source]] = []
        for pak in (textures.PATCH, textures.MODEL_PAK, *self.stages):
            held = self.files.in_folder(pak)
            try:
                held = self.files.in_pak(pak) | held
            except BuildError:  # Whoever asks for anything in it meets the error again.
                places += [(pak, "*", source) for source in self.files.every(f"{pak}.pak")[:1]]
            places += [(pak, name, source) for name, source in held.items() if name.endswith(suffixes)]
        seen = {source.key for _, _, source in places}
        loose = ((name, self.files.every(name)[0]) for name in self.files.names(*suffixes))
        places += [(textures.LOOSE, name, source) for name, source in loose if source.key not in seen]
        return {f"{pak}/{name}": partial(find, pak, name, source) for pak, name, source in places}

    @staticmethod
    def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
        from pipeline.games.meteor import assets

        return assets.read_asset(files, read, options)

    def check_level(self, inspection: Inspection) -> Verdict:
        from pipeline.games.meteor import checks

        waypoints = self.stages[inspection.level.stage].parts.get("wp")
        return Verdict(checks.check_level(inspection, waypoints, self.options))

    def check_asset(self, files: AssetFiles, asset: Asset, read: Read) -> list[Finding]:
        from pipeline.games.meteor import checks

        return list(checks.hidden_textures(asset, self._search(textures.pak_of(files), files.main), read))

    @staticmethod
    def sample() -> dict[str, bytes]:
        from pipeline.games.meteor.sample import generate

        return generate()
