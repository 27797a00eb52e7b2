"""`meteor-pipeline init` makes a workspace."""

import os
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from pipeline.commands import console
from pipeline.commands.base import PipelineCommand
from pipeline.engine.storage import write_whole, writing
from pipeline.findings import BuildError, unknown
from pipeline.games.known import GAMES
from pipeline.io.files import Files
from pipeline.io.sources import Reader
from pipeline.phrases import phrase
from pipeline.settings import loading as configuration
from pipeline.settings.loading import Config
from pipeline.settings.values import as_path
from pipeline.steps.inputs import recognise
from pipeline.update.guards import lies_in

_OF_THE_GAME = ("mod", "table", "encoding")


class Init(PipelineCommand):
    doc_usage = "NEW_FOLDER [GAME_FOLDER] [sample=" + "|".join(GAMES) + "]"

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        if not 1 <= len(words) <= 2:
            raise BuildError(phrase("Usage: {program} init {usage}", program=self.bin_name, usage=self.doc_usage))
        # The template begins with a BOM, without which an old Notepad takes its Chinese for GBK.
        folder, settings = Path(as_path(words[0])), files(__package__).joinpath("pipeline.yaml").read_text("utf-8")
        game = as_path(words[1]) if len(words) == 2 else "raw" in config.lasting and config.settings.raw
        contents = {}
        if game:
            settings = _pointing_at(Path(game), folder, settings, config)
        else:
            name = config.variables.get("sample", next(iter(GAMES))).lower()
            if name not in GAMES:
                raise unknown(phrase("sample"), name, GAMES)
            contents = {f"raw/{path}": data for path, data in GAMES[name].sample().items()}
        for taken in (folder / configuration.DEFAULT_FILE, *([] if game else [folder / "raw"])):
            if taken.is_file() or (taken.is_dir() and any(taken.iterdir())):
                raise BuildError(
                    phrase("It is there already, and init overwrites nothing. Choose another folder."), str(taken)
                )
        if not game and folder.is_dir() and _holds_a_game(folder):
            raise BuildError(
                phrase(
                    "This folder holds a game, and nothing is written there. Run: {program} init NEW_FOLDER {folder}",
                    program=self.bin_name,
                    folder=folder,
                )
            )
        with writing(str(folder)):
            for path, data in (contents | {configuration.DEFAULT_FILE: settings.encode()}).items():
                write_whole(str(folder / path), data)
        console.say(
            phrase("Made a workspace in {folder}. Go there, and run meteor-pipeline to build it.", folder=folder)
        )
        return 0


def _require_game(folder: Path, encoding: str | None = None) -> None:
    with closing(Reader({"raw": str(folder)})) as reader:
        recognise(Files(reader, encoding), str(folder))


def _holds_a_game(folder: Path) -> bool:
    with suppress(BuildError):
        _require_game(folder)
        return True
    return False


def _pointing_at(game: Path, folder: Path, settings: str, config: Config) -> str:
    if not game.is_dir():
        raise BuildError(phrase("There is no such folder."), str(game))
    _require_game(game, config.settings.encoding)
    if lies_in(folder.resolve(), game):
        raise BuildError(phrase("The workspace would be inside the game, where nothing is ever written."), str(folder))
    typed = {name: getattr(config.settings, name) for name in _OF_THE_GAME if name in config.lasting}
    if "mod" in typed:
        typed["mod"] = list(map(_absolute, typed["mod"]))
    if os.path.isfile(typed.get("table") or ""):  # Otherwise it is a name in the game.
        typed["table"] = _absolute(typed["table"])
    raw = _as_yaml({"raw": _absolute(game)})
    general = settings.partition("\nlevels:")[0].replace("raw: raw  ", f"{raw}  ", 1)
    return general + (f"{_as_yaml(typed)}\n" if typed else "") + "\n# levels:\n#   15: {mode: story, hide: [Plane02]}\n"


def _absolute(path: str | Path) -> str:
    return Path(os.path.abspath(path)).as_posix()


def _as_yaml(values: dict[str, Any]) -> str:
    return yaml.safe_dump(values, allow_unicode=True, width=10_000).strip()
