"""This module finds Ballance's levels, stages, models and effects among its files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from posixpath import splitext
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pipeline.engine.steps import Work
from pipeline.findings import Finding
from pipeline.games.ballance import facts, levels, tables
from pipeline.games.base import IMAGE_SUFFIXES, AssetFiles, Game, Inspection, ReadOptions, Verdict, missing_image
from pipeline.io.files import Files
from pipeline.io.sources import Read, Source
from pipeline.phrases import Phrase, listed, phrase, sentences, verbatim
from pipeline.scene.catalogue import Catalogue, Kind, Level
from pipeline.scene.materials import Material, Sun
from pipeline.scene.textures import Alpha, Picture, Texture

if TYPE_CHECKING:
    from pipeline.scene.asset import Asset

_TEXTURES = "textures"
_RETAIL_LEVEL = re.compile(r"level_(0[1-9]|1[0-3])")
_SUFFIXES = (".nmo", ".cmo")
_Found = Iterator[tuple[str, Source, dict[str, object]]]
"""Each item has an asset's name, its file, and what the game's tables say about the asset."""


class Ballance(Game):
    name = "ballance"
    scale = 0.25
    eye_height = 6
    known_by = verbatim("3D Entities/Levelinit.nmo")
    level_files = verbatim("3D Entities/Level/NAME.nmo")
    takes_maps = True
    mesh_suffixes = _SUFFIXES

    @staticmethod
    def recognises(files: Files) -> bool:
        return files.find("levelinit.nmo") is not None

    @cached_property
    def _table_files(self) -> dict[str, Source]:
        return {name: source for name in tables.FILES if (source := self.files.find(name.lower()))}

    @cached_property
    def _tables(self) -> tables.Tables:
        work = Work(tables.read_tables, sources=self._table_files, encoding=self.options.encoding)
        return self.compute("listing", work, tables.Tables)

    def _row_of(self, stage: str | None) -> tables.LevelRow | None:
        rows = self._tables.levels
        return next((row for row in rows if row.stage == stage), rows[0] if rows and stage else None)

    @cached_property
    def catalogue(self) -> Catalogue:
        retail = [levels.level_of(row, self._tables, self.find_sound) for row in self._tables.levels]
        # A fan map is played in place of level 1, so it gets that level's sky, ball and music.
        first = retail[0] if retail else Level("", "", "")
        taken = {name for level in retail for name in (level.stage, level.id)}
        titles = {name: splitext(stage.main.label.rpartition("/")[2])[0] for name, stage in self.stages.items()}
        fans = [replace(first, id=name, name=title, stage=name) for name, title in titles.items() if name not in taken]
        missing = {
            level.stage: phrase("It needs 3D Entities/Level/{stage}.nmo.", stage=level.stage)
            for level in retail
            if level.stage not in titles
        }
        words = (
            phrase("A map builds under its file's name, and this is a level's id."),
            phrase("It is left out."),
            phrase("Rename it."),
        )
        misnamed = [
            Finding("warning", "map-name", self.stages[level.id].main.label, None, *words)
            for level in retail
            if level.id in titles and level.id != level.stage
        ]
        return Catalogue(retail + fans, missing, misnamed, self._notes())

    def _notes(self) -> list[Phrase]:
        if not (absent := [name for name in tables.FILES if name not in self._table_files]):
            return []
        lacking = phrase(
            "Levels are built without the balls, their sounds or the changes to physics that those files hold."
        )
        return [sentences(phrase("The game's folder 3D Entities lacks {files}.", files=listed(absent)), lacking)]

    def find_assets(self, kind: Kind) -> dict[str, AssetFiles]:
        finders = {"stage": self._stages, "model": self._models, "effect": self._effects}
        return {
            name: AssetFiles(kind, name, {"nmo": source}, {"world": self._tables.world, **arguments})
            for name, source, arguments in (finders[kind]() if kind in finders else ())
        }

    def _in(self, folder: str) -> dict[str, Source]:
        files = sorted(self.files.in_folder(folder).items())
        return {name[:-4]: source for name, source in files if name.endswith(_SUFFIXES)}

    def _stages(self) -> _Found:
        shared = {"max_sectors": self.settings.max_sectors, "floors": self._tables.floors}
        for name, source in (self._in("level") | self.maps).items():
            yield name, source, shared | {"sky_scroll": row.sky_scroll if (row := self._row_of(name)) else (0, 0)}

    def _models(self) -> _Found:
        for name, source in self._in("ph").items():
            effects = [effect for effect in self.assets("effect") if facts.EFFECTS[effect][0] == name]
            yield name, source, {"loose": self._tables.loose.get(name), "effects": effects}
        for name, ball in self._tables.balls.items():
            roll, hit = (
                {surface: file for surface, file in own.items() if self.find_sound(file)}
                for own in (ball.roll_sounds, ball.hit_sounds)
            )
            yield name, self._table_files[tables.BALLS], {"ball": replace(ball, roll_sounds=roll, hit_sounds=hit)}

    def _effects(self) -> _Found:
        models = self._in("ph")
        for name, (model, _) in facts.EFFECTS.items():
            if model in models and (name != facts.FAN_HUM or self.find_sound(facts.FAN_SOUND)):
                yield name, models[model], {}

    def find_sound(self, name: str) -> Source | None:
        return self.files.in_folder("sounds").get(name)

    def music_file(self, level: Level) -> str | None:
        return next(iter(level.audio.get("theme", ())), None)

    def find_texture(self, asset: AssetFiles, material: Material, embedded: Source | None = None) -> Texture:
        name = material.texture or ""
        alpha: Alpha = "none" if not material.needs_alpha else "black-key" if material.keyed else "own"
        if embedded:
            return Texture([Picture(f"embedded/{asset.kind}s/{asset.name}", name, embedded, alpha)])
        held = self.files.in_folder(_TEXTURES)
        if source := next(filter(None, map(held.get, (name, *(name + suffix for suffix in IMAGE_SUFFIXES)))), None):
            return Texture([Picture(_TEXTURES, name, source, alpha)])
        is_retail = asset.main.root == "raw" and (asset.kind != "stage" or _RETAIL_LEVEL.fullmatch(asset.name))
        remedy = phrase("Copy it from the game into Textures.") if is_retail else phrase("Embed it in the map.")
        where = phrase("Textures, and is not embedded")
        return Texture(
            [None], [missing_image("texture", name, asset.main, where, phrase("It is missing in play."), remedy)]
        )

    def sun(self, level: Level | None) -> Sun:
        (x, y, z), row = self._tables.world.light, self._row_of(level.stage if level else None)
        return Sun((-x, -y, z), row.light if row else (1, 1, 1))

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
