"""The editor plans the GLB that users edit, and the files that go back into the game."""

import os
from collections.abc import Collection

from pipeline.engine.steps import Done, Job, Work
from pipeline.findings import Finding
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.games.copies import is_of_a_mod
from pipeline.games.editing import Editor, LoadPicture
from pipeline.games.meteor.formats import res
from pipeline.games.meteor.game import Meteor
from pipeline.games.meteor.glb import files as glb_files
from pipeline.games.meteor.install import records
from pipeline.games.meteor.install.game_stage import GameStage
from pipeline.games.meteor.start import retail
from pipeline.io.files import folder_of
from pipeline.io.sources import Source
from pipeline.names import base_name
from pipeline.phrases import Phrase, lines, listed, phrase
from pipeline.scene.textures import Texture


def _write_glb(job: Job, files: AssetFiles, shown: dict[int, Source], encoding: str | None, path: str) -> None:
    from pipeline.games.meteor import assets
    from pipeline.games.meteor.glb import extras, writing

    contents = assets.read_contents(files, job.read, encoding)
    asset = assets.asset_of(contents, files, job.read, ReadOptions(extras.METRES_PER_UNIT, encoding))
    job.write(path, writing.write(contents, asset, {number: job.read(image) for number, image in shown.items()}))


def _write_pak(
    job: Job, stage: str, old: list[Source], textures: dict[str, Texture], load: LoadPicture, encoding: str | None
) -> dict[str, str]:
    from pipeline.games.meteor.install.images import write_pak

    return write_pak(job, stage, old, textures, load, encoding)


def _write_stage(job: Job, stage: GameStage, options: ReadOptions) -> res.Resource:
    from pipeline.games.meteor.install.stage_files import write_stage

    return write_stage(job, stage, options)


class MeteorEditor(Editor):
    def __init__(self, game: Meteor) -> None:
        self._game, self._listing, self._encoding = game, game.listing, game.options.encoding
        self._resources = game.files.find("meteor.res")

    def is_install(self, names: Collection[str]) -> bool:
        """Meteor.res alone does not prove that a folder is the game, since a mod may have its own Meteor.res."""
        return "meteor.exe" in names or ("meteor.res" in names and "ctexture.pak" in names)

    def path_in_mod(self, stage: AssetFiles) -> str:
        return glb_files.path_of(stage.name)

    def editable(self, stage: AssetFiles, shown: dict[int, Source], path: str) -> Work:
        return Work(_write_glb, files=stage, shown=shown, encoding=self._encoding, path=path)

    def images(self, stage: AssetFiles, textures: dict[str, Texture], load: LoadPicture) -> Work:
        files = self._game.files
        old = [
            entry for first in files.in_pak(stage.name).values() for entry in (first, *files.twins.get(first.key, ()))
        ]
        return Work(_write_pak, stage=stage.name, old=old, textures=textures, load=load, encoding=self._encoding)

    def stage_files(self, stage: AssetFiles, images: Done) -> Work:
        game, name, is_new = self._game, stage.name, self.is_new(stage.name)
        script = game.script_of(stage)
        needed = game.with_includes(script) if script else {}
        scripts = [script] if isinstance(needed, Finding) else needed.values()
        beside = (it for it in scripts if it and script and folder_of(it) == folder_of(script))
        described = GameStage(
            stage,
            next(level.name for level in game.catalogue.levels if level.stage == name),
            images.value(dict[str, str]),
            {base_name(it.label).removesuffix(".bytes"): it for it in beside if is_new or is_of_a_mod(it)},
            needs_script=not script and name not in retail.STAGES and (is_new or bool(game.files.find(f"{name}.pst"))),
            replaces_waypoints=bool(game.files.find(f"{name}.wp")),
            pickups=self._listing.pickups,
        )
        return Work(_write_stage, stage=described, options=game.options)

    def is_new(self, stage: str) -> bool:
        return stage not in (self._listing.recorded if self._resources else retail.STAGES)

    def stage_list(self, new_stages: list[Done]) -> Work | None:
        if not self._resources:
            return None
        new = [done.value(res.Resource) for done in new_stages]
        return Work(records.write_resources, resources=self._resources, records=new, encoding=self._encoding)

    def advice(self, stage: str, folder: str, paths: list[str]) -> Phrase:
        copied, pvb = listed(map(os.path.normpath, paths), 20), os.path.join(stage, f"{stage}.pvb")
        replaced = listed((os.path.normpath(it) for it in paths if it == "Meteor.res" or not self.is_new(stage)), 20)
        steps = (
            [
                phrase(
                    "Back up these files of the game, where it has them: {replaced}, {pvb}.", replaced=replaced, pvb=pvb
                )
            ]
            if replaced
            else []
        )
        steps += [
            phrase(
                "Copy these from {folder} to the same places in the game's folder: {copied}.",
                folder=folder,
                copied=copied,
            ),
            phrase("Delete the game's {pvb}, if it is there. It names the old faces, and can crash the game.", pvb=pvb),
            phrase("If the stage places models or effects from a mod, copy those too."),
        ]
        if self.is_new(stage) and not self._resources:
            steps.append(
                phrase("The game lists a new stage only in Meteor.res. To get that file, point raw= at an install.")
            )
        numbered = (phrase("  {number}. {step}", number=number, step=step) for number, step in enumerate(steps, 1))
        return lines([phrase("To play {stage}:", stage=stage), *numbered])
