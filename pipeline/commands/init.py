"""`meteor-pipeline init DIR [GAME]`."""

import os
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from pipeline.commands import console
from pipeline.commands.base import PipelineCommand
from pipeline.engine.storage import write_whole, writing
from pipeline.findings import BuildError, unknown
from pipeline.games import GAMES
from pipeline.io.files import Files
from pipeline.io.sources import Reader
from pipeline.settings import loading as configuration
from pipeline.settings.loading import Config
from pipeline.tasks.guards import is_within
from pipeline.tasks.workspace import recognise


class Init(PipelineCommand):
    doc_purpose = "make a workspace for the game in GAME, or else with a sample game"
    doc_usage = "DIR [GAME] [sample=" + "|".join(GAMES) + "]"

    def perform(self, config: Config, words: list[str], params: dict[str, Any]) -> int:
        if not 1 <= len(words) <= 2:
            raise BuildError(f"Usage: {self.bin_name} init {self.doc_usage}")
        folder, settings = Path(words[0]).expanduser(), files(__package__).joinpath("pipeline.yaml").read_text("utf-8")
        game = words[1] if len(words) == 2 else config.variables.get("raw")
        contents = {}
        if game:
            settings = _pointing_at(Path(game).expanduser(), folder, settings, config.settings.encoding)
        else:
            name = config.variables.get("sample", next(iter(GAMES))).lower()
            if name not in GAMES:
                raise unknown("sample", name, GAMES)
            contents = {f"raw/{path}": data for path, data in GAMES[name].sample().items()}
        for taken in (folder / configuration.DEFAULT_FILE, *([] if game else [folder / "raw"])):
            if taken.is_file() or (taken.is_dir() and any(taken.iterdir())):
                raise BuildError("It is there already, and init overwrites nothing. Choose another folder.", str(taken))
        with writing(str(folder)):
            for path, data in (contents | {configuration.DEFAULT_FILE: settings.encode()}).items():
                write_whole(str(folder / path), data)
        console.say(f"Made a workspace in {folder}. Go there, and run meteor-pipeline to build it.")
        return 0


def _pointing_at(game: Path, folder: Path, settings: str, encoding: str | None) -> str:
    if not game.is_dir():
        raise BuildError("There is no such folder.", str(game))
    with closing(Reader({"raw": str(game)})) as reader:
        recognise(Files(reader, encoding), str(game))
    if is_within(folder.resolve(), game):
        raise BuildError("The workspace would be inside the game, where nothing is ever written.", str(folder))
    line = yaml.safe_dump({"raw": Path(os.path.abspath(game)).as_posix()}, allow_unicode=True, width=10_000).strip()
    general = settings.partition("\nlevels:")[0]
    return general.replace("raw: raw  ", f"{line}  ", 1) + "\n# levels:\n#   15: {mode: story, hide: [Plane02]}\n"
