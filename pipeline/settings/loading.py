"""Reading the settings file and the command line's variables."""

import codecs
import os
import re
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec
import yaml
from msgspec import Struct

from pipeline import limits
from pipeline.findings import BuildError, unknown
from pipeline.io import text
from pipeline.settings.schema import Settings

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
_NOTHING = ("", "~", "null")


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
    config = Config(Settings(), variables, os.path.expanduser(variables.get("config", DEFAULT_FILE)), {})
    if "config" in variables or os.path.exists(config.file):
        root = _parse(config.file)
        _require_small(root, config.file)
        config.settings = _convert(root, Settings, (), config)
    settings = config.settings
    for name in variables.keys() & _GENERAL.keys():
        value = config.variable(name, _GENERAL[name], None)
        if name not in LEVEL_CHOICES:
            setattr(settings, name, value)
    for name in _PATHS:
        if path := getattr(settings, name):
            setattr(settings, name, os.path.expanduser(path))
    settings.mod = list(map(os.path.expanduser, settings.mod))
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
        return list(filter(None, value.replace("，", ",").split(",") if name == "accept" else [value]))
    if not value and type(None) not in get_args(kind):
        raise BuildError(f"{name}= needs a value.")
    try:
        return _scalar(value, kind) if value else None
    except msgspec.ValidationError as error:
        raise BuildError(f"{name}={value} is not valid: {_in_words(error)}.") from None


def _parse(file: str) -> yaml.Node | None:
    try:
        limits.require(os.path.getsize(file), limits.SETTINGS_BYTES, "bytes", file)
        content = text.decode(Path(file).read_bytes(), file, None)
        # In YAML, "D:\new" holds a line break. No setting needs an escape, and Windows takes / as well.
        content = content.replace("\\", "/").expandtabs(2)
        # A Chinese keyboard types a wide space.
        content = re.sub(r"(?m)(^|:)([ \xa0\u3000]+)", lambda match: match[1] + " " * len(match[2]), content)
        node: yaml.Node | None = yaml.compose(content, yaml.BaseLoader)
        return node
    except OSError as error:
        raise BuildError(f"Cannot read the settings: {error.strerror}.", file) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise BuildError(
            f"This is not YAML: {error.problem}. Write `key: value` with ASCII signs.", file, line
        ) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise BuildError(f"This is not YAML: {str(error).splitlines()[0]}.", file) from None


def _require_small(root: yaml.Node | None, file: str) -> None:
    """YAML's aliases let a short file repeat its parts without end."""
    waiting, values, characters = [root] if root else [], 0, 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
        else:
            waiting += chain.from_iterable(node.value) if isinstance(node, yaml.MappingNode) else node.value
            values += len(node.value)
        line = node.start_mark.line + 1
        limits.require(values, limits.OBJECTS, "values, with every alias written out,", file, line)
        limits.require(characters, limits.SETTINGS_BYTES, "characters, with every alias written out,", file, line)


def _convert(node: yaml.Node | None, kind: Any, keys: tuple[str, ...], config: Config) -> Any:
    """A YAML node as the type `kind`. Scalars stay text until then, so that a level called `no` or `010` works."""
    is_struct = isinstance(kind, type) and issubclass(kind, msgspec.Struct)
    line = node.start_mark.line + 1 if node else None
    if node is None or (is_struct and _is_nothing(node)):
        return kind()
    if not is_struct and get_origin(kind) is not dict:
        try:
            return _value(node, kind)
        except msgspec.ValidationError as error:
            raise BuildError(f"{keys[-1]} is not valid: {_in_words(error)}.", config.file, line) from None
    if not isinstance(node, yaml.MappingNode):
        raise BuildError(
            "Expected `key: value` here, with an ASCII colon and a space, indented below its parent.", config.file, line
        )
    values = {}
    for key_node, value in node.value:
        key, line = key_node.value, key_node.start_mark.line + 1
        if not isinstance(key, str):
            raise BuildError("A key must be one name.", config.file, line)
        key = key.lower()
        if (*keys, key) in config.lines:
            raise BuildError(f'"{key}" is set on line {config.lines[*keys, key]} too. Keep one.', config.file, line)
        config.lines[*keys, key] = line
        if is_struct and key not in kind.__annotations__:
            raise unknown("setting", key_node.value, kind.__annotations__, config.file, line)
        if not (is_struct and _is_nothing(value)):
            inner = kind.__annotations__[key] if is_struct else get_args(kind)[1]
            values[key] = _convert(value, inner, (*keys, key), config)
    return kind(**values) if is_struct else values


def _in_words(error: msgspec.ValidationError) -> str:
    words = re.sub(r" \| null|, got .*| - at .*|`", "", str(error))
    for jargon, plain in {
        "float": "a number",
        "int": "a whole number",
        "bool": "yes or no",
        "array": "a [list]",
    }.items():
        words = re.sub(rf"\b{jargon}\b", plain, words)
    return words[0].lower() + words[1:]


def _is_nothing(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.value in _NOTHING


def _value(node: yaml.Node, kind: Any) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return _scalar([node.value] if get_origin(kind) is list else node.value, kind)
    if isinstance(node, yaml.SequenceNode) and all(isinstance(item, yaml.ScalarNode) for item in node.value):
        return _scalar([item.value for item in node.value], kind)
    raise msgspec.ValidationError("expected a value or a list of values")


def _scalar(value: str | list[str], kind: Any) -> Any:
    if isinstance(value, str) and kind is bool:
        return msgspec.convert(yaml.SafeLoader.bool_values.get(value.lower(), value), bool, strict=False)
    if isinstance(value, str) and get_origin(kind) is Literal:
        if value.lower() not in get_args(kind):
            raise msgspec.ValidationError(f"expected one of {', '.join(get_args(kind))}")
        return value.lower()
    if kind not in (str, str | None, list[str]):
        value = [_number(item) for item in value] if isinstance(value, list) else _number(value)
    return msgspec.convert(value, kind, strict=False)


def _number(typed: str) -> str:
    """People type `.5`, and msgspec reads numbers as JSON spells them."""
    return re.sub(r"^(-?)\.", r"\g<1>0.", typed)
