"""Ballance's files as levels, stages and models."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, partial
from posixpath import splitext
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pipeline.engine.steps import Work
from pipeline.findings import Finding
from pipeline.games.ballance import levels
from pipeline.games.base import IMAGE_SUFFIXES, AssetFiles, Game, Inspection, ReadOptions, Verdict, missing_image
from pipeline.io.files import Files
from pipeline.io.sources import Read, Source
from pipeline.scene.catalogue import Catalogue, Kind, Level
from pipeline.scene.materials import Material, Sun
from pipeline.scene.textures import Alpha, Picture, Texture

if TYPE_CHECKING:
    from pipeline.scene.asset import Asset

_TEXTURES = "textures"
_FOLDERS = {"stage": "level", "model": "ph"}
_RETAIL_LEVEL = re.compile(r"level_(0[1-9]|1[0-3])")
_SUFFIXES = (".nmo", ".cmo")


class Ballance(Game):
    name = "ballance"
    scale = 0.25
    eye_height = 6
    known_by = "3D Entities/Levelinit.nmo"
    level_files = "3D Entities/Level/NAME.nmo"
    takes_maps = True
    mesh_suffixes = _SUFFIXES

    @staticmethod
    def recognises(files: Files) -> bool:
        return files.find("levelinit.nmo") is not None

    @cached_property
    def catalogue(self) -> Catalogue:
        source = self.files.find("levelinit.nmo")
        assert source
        listed = self.compute(
            "listing", Work(levels.read_levels, source=source, encoding=self.options.encoding), list[Level]
        )
        # A fan map is played in place of level 1, so it gets that level's sky, ball and music.
        first = listed[0] if listed else Level("", "", "")
        taken = {name for level in listed for name in (level.stage, level.id)}
        titles = {name: splitext(stage.main.label.rpartition("/")[2])[0] for name, stage in self.stages.items()}
        fans = [replace(first, id=name, name=title, stage=name) for name, title in titles.items() if name not in taken]
        missing = {
            level.stage: f"It needs 3D Entities/Level/{level.stage}.nmo."
            for level in listed
            if level.stage not in titles
        }
        words = "A map builds under its file's name, and this is a level's id.", "It is left out.", "Rename it."
        misnamed = [
            Finding("warning", "map-name", self.stages[level.id].main.label, None, *words)
            for level in listed
            if level.id in titles and level.id != level.stage
        ]
        return Catalogue(listed + fans, missing=missing, findings=misnamed)

    def find_assets(self, kind: Kind) -> dict[str, AssetFiles]:
        files = sorted(self.files.in_folder(_FOLDERS.get(kind, "")).items())
        sources = {name[:-4]: source for name, source in files if name.endswith(_SUFFIXES)}
        sources |= self.maps if kind == "stage" else {}
        arguments = {"max_sectors": self.settings.max_sectors} if kind == "stage" else {}
        return {name: AssetFiles(kind, name, {"nmo": source}, arguments) for name, source in sources.items()}

    def find_texture(self, asset: AssetFiles, material: Material, embedded: Source | None = None) -> Texture:
        name = material.texture or ""
        alpha: Alpha = "none" if not material.needs_alpha else "black-key" if material.keyed else "own"
        if embedded:
            return Texture([Picture(f"embedded/{asset.kind}s/{asset.name}", name, embedded, alpha)])
        held = self.files.in_folder(_TEXTURES)
        if source := next(filter(None, map(held.get, (name, *(name + suffix for suffix in IMAGE_SUFFIXES)))), None):
            return Texture([Picture(_TEXTURES, name, source, alpha)])
        is_retail = asset.main.root == "raw" and (asset.kind == "model" or _RETAIL_LEVEL.fullmatch(asset.name))
        remedy = "Copy it from the game into Textures." if is_retail else "Embed it in the map."
        where = "Textures, and is not embedded"
        return Texture([None], [missing_image("texture", name, asset.main, where, "It is missing in play.", remedy)])

    def sun(self, level: Level | None) -> Sun:
        return Sun((0.36, 0.8, 0.48))

    def images(self) -> dict[str, Callable[[bool], Texture]]:
        def find(name: str, source: Source, alpha: bool) -> Texture:
            return Texture([Picture(_TEXTURES, name, source, "own" if alpha and name.endswith(".tga") else "none")])

        files = self.files.in_folder(_TEXTURES).items()
        return {
            f"{_TEXTURES}/{name}": partial(find, name, source)
            for name, source in files
            if name.endswith(IMAGE_SUFFIXES)
        }

    @staticmethod
    def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
        from pipeline.games.ballance import assets

        return assets.read_asset(files, read, options)

    @staticmethod
    def check_level(inspection: Inspection) -> Verdict:
        from pipeline.games.ballance import rules
        from pipeline.games.ballance.formats import objects

        source = inspection.files.main
        contents = objects.read(inspection.read(source), source.label, inspection.options.encoding)
        return rules.judge(contents, inspection.files.arguments["max_sectors"])

    @staticmethod
    def sample() -> dict[str, bytes]:
        from pipeline.games.ballance.sample.game import generate

        return generate()
