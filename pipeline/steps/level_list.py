"""`LevelList` knows which of the game's levels are present, what users call them, and which settings name them."""

from fnmatch import fnmatchcase
from functools import cached_property

from pipeline.findings import BuildError, unknown
from pipeline.games.base import Game
from pipeline.names import map_name
from pipeline.phrases import counted, phrase, sentences
from pipeline.scene.catalogue import Level
from pipeline.settings.loading import Config
from pipeline.settings.schema import LevelSettings
from pipeline.titles import plain, titled


class LevelList:
    def __init__(self, game: Game, config: Config) -> None:
        self._game, self._config = game, config
        self.present = {level.id: level for level in game.catalogue.levels if level.stage in game.stages}
        """These are the levels whose files are present, by id."""
        self.absent = [level for level in game.catalogue.levels if level.id not in self.present]
        earlier_maps = game.maps.keys() - {map_name(config.variables.get("map", ""))}
        self.default = [level for level in self.present.values() if level.id not in earlier_maps]
        """A task without a name means these levels: the game's own, and the map that this command names."""

    @property
    def replaced(self) -> dict[str, str]:
        """Returns the file of each map that replaces one of the game's own levels, by that level's id."""
        maps = self._game.maps
        return {level.id: maps[level.stage].label for level in self.default if level.id != level.stage in maps}

    def called(self, name: str) -> list[Level]:
        """Returns the levels that match `name` by id, or else by stage, or else by title. Their files may be absent."""
        name, levels = name.strip().lower(), self._game.catalogue.levels
        number = name.lstrip("0") if name.isdigit() else None
        return (
            [level for level in levels if level.id in (name, number)]
            or [level for level in levels if level.stage == name]
            or [level for level in levels if name in (title.lower() for title in (level.name, *level.aliases))]
            or ([] if name.isascii() or "*" in name else self._titled(name))
        )

    def _titled(self, name: str) -> list[Level]:
        levels = self._game.catalogue.levels
        return [level for level in levels if plain(name) in map(plain, (level.name, *level.aliases))]

    def find(self, name: str) -> list[Level]:
        """Returns the levels that a typed name means, or else raises an error. An empty name means all."""
        _ = self.settings  # A mistake in the settings is an error whichever level is built.
        if not name:
            if not self.default:
                raise self._no_levels()
            return self.default
        found = self.called(name) or self._matching(name)
        if not found:
            raise self._unknown(name)
        for level in found:
            if level.id not in self.present:
                lacking, raw = self._game.catalogue.missing[level.stage], self._config.settings.raw
                raise BuildError(
                    phrase(
                        "Level {level} ({title}) cannot be built from {raw}. {lacking}",
                        level=level.id,
                        title=level.name,
                        raw=raw,
                        lacking=lacking,
                    )
                )
        return found

    def _matching(self, pattern: str) -> list[Level]:
        by_title = titled(pattern, {level.id: level.name for level in self.present.values()})
        return [
            level
            for level in self.present.values()
            if level.id in by_title or fnmatchcase(level.id, pattern) or fnmatchcase(level.stage, pattern)
        ]

    @cached_property
    def settings(self) -> dict[str, list[tuple[str, LevelSettings]]]:
        """Returns the entries of the settings file that name each level, with their keys, by the level's id."""
        found: dict[str, list[tuple[str, LevelSettings]]] = {}
        for key, own in self._config.settings.levels.items():
            levels = self.called(key)
            if not levels and not own.optional:
                raise self._unknown(key, *self._config.place("levels", key))
            if levels and own.mode and own.mode.lower() not in self._game.modes:
                raise unknown(phrase("mode"), own.mode, self._game.modes, *self._config.place("levels", key, "mode"))
            for level in levels:
                found.setdefault(level.id, []).append((key, own))
        return found

    def _unknown(self, name: str, file: str = "", line: int | None = None) -> BuildError:
        if name in self._game.models:
            message = phrase(
                '"{name}" is taken for a model. A stage has a spawn point, or a row in the level table.', name=name
            )
            return BuildError(message, file, line)
        names = [getattr(level, key) for key in ("id", "stage", "name") for level in self.present.values()]
        return unknown(phrase("level"), name, names, file, line)

    def _no_levels(self) -> BuildError:
        game, catalogue = self._game, self._game.catalogue
        found = counted(len(game.models), "{count:,} model", "{count:,} models")
        if catalogue.levels:
            levels = counted(len(catalogue.levels), "{count:,} level", "{count:,} levels")
            found = phrase("{models}, and {levels} whose files are not all there", models=found, levels=levels)
        message = phrase(
            "There is no level to build. Looked for {files}. Found {found}.", files=game.level_files, found=found
        )
        if catalogue.missing:  # The longest message is about a stage that is partly there, and helps the most.
            stage, needs = max(catalogue.missing.items(), key=lambda item: len(str(item[1])))
            message = sentences(message, phrase("For {stage}: {needs}", stage=stage, needs=needs))
        return BuildError(message, self._config.settings.raw)
