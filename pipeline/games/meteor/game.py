"""This module finds Meteor's levels, stages, models, effects and fighters among its files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pipeline.engine.steps import Work
from pipeline.findings import BuildError, Finding
from pipeline.games.base import IMAGE_SUFFIXES, AssetFiles, Game, Inspection, ReadOptions, StartRules, Verdict
from pipeline.games.meteor import levels, modes, roster, textures
from pipeline.games.meteor.fighters.files import TITLES, chosen, details_of, find_fighters, in_team_colours
from pipeline.games.meteor.glb import files as glb_files
from pipeline.games.meteor.install.script import is_as_written
from pipeline.games.meteor.patterns import WEAPON
from pipeline.games.meteor.start.includes import Includes, read_includes, script_files
from pipeline.io.files import Files, folder_of, in_resources, key_of
from pipeline.io.sources import Read, Source
from pipeline.names import base_name
from pipeline.phrases import Phrase, phrase, sentences
from pipeline.scene.catalogue import Catalogue, Kind, Level
from pipeline.scene.materials import Material
from pipeline.scene.roster import Fighter, Roster
from pipeline.scene.start import Starts
from pipeline.scene.textures import Texture

if TYPE_CHECKING:
    from pipeline.scene.animation import Animation
    from pipeline.scene.asset import Asset

_MESH_SUFFIXES = (".gmb", ".gmc")
_MODEL_FOLDER, _WAYPOINT_FOLDER, _EFFECT_FOLDER = "cmodel", "level", "sfx"
_STOCK_STAGE = re.compile(r"sn\d+")


_RIGHT_HAND = re.compile(r".*\dr")


def _stock_stages_with_des(files: Files) -> list[str]:
    return [name[:-4] for name in files.names(".des") if _STOCK_STAGE.fullmatch(name[:-4])]


def _read_starts(*arguments: Any, **keywords: Any) -> Starts:
    from pipeline.games.meteor.start.state import read_starts

    return read_starts(*arguments, **keywords)


class Meteor(Game):
    name = "meteor"
    scale = 0.05
    eye_height = 33
    modes = modes.MODES
    mesh_suffixes = _MESH_SUFFIXES
    known_by = phrase("Meteor.res, FubenBase.txt, a .gmb or an snNN.des")
    level_files = phrase("a stage's NAME.des with its NAME.gmb or NAME.gmc, or NAME/NAME.glb")

    @staticmethod
    def recognises(files: Files) -> bool:
        tables = files.find("meteor.res") or files.find("fubenbase.txt")
        return bool(tables or files.names(*_MESH_SUFFIXES, ".skc", ".ef") or _stock_stages_with_des(files))

    @staticmethod
    def accepts(files: Files) -> bool:
        return bool(glb_files.find_stages(files))

    @cached_property
    def _table(self) -> Source | None:
        """Level.json is read only on request: its ids differ from those that users' settings already hold."""
        if not (path := self.settings.table):
            return self.files.find("fubenbase.txt")
        if os.path.isfile(path):
            return Source("table", os.path.basename(path), stored_at=os.path.abspath(path))
        typed = path.replace("\\", "/").lower().removesuffix(".bytes")
        if source := self.files.at(typed) or self.files.find(typed):
            return source
        raise BuildError(
            phrase("There is no such file, here or in the game's folder. Point table= at the level table."), path
        )

    def describe_ids(self) -> Phrase:
        source = self._table or self.files.find("meteor.res")
        words = (
            phrase("The ids come from {source}.", source=source.label)
            if source
            else phrase("There is no level table, so the ids are the stages' names.")
        )
        if not self.settings.table and (later := self.files.find("level.json")):
            return sentences(
                words, phrase("{file} may be the Unity remake's table. For its ids, add table={file}", file=later.label)
            )
        return words

    @cached_property
    def listing(self) -> levels.Listing:
        work = Work(
            levels.read_listing,
            resources=self.files.find("meteor.res"),
            level_table=self._table,
            encoding=self.options.encoding,
        )
        return self.compute("listing", work, levels.Listing)

    @cached_property
    def catalogue(self) -> Catalogue:
        listed = self.listing.catalogue
        taken = {name for level in listed.levels for name in (level.stage, level.id)}
        unlisted = dict.fromkeys([*self._stage_meshes, *_stock_stages_with_des(self.files)])
        others = [levels.unlisted(name, self.listing.recorded.get(name)) for name in unlisted if name not in taken]
        stages = dict.fromkeys(level.stage for level in listed.levels + others)
        missing = {stage: self._what_is_missing(stage) for stage in stages if stage not in self.stages}
        words = phrase("The stage is left out."), phrase("Put its DES beside it, under the same name.")
        without_des = [
            Finding(
                "warning", "missing-des", stage.main.label, None, phrase("There is no {name}.des.", name=name), *words
            )
            for name, stage in self._stage_meshes.items()
            if name not in self.stages
        ]
        return Catalogue(listed.levels + others, missing, without_des)

    @cached_property
    def _records(self) -> Roster:
        work = Work(roster.read_roster, resources=self.files.find("meteor.res"), encoding=self.options.encoding)
        return self.compute("roster", work, Roster)

    @property
    def roster(self) -> Roster:
        fighters = [Fighter(name, TITLES.get(name), details_of(self.files, name)) for name in self.assets("fighter")]
        return replace(self._records, fighters=fighters)

    @property
    def _titles_of_moves(self) -> dict[int, str]:
        with suppress(BuildError):  # A damaged Meteor.res fails the levels, not the fighters.
            return {move.id: move.title for move in self._records.moves if move.title}
        return {}

    def titles(self, kind: Kind) -> dict[str, str]:
        known = TITLES if kind == "fighter" else {}
        with suppress(BuildError):
            known = self.listing.titles if kind == "model" else known
        return {name: known.get(name, "") for name in self.assets(kind)}

    def _what_is_missing(self, stage: str) -> Phrase:
        if des := self.files.find(f"{stage}.des"):
            return phrase(
                "{des} is there, but its meshes, {stage}.gmb, are not. "
                "An install of the game has {stage}/{stage}.gmb: copy it here, or name the folder that "
                "holds it with mod=.",
                des=des.label,
                stage=stage,
            )
        if stage in self._stage_meshes:
            return phrase("It needs {stage}.des.", stage=stage)
        return phrase("It needs {stage}.des and {stage}.gmb (or .gmc).", stage=stage)

    def find_assets(self, kind: Kind) -> dict[str, AssetFiles]:
        if kind == "stage":
            return {name: stage for name, stage in self._stage_meshes.items() if stage.parts.keys() & {"des", "glb"}}
        if kind == "fighter":
            return find_fighters(self.files, self._titles_of_moves)
        if kind == "effect":
            found = {name[:-3]: self.files.find(name, folder=_EFFECT_FOLDER) for name in self.files.names(".ef")}
            return {name: AssetFiles(kind, name, {"ef": source}) for name, source in found.items() if source}
        stages = set(self._usual_stages)
        return {name: self._asset("model", name) for name in self._mesh_names if name not in stages}

    @cached_property
    def _stage_meshes(self) -> dict[str, AssetFiles]:
        """A GLB wins over a stage's other files."""
        glbs = glb_files.find_stages(self.files)
        usual = {name: self._asset("stage", name) for name in self._usual_stages}
        return usual | {
            name: AssetFiles("stage", name, {"glb": it}, {"aliases": self._aliases}) for name, it in glbs.items()
        }

    @cached_property
    def _usual_stages(self) -> list[str]:
        return list(filter(self._is_stage, self._mesh_names))

    @cached_property
    def _mesh_names(self) -> list[str]:
        return list(dict.fromkeys(name[:-4] for name in self.files.names(*_MESH_SUFFIXES)))

    @cached_property
    def _listed_stages(self) -> set[str]:
        with suppress(BuildError):  # A damaged catalogue fails the levels, not the models.
            return {level.stage for level in self.listing.catalogue.levels} | set(self.listing.recorded)
        return set()

    def _is_stage(self, name: str) -> bool:
        """Returns whether meshes are a stage. Several signs are tried, since a Unity project may use any folders."""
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
        home = name if kind == "stage" else _MODEL_FOLDER
        meshes = [source for suffix in _MESH_SUFFIXES if (source := self.files.find(name + suffix, folder=home))]
        mesh = max(meshes, key=lambda source: (in_resources(key_of(source)), f"/{home}/" in f"/{key_of(source)}"))
        mesh_format = key_of(mesh)[-3:]
        parts = {mesh_format: mesh}
        for part in ("des",) if kind == "stage" else ("des", "fmc", "pos"):
            if source := self.files.find(f"{name}.{part}", mesh):
                parts[part] = source
        if kind == "model":
            return AssetFiles(kind, name, parts, {"is_weapon": self._is_weapon(name)})
        if waypoints := self.files.find(f"{name}.wp", mesh, _WAYPOINT_FOLDER):
            parts["wp"] = waypoints
        return AssetFiles(kind, name, parts, {"aliases": self._aliases})

    def _is_weapon(self, model: str) -> bool:
        with suppress(BuildError):
            return bool(WEAPON.fullmatch(model)) or model in self.listing.weapons
        return False

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """A stage may place a pair of weapons as W8_0, though the files are W8_0r and W8_0l."""
        with suppress(BuildError):
            meshes = set(self._mesh_names)
            pairs = meshes if self.listing.pickups is None else meshes.intersection(self.listing.pickups)
            return {
                name[:-1]: name for name in sorted(pairs) if _RIGHT_HAND.fullmatch(name) and name[:-1] not in meshes
            }
        return {}

    def differing_copies(self, asset: AssetFiles) -> list[Finding]:
        glb = asset.parts.get("glb")
        hidden = glb_files.hidden_edits(self.files, asset.name, glb, self.newer_than) if glb else ()
        return [*super().differing_copies(asset), *hidden]

    def script_of(self, stage: AssetFiles) -> Source | None:
        """Returns a stage's script. A script that `doit game` wrote is ignored, since it knows only the old props."""
        script = self.files.find(f"{stage.name}.pst", stage.parts.get("des", stage.main))
        is_ours = script and self.compute(f"written:{script.label}", Work(is_as_written, source=script), bool)
        return None if is_ours else script

    def with_includes(self, script: Source) -> dict[str, Source] | Finding:
        def includes_of(source: Source) -> Includes:
            work = Work(read_includes, source=source, encoding=self.options.encoding)
            return self.compute(f"includes:{source.label}", work, Includes)

        return script_files(self.files, script, includes_of)

    def start_rules(self, stage: AssetFiles) -> StartRules:
        found = self.with_includes(script) if (script := self.script_of(stage)) else {}
        scripts, findings = ({}, [found]) if isinstance(found, Finding) else (found, [])
        arguments = {"scripts": scripts, "pickups": self.listing.pickups, "options": self.options}
        return StartRules(_read_starts, arguments, findings)

    def _search(self, pak: str, asker: Source) -> textures.Search:
        return textures.Search(self.files, (textures.PATCH, pak), asker, self._frames_of, self.digest_of)

    def find_texture(self, asset: AssetFiles, material: Material, embedded: Source | None = None) -> Texture:
        pak, name = textures.home_of(material.texture or "", textures.pak_of(asset))
        if embedded:
            return textures.in_glb(asset.name, name, embedded, material.needs_alpha)
        search = self._search(pak, asset.main)
        if "team" in asset.arguments and (own := in_team_colours(name, asset.arguments["team"])) != name:
            coloured = search.texture(own, material.needs_alpha)
            if coloured.frames[0]:
                return coloured
            usual = search.texture(name, material.needs_alpha)
            usual.findings += [
                replace(found, consequence=phrase('"{name}" is used.', name=name)) for found in coloured.findings
            ]
            return usual
        return search.texture(name, material.needs_alpha)

    def with_choices(self, asset: AssetFiles, choices: dict[str, str], notes: list[Phrase]) -> AssetFiles:
        return chosen(self.files, asset, choices, self.titles("model"), notes) if asset.kind == "fighter" else asset

    def find_sound(self, name: str) -> Source | None:
        """The folder Patch replaces the game's sounds, and a folder wins over the pak of the same name."""
        unpacked = self.files.in_folder("patch").get(name) or self.files.in_folder("waves").get(name)
        return unpacked or (name.endswith(".wav") and self.files.find_in_pak("waves", name)) or self.files.find(name)

    def music_file(self, level: Level) -> str | None:
        return level.music and base_name(level.music).removesuffix(".mp3") + ".mp3"

    @staticmethod
    def read_shared_frames(source: Source, read: Read, options: ReadOptions) -> Animation:
        from pipeline.games.meteor.fighters.assets import read_shared_frames

        return read_shared_frames(source, read, options)

    def _frames_of(self, source: Source) -> list[str]:
        work = Work(textures.read_frames, source=source, encoding=self.options.encoding)
        return self.compute(f"frames:{source.label}", work, list[str])

    def images(self) -> dict[str, Callable[[bool], Texture]]:
        def find(pak: str, name: str, asker: Source, alpha: bool) -> Texture:
            return self._search(pak, asker).texture(name, alpha)

        suffixes = (*IMAGE_SUFFIXES, ".ifl")
        places: list[tuple[str, str, Source]] = []
        for pak in (textures.PATCH, *textures.PAKS.values(), *self.stages):
            held = self.files.in_folder(pak)
            try:
                held = self.files.in_pak(pak) | held
            except BuildError:  # The placeholder "*" raises this error again when its image is asked for.
                places += [(pak, "*", source) for source in self.files.every(f"{pak}.pak")[:1]]
            places += [(pak, name, source) for name, source in held.items() if name.endswith(suffixes)]
        seen = {source.key for _, _, source in places}
        loose = ((name, self.files.every(name)[0]) for name in self.files.names(*suffixes))
        places += [(textures.LOOSE, name, source) for name, source in loose if source.key not in seen]
        return {f"{pak}/{name}": partial(find, pak, name, source) for pak, name, source in places}

    @staticmethod
    def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
        if files.kind == "effect":
            from pipeline.games.meteor.effects.assets import read_effect

            return read_effect(files, read, options)
        if files.kind == "fighter":
            from pipeline.games.meteor.fighters.assets import read_fighter
            from pipeline.games.meteor.fighters.clips import give_titles

            give_titles((fighter := read_fighter(files, read, options)).clips, files.arguments.get("titles", {}))
            return fighter
        from pipeline.games.meteor import assets

        asset = assets.read_asset(files, read, options)
        return replace(asset, is_weapon=files.arguments.get("is_weapon", False))

    @staticmethod
    def check_level(inspection: Inspection) -> Verdict:
        from pipeline.games.meteor import checks

        return Verdict(checks.check_level(inspection))

    def hidden_images(self, asset: AssetFiles, material: Material) -> list[tuple[Source, Source]]:
        pak, name = textures.home_of(material.texture or "", textures.pak_of(asset))
        return list(self._search(pak, asset.main).hidden(name, material.needs_alpha))

    @staticmethod
    def sample() -> dict[str, bytes]:
        from pipeline.games.meteor.sample import generate

        return generate()
