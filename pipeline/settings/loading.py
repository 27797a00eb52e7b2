"""A command's settings come from the settings file, and the command line's variables override them."""

import codecs
import os
import re
from contextlib import suppress
from typing import Any, get_args

import msgspec
from msgspec import Struct

from pipeline.findings import BuildError, unknown
from pipeline.phrases import phrase
from pipeline.settings.choices import CHOICES
from pipeline.settings.schema import Settings
from pipeline.settings.values import as_path, converted, in_words

DEFAULT_FILE = "config/pipeline.yaml"
_GENERAL = {name: kind for name, kind in Settings.__annotations__.items() if name != "levels"}
VARIABLES = (*_GENERAL | CHOICES, "config", "map", "json", "junit", "port", "browser", "sample", "to")
LASTING = ("raw", "config", "mod", "table", "scale", "encoding", "max_sectors")
"""These settings change the outputs. A build directory remembers them once they have been typed."""
_PATHS = ("raw", "build", "cache", "three", "table")
_USUAL_ENCODINGS = ("gb18030", "gbk", "big5", "cp1252", "utf-8")
_CODE_PAGES = ("gb", "big5", "cp", "utf-8", "ascii", "iso8859", "shift_jis", "euc", "koi8", "mac")


class SettingsFile(Struct, frozen=True):
    path: str
    settings: Settings
    lines: dict[tuple[str, ...], int] = {}
    """This has the line on which each key stands."""


class Config(Struct, frozen=True):
    settings: Settings
    variables: dict[str, str]
    """These are the command line's variables, as they were typed."""
    file: SettingsFile
    remembered: dict[str, Any] = {}
    """These lasting settings were typed for an earlier command, and still hold."""

    @property
    def lasting(self) -> dict[str, Any]:
        """Returns the values of the lasting settings that were typed, now or earlier."""
        names = (name for name in LASTING if self.variables.get(name) or name in self.remembered)
        return {name: self.file.path if name == "config" else getattr(self.settings, name) for name in names}

    def place(self, *keys: str) -> tuple[str, int | None]:
        """Returns the file and line of a setting, for a message about it."""
        is_typed = self.variables.get(keys[0]) or keys[0] in self.remembered
        return ("", None) if is_typed else (self.file.path, self.file.lines.get(keys))

    def variable(self, name: str, kind: Any, default: Any) -> Any:
        return _variable(name, self.variables[name], kind) if name in self.variables else default


def load(variables: dict[str, str]) -> Config:
    """Returns the settings of a command, without those that the build directory remembers."""
    for name in variables:
        if name not in VARIABLES:
            raise unknown(phrase("variable"), name, VARIABLES)
    return weigh(read_file(variables.get("config")), variables, {})


def read_file(path: str | None) -> SettingsFile:
    if not path and not os.path.exists(DEFAULT_FILE):
        return SettingsFile(DEFAULT_FILE, Settings())
    from pipeline.settings import file  # Workers never need YAML, which is slow to import.

    path = as_path(path or DEFAULT_FILE)
    return SettingsFile(path, *file.read(path))


def weigh(file: SettingsFile, variables: dict[str, str], remembered: dict[str, Any]) -> Config:
    """Combines the settings. A typed value overrides a remembered value, which overrides the file's value."""
    typed = {
        name: _variable(name, value, _GENERAL[name])
        for name, value in variables.items()
        if name in _GENERAL and (value or name not in (*LASTING, *CHOICES))
    }
    general = {name: value for name, value in (remembered | typed).items() if name in _GENERAL.keys() - CHOICES}
    config = Config(settings := msgspec.structs.replace(file.settings, **general), variables, file, remembered)
    for name in _PATHS:
        if path := getattr(settings, name):
            setattr(settings, name, as_path(path))
    settings.mod = list(map(as_path, settings.mod))
    settings.accept = [label for typed in settings.accept for label in re.split("[,，] *", typed) if label]
    if settings.encoding and not _is_code_page(settings.encoding):
        raise unknown(phrase("encoding"), settings.encoding, _USUAL_ENCODINGS, *config.place("encoding"))
    return config


def _is_code_page(name: str) -> bool:
    """Returns whether a codec is a code page, as many are not. `ansi` is refused, since it differs between machines."""
    with suppress(LookupError, ValueError):
        return codecs.lookup(name).name.startswith(_CODE_PAGES)
    return False


def chosen(choices: dict[str, str], name: str) -> Any:
    """Returns the value of a choice that is a setting too."""
    return _variable(name, choices[name], _GENERAL[name])


def _variable(name: str, value: str, kind: Any) -> Any:
    if kind == list[str]:  # A folder's name may hold a comma.
        return [value] if value else []
    if not value and type(None) not in get_args(kind):
        raise BuildError(phrase("{name}= needs a value.", name=name))
    try:
        return converted(value, kind) if value else None
    except msgspec.ValidationError as error:
        raise BuildError(
            phrase("{name}={value} is not valid: {fault}.", name=name, value=value, fault=in_words(error))
        ) from None
