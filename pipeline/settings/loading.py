"""The settings of one command: those of the file, and the command line's variables over them."""

import codecs
import os
import re
from contextlib import suppress
from typing import Any, get_args

import msgspec
from msgspec import Struct

from pipeline.findings import BuildError, unknown
from pipeline.settings.schema import Settings
from pipeline.settings.values import as_path, converted, in_words

DEFAULT_FILE = "config/pipeline.yaml"
_GENERAL = {name: kind for name, kind in Settings.__annotations__.items() if name != "levels"}
PACK_CHOICES = ("object", "format")
FIGHTER_CHOICES = ("detail", "team", "weapon")
VARIABLES = (*_GENERAL, "config", "map", *PACK_CHOICES, *FIGHTER_CHOICES, "json", "junit", "port", "browser", "sample")
LEVEL_CHOICES = ("mode", "shadow_strength")
"""On the command line, these hold only for the outputs that are named there."""
_PATHS = ("raw", "build", "cache", "three", "table")
_USUAL_ENCODINGS = ("gb18030", "gbk", "big5", "cp1252", "utf-8")
_CODE_PAGES = ("gb", "big5", "cp", "utf-8", "ascii", "iso8859", "shift_jis", "euc", "koi8", "mac")


class Config(Struct):
    settings: Settings
    variables: dict[str, str]
    """As typed on the command line."""
    file: str
    lines: dict[tuple[str, ...], int]
    """Where in the file each key stands."""

    def place(self, *keys: str) -> tuple[str, int | None]:
        """The file and line of a setting, for a message about it."""
        return ("", None) if keys[0] in self.variables else (self.file, self.lines.get(keys))

    def variable(self, name: str, kind: Any, default: Any) -> Any:
        return _variable(name, self.variables[name], kind) if name in self.variables else default


def load(variables: dict[str, str]) -> Config:
    for name in variables:
        if name not in VARIABLES:
            raise unknown("variable", name, VARIABLES)
    config = Config(Settings(), variables, as_path(variables.get("config", DEFAULT_FILE)), {})
    if "config" in variables or os.path.exists(config.file):
        from pipeline.settings import file  # Workers never need YAML, which is slow to import.

        config.settings, config.lines = file.read(config.file)
    settings = config.settings
    for name in variables.keys() & _GENERAL.keys():
        value = config.variable(name, _GENERAL[name], None)
        if name not in LEVEL_CHOICES:
            setattr(settings, name, value)
    for name in _PATHS:
        if path := getattr(settings, name):
            setattr(settings, name, as_path(path))
    settings.mod = list(map(as_path, settings.mod))
    settings.accept = [label for typed in settings.accept for label in re.split("[,，] *", typed) if label]
    if settings.encoding and not _is_code_page(settings.encoding):
        raise unknown("encoding", settings.encoding, _USUAL_ENCODINGS, *config.place("encoding"))
    return config


def _is_code_page(name: str) -> bool:
    """Python has codecs for much else. `ansi` would mean another code page on each machine."""
    with suppress(LookupError, ValueError):
        return codecs.lookup(name).name.startswith(_CODE_PAGES)
    return False


def chosen(choices: dict[str, str], name: str) -> Any:
    """The value of one of `LEVEL_CHOICES`."""
    return _variable(name, choices[name], _GENERAL[name])


def _variable(name: str, value: str, kind: Any) -> Any:
    if kind == list[str]:  # A folder's name may hold a comma.
        return [value] if value else []
    if not value and type(None) not in get_args(kind):
        raise BuildError(f"{name}= needs a value.")
    try:
        return converted(value, kind) if value else None
    except msgspec.ValidationError as error:
        raise BuildError(f"{name}={value} is not valid: {in_words(error)}.") from None
