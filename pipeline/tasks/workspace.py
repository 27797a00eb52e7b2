"""One run's view of the settings, the game and the build directory."""

import os
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar

from pipeline.engine.build import Build
from pipeline.engine.steps import Plan, Step, Work, findings_of
from pipeline.findings import BuildError, Finding, not_accepted, said_once, unknown
from pipeline.games import GAMES
from pipeline.games.base import Game
from pipeline.io.files import Files
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.textures import Texture
from pipeline.settings.loading import Config
from pipeline.settings.schema import LevelSettings

T = TypeVar("T")


class Workspace:
    def __init__(self, config: Config, build: Build, maps: dict[str, Source]) -> None:
        self.config = config
        self.settings = config.settings
        self.reader = build.worker.reader
        self.build = build
        self.maps = maps
        """The files from outside the game that are stages, by their names."""
        self.asked: set[str] = set()
        """The names of the requests that this command was given."""
        self.level_choices: dict[str, dict[str, str]] = {}
        """The choices of each level that is built, or is about to be."""
        self.warnings: list[Finding] = []
        """What planning found. No step's record holds these."""
        self.notes: list[str] = []
        """What the user should know of this run, though nothing is wrong."""
        self.choices: dict[str, dict[str, str]] = {}
        """Those of each product that this command builds, by its name."""
        self.unfinished: dict[str, Step] = {}
        self.held: dict[str, tuple[str, str]] = {}
        """The products that failed, and those that they hold back. Both are set before the report is planned."""
        self._once: dict[Hashable, Any] = {}

    @cached_property
    def _files(self) -> Files:
        return Files(self.reader, self.settings.encoding, self.settings.mod)

    def given(self, words: list[str]) -> object:
        """All that planning can learn without reading a file."""
        settings, files = self.settings, self._files
        places = filter(None, (settings.raw, *settings.mod, settings.table))
        outside = [(os.path.realpath(place), os.path.exists(place)) for place in places]
        maps = [source.stored_at for source in self.maps.values()]
        return words, self.config, outside, maps, files.listing, files.findings

    @cached_property
    def game(self) -> Game:
        files = self._files
        self.warnings += files.findings
        kind = recognise(files, self.settings.raw)
        mode = self.config.variables.get("mode", self.settings.mode)
        if mode and not kind.modes:
            raise BuildError(f"{kind.name.title()} has no modes. Leave mode out.", *self.config.place("mode"))
        if mode and mode.lower() not in kind.modes:
            raise unknown("mode", mode, kind.modes, *self.config.place("mode"))
        if "map" in self.config.variables and not kind.takes_maps:
            raise BuildError(f"{kind.name.title()} takes no map=. Put the stage beside the others, in raw=.")
        return kind(files, self.build, self.settings, self.maps if kind.takes_maps else {})

    @property
    def eye_height(self) -> float:
        return self.game.eye_height * self.game.options.scale

    @cached_property
    def levels(self) -> dict[str, Level]:
        """Those whose files are there, by id."""
        return {level.id: level for level in self.game.catalogue.levels if level.stage in self.game.stages}

    @cached_property
    def images(self) -> dict[str, Callable[[bool], Texture]]:
        return self.game.images()

    @cached_property
    def default_levels(self) -> list[Level]:
        """Those that a task without a name means: the game's own, and the map that this command names."""
        others = self.maps.keys() - {map_name(self.config.variables.get("map", ""))}
        return [level for level in self.levels.values() if level.stage not in others or not self.game.takes_maps]

    @property
    def replaced_levels(self) -> dict[str, str]:
        """For each of the game's own levels that a map takes the place of, that map's file."""
        of_maps = (level for level in self.default_levels if level.stage in self.maps)
        return {level.id: self.maps[level.stage].label for level in of_maps if level.id != level.stage}

    def levels_called(self, name: str) -> list[Level]:
        """By id, else by stage, else by name. Several levels may share a stage."""
        name, levels = name.strip().lower(), self.game.catalogue.levels
        number = name.lstrip("0") if name.isdigit() else None
        return (
            [level for level in levels if level.id in (name, number)]
            or [level for level in levels if level.stage == name]
            or [level for level in levels if name in (title.lower() for title in (level.name, *level.aliases))]
        )

    def unknown_level(self, name: str, file: str = "", line: int | None = None) -> BuildError:
        levels = list(self.levels.values())
        names = [*(level.id for level in levels), *(level.stage for level in levels), *(level.name for level in levels)]
        if name in self.game.models:
            message = f'"{name}" is taken for a model. A stage has a spawn point, or a row in the level table.'
            return BuildError(message, file, line)
        return unknown("level", name, names, file, line)

    @cached_property
    def level_settings(self) -> dict[str, list[tuple[str, LevelSettings]]]:
        """For each level id, the entries of the settings file that name it, with their keys."""
        found: dict[str, list[tuple[str, LevelSettings]]] = {}
        for key, settings in self.settings.levels.items():
            levels = self.levels_called(key)
            if not levels and not settings.optional:
                raise self.unknown_level(key, *self.config.place("levels", key))
            if levels and settings.mode and settings.mode.lower() not in self.game.modes:
                raise unknown("mode", settings.mode, self.game.modes, *self.config.place("levels", key, "mode"))
            for level in levels:
                found.setdefault(level.id, []).append((key, settings))
        return found

    def warnings_of(self, steps: Iterable[Step]) -> list[Finding]:
        """What planning and those steps have found, less what the user accepts."""
        found = self.warnings + findings_of([*steps, *self.build.computed])
        return said_once(not_accepted(found, self.settings.accept))

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._once:
            self._once[key] = make()
        value: T = self._once[key]
        return value

    def step(self, name: str, make: Callable[[], Plan | Work | list[Step]], tolerates_failures: bool = False) -> Step:
        """The one step of that name."""
        if name not in self._once:
            self._once[name] = Step(name, make(), tolerates_failures)
        step: Step = self._once[name]
        return step


def map_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0].lower().encode(errors="replace").decode()


def recognise(files: Files, folder: str) -> type[Game]:
    for game in GAMES.values():
        if game.recognises(files):
            return game
    signs = "; ".join(f"{game.known_by} for {name}" for name, game in GAMES.items())
    raise BuildError(f"There is no game in this folder. Looked for {signs}.", folder)
