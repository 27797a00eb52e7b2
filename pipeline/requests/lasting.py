"""Some settings last once they have been typed, until they are typed again or the settings file changes them."""

import os
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from pipeline import layout
from pipeline.engine.inventory import Inventory, TypedSetting
from pipeline.findings import BuildError
from pipeline.phrases import Phrase, listed, phrase
from pipeline.requests import paths
from pipeline.settings import loading
from pipeline.settings.loading import LASTING, Config, SettingsFile
from pipeline.settings.schema import Settings

OF_THE_GAME = ("raw", "mod")
_FOLDERS_AND_FILES = ("raw", "config", "mod")


def with_remembered(typed: Config, known: Inventory) -> Config:
    """Returns a command's settings, together with the remembered settings that were not typed again."""
    build, variables, file = typed.settings.build, typed.variables, typed.file
    kept = {name: setting for name, setting in known.settings.items() if name in LASTING and name not in variables}
    if not kept or (variables.get("raw") and is_another_game(typed, known)):
        return typed
    values = {name: _restored(name, setting, build) for name, setting in kept.items()}
    if "config" in values:
        if not os.path.exists(values["config"]):
            raise BuildError(
                phrase("There is no such file. {origin}", origin=origin(build, "config")), values["config"]
            )
        own = loading.read_file(values["config"])
        file = msgspec.structs.replace(own, settings=msgspec.structs.replace(own.settings, build=build))
    values = {name: value for name, value in values.items() if kept[name].in_file in (None, _said(file, name))}
    config = loading.weigh(file, variables, values)
    if is_another_game(config, known):  # The settings file may have named that game, so config= is kept.
        return loading.weigh(file, variables, {name: values[name] for name in values.keys() & {"config"}})
    return config


def refuse_an_unclear_game(config: Config, usual: Inventory) -> None:
    """Refuses a command that names no game for a new build=, if the usual directory remembers a typed game."""
    folder = config.file.settings.build
    typed = {name: _restored(name, usual.settings[name], folder) for name in OF_THE_GAME if name in usual.settings}
    if typed:
        message = phrase(
            "{usual} remembers {words}, but each build directory has its own settings, and {build} is new. "
            "Type those again, or type {first}= empty to use the settings file alone.",
            usual=folder,
            words=", ".join(_as_typed(name, value) for name, value in typed.items()),
            build=config.settings.build,
            first=next(iter(typed)),
        )
        raise BuildError(message)


def with_last_mod(config: Config, folder: str) -> Config:
    """Returns the settings as if all their mods had been typed, with `folder` as the last mod."""
    others = [mod for mod in config.settings.mod if os.path.realpath(mod) != os.path.realpath(folder)]
    remembered = {name: value for name, value in config.remembered.items() if name != "mod"}
    settings = msgspec.structs.replace(config.settings, mod=[*others, folder])
    return Config(settings, config.variables | {"mod": folder}, config.file, remembered)


def is_another_game(config: Config, known: Inventory) -> bool:
    """Returns whether raw= names another game than the last build's.

    If the last game's folder is gone and no other is typed, the game or the workspace has only moved.
    """
    last = paths.restored(known.raw, config.settings.build)
    is_known = bool(known.raw) and (os.path.isdir(last) or "raw" in config.variables)
    return is_known and os.path.realpath(last) != os.path.realpath(config.settings.raw)


def to_remember(config: Config, known: Inventory) -> dict[str, TypedSetting]:
    def stored(name: str, value: Any) -> Any:
        if name in config.remembered and name in known.settings:
            return known.settings[name].value
        if isinstance(value, list):
            return [paths.stored(folder, config.settings.build) for folder in value]
        is_path = name in _FOLDERS_AND_FILES or (name == "table" and os.path.isfile(value))
        return paths.stored(value, config.settings.build) if is_path else value

    return {name: TypedSetting(stored(name, value), _said(config.file, name)) for name, value in config.lasting.items()}


def basis(config: Config) -> str:
    """Returns a digest of the settings that make every product out of date at once."""
    settings = config.settings
    folders = [paths.stored(os.path.realpath(folder), settings.build) for folder in (settings.raw, *settings.mod)]
    others = [getattr(settings, name) for name in LASTING if name not in (*_FOLDERS_AND_FILES, "table")]
    return xxh3_64_hexdigest(ascii((folders, os.path.basename(settings.table or ""), others)).encode())


def in_use(config: Config) -> list[Phrase]:
    """Returns the line that names the typed settings, if there are any."""
    if not config.lasting:
        return []
    words = ", ".join(_as_typed(name, value) for name, value in config.lasting.items())
    file, example = os.path.join(config.settings.build, layout.REQUESTS), list(config.lasting)[-1]
    return [
        phrase(
            "Using {words}. Typed settings are remembered in {file}. To drop one, type it empty, as in {example}=",
            words=words,
            file=file,
            example=example,
        )
    ]


def dropped(config: Config, known: Inventory) -> list[Phrase]:
    """Returns a sentence about the remembered settings that no longer hold, if there are any."""
    build = config.settings.build
    lost = {name: setting for name, setting in known.settings.items() if name in set(LASTING) - config.lasting.keys()}
    reasons: dict[Phrase, list[str]] = {}
    for name, setting in lost.items():
        if name in config.variables:
            reason = phrase("as you asked")
        elif setting.in_file not in (None, _said(config.file, name)):
            reason = phrase("because {path} has changed that key", path=config.file.path)
        else:
            reason = phrase("because raw= is now another folder")
        reasons.setdefault(reason, []).append(_as_typed(name, _restored(name, setting, build)))
    return [
        phrase("Dropped {words}, {reason}.", words=listed(words), reason=reason) for reason, words in reasons.items()
    ]


def forgotten(config: Config) -> list[Phrase]:
    """Returns a sentence about the remembered settings that `clean` has removed, if there were any."""
    words = listed(_as_typed(name, config.lasting[name]) for name in config.remembered)
    return [phrase("Dropped {words}. To use them again, type them in the next build.", words=words)] if words else []


def origin(build: str, name: str) -> Phrase:
    file = os.path.join(build, layout.REQUESTS)
    return phrase(
        "It is remembered in {file}, from an earlier {name}=. Type {name}= with its new place, or empty to drop it.",
        file=file,
        name=name,
    )


def _as_typed(name: str, value: Any) -> str:
    text = " + ".join(value) if isinstance(value, list) else f"{value:g}" if isinstance(value, float) else value
    return f"{name}={text}"


def _said(file: SettingsFile, name: str) -> str:
    return xxh3_64_hexdigest(ascii(getattr(file.settings, name, None)).encode())


def _restored(name: str, setting: TypedSetting, build: str) -> Any:
    try:
        value = msgspec.convert(setting.value, Settings.__annotations__.get(name, str), strict=False)
    except msgspec.ValidationError:
        file = os.path.join(build, layout.REQUESTS)
        raise BuildError(
            phrase("Its {name}= is not valid. Type {name}= again, or empty to drop it.", name=name), file
        ) from None
    if isinstance(value, list):
        return [paths.restored(folder, build) for folder in value]
    is_path = name in _FOLDERS_AND_FILES or (name == "table" and paths.is_stored(value))
    return paths.restored(value, build) if is_path else value
