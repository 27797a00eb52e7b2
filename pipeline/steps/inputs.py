"""`Inputs` is the game that one command builds from, as the command's settings show it."""

import os
from collections.abc import Callable
from functools import cached_property
from itertools import chain

import msgspec

from pipeline import layout
from pipeline.engine.build import Build
from pipeline.findings import BuildError, unknown
from pipeline.games.base import AssetFiles, Game
from pipeline.games.editing import Editor
from pipeline.io.files import Files
from pipeline.io.sources import Source
from pipeline.phrases import clauses, phrase
from pipeline.scene.catalogue import Kind
from pipeline.scene.textures import Texture
from pipeline.settings.loading import Config
from pipeline.steps.level_list import LevelList


class Inputs:
    """Each part of the inputs is read when it is first needed, so a command with nothing to do never opens the game."""

    def __init__(self, config: Config, build: Build, maps: dict[str, Source]) -> None:
        """`maps` are the stage files from outside the game, by name."""
        self.config, self.settings, self.build, self.maps = config, config.settings, build, maps

    @cached_property
    def files(self) -> Files:
        return Files(self.build.worker.reader, self.settings.encoding, self.settings.mod)

    @cached_property
    def game(self) -> Game:
        kind, config = recognise(self.files, self.settings.raw), self.config
        mode = config.variables.get("mode") or self.settings.mode
        if mode and not kind.modes:
            raise BuildError(
                phrase("{kind} has no modes. Leave mode out.", kind=kind.name.title()), *config.place("mode")
            )
        if mode and mode.lower() not in kind.modes:
            raise unknown(phrase("mode"), mode, kind.modes, *config.place("mode"))
        if config.variables.get("map") and not kind.takes_maps:
            raise BuildError(
                phrase("{kind} takes no map=. Put the stage beside the others, in raw=.", kind=kind.name.title())
            )
        return kind(self.files, self.build, self.settings, self.maps if kind.takes_maps else {})

    @cached_property
    def editor_if_any(self) -> Editor | None:
        from pipeline.games.known import EDITORS

        return EDITORS[self.game.name](self.game) if self.game.name in EDITORS else None

    @property
    def editor(self) -> Editor:
        if self.editor_if_any:
            return self.editor_if_any
        raise BuildError(
            phrase("The levels of {name} cannot be edited, or written back for the game.", name=self.game.name.title())
        )

    @cached_property
    def levels(self) -> LevelList:
        return LevelList(self.game, self.config)

    @cached_property
    def images(self) -> dict[str, Callable[[bool], Texture]]:
        return self.game.images()

    def assets_at(self, subject: str) -> list[AssetFiles]:
        """Returns the assets that a subject such as model/bbox01 or models names. A level's id names none."""
        kind, _, name = subject.partition("/")
        if subject in layout.ALL_OF_A_KIND:
            return list(self.game.assets(layout.ALL_OF_A_KIND[subject]).values())
        found = self.game.assets(msgspec.convert(kind, Kind)).get(name) if kind in layout.PACKED_ASSETS else None
        return [found] if found else []

    def known_without_reading(self) -> object:
        """Returns all that planning can learn without reading a file."""
        settings = self.settings
        places = filter(None, (settings.raw, *settings.mod, settings.table))
        outside = [(os.path.realpath(place), os.path.exists(place)) for place in places]
        maps = [source.stored_at for source in self.maps.values()]
        return self.config, outside, maps, self.files.listing, self.files.findings


def recognise(files: Files, folder: str) -> type[Game]:
    from pipeline.games.known import GAMES

    games = GAMES.values()
    if game := next(
        chain((it for it in games if it.recognises(files)), (it for it in games if it.accepts(files))), None
    ):
        return game
    signs = clauses(phrase("{files} for {game}", files=game.known_by, game=name) for name, game in GAMES.items())
    raise BuildError(phrase("There is no game in this folder. Looked for {signs}.", signs=signs), folder)
