"""This module reads the settings file."""

import os
import re
from itertools import chain
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec
import yaml

from pipeline import limits
from pipeline.findings import BuildError, unknown
from pipeline.io import text
from pipeline.phrases import phrase, term
from pipeline.settings.schema import Settings
from pipeline.settings.values import converted, in_words

Lines = dict[tuple[str, ...], int]
_NOTHING = ("", "~", "null")
_KEY_WITH_A_WRONG_COLON = re.compile(r"^( *\w\w[\w ]*)：|^([A-Za-z_]{3,}):(?=\S)", re.MULTILINE)
"""This matches a key with a Chinese colon, or with no space after its colon. A single letter would be a drive."""


def read(file: str) -> tuple[Settings, Lines]:
    """Returns the settings, and the line of each key."""
    root, lines = _parse(file), Lines()
    _require_small(root, file)
    return _convert(root, Settings, (), file, lines), lines


def _parse(file: str) -> yaml.Node | None:
    try:
        limits.require(os.path.getsize(file), limits.SETTINGS_BYTES, phrase("bytes"), file)
        content = text.decode(Path(file).read_bytes(), file, None)
        # In YAML, "D:\new" holds a line break. No setting needs an escape, and Windows takes / as well.
        content = content.replace("\\", "/").expandtabs(2)
        # A Chinese keyboard types a wide space.
        content = re.sub(r"(?m)(^|:)([ \xa0\u3000]+)", lambda match: match[1] + " " * len(match[2]), content)
        content = _KEY_WITH_A_WRONG_COLON.sub(r"\1\2: ", content)
        node: yaml.Node | None = yaml.compose(content, yaml.BaseLoader)
        return node
    except OSError as error:
        raise BuildError(phrase("Cannot read the settings: {reason}.", reason=term(error.strerror)), file) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise BuildError(
            phrase("This is not YAML: {problem}. Write `key: value` with ASCII signs.", problem=term(error.problem)),
            file,
            line,
        ) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise BuildError(phrase("This is not YAML: {problem}.", problem=str(error).splitlines()[0]), file) from None


def _require_small(root: yaml.Node | None, file: str) -> None:
    """Refuses settings that are too large with their aliases written out. Aliases can repeat parts without end."""
    waiting, values, characters = [root] if root else [], 0, 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
        else:
            waiting += chain.from_iterable(node.value) if isinstance(node, yaml.MappingNode) else node.value
            values += len(node.value)
        line = node.start_mark.line + 1
        limits.require(values, limits.OBJECTS, phrase("values, with every alias written out,"), file, line)
        limits.require(
            characters, limits.SETTINGS_BYTES, phrase("characters, with every alias written out,"), file, line
        )


def _convert(node: yaml.Node | None, kind: Any, keys: tuple[str, ...], file: str, lines: Lines) -> Any:
    """Converts a YAML node to the type `kind`. Scalars are text until then, so a level called `no` or `010` works."""
    is_struct = isinstance(kind, type) and issubclass(kind, msgspec.Struct)
    line = node.start_mark.line + 1 if node else None
    if node is None or (is_struct and _is_nothing(node)):
        return kind()
    if not is_struct and get_origin(kind) is not dict:
        try:
            return _value(node, kind)
        except msgspec.ValidationError as error:
            raise BuildError(
                phrase("{key} is not valid: {fault}.", key=keys[-1], fault=in_words(error)), file, line
            ) from None
    if not isinstance(node, yaml.MappingNode):
        raise BuildError(
            phrase("Expected `key: value` here, with an ASCII colon and a space, indented below its parent."),
            file,
            line,
        )
    values = {}
    for key_node, value in node.value:
        key, line = key_node.value, key_node.start_mark.line + 1
        if not isinstance(key, str):
            raise BuildError(phrase("A key must be one name."), file, line)
        key = key.lower()
        if (*keys, key) in lines:
            raise BuildError(
                phrase('"{key}" is set on line {line} too. Keep one.', key=key, line=lines[*keys, key]), file, line
            )
        lines[*keys, key] = line
        if is_struct and key not in kind.__annotations__:
            raise unknown(phrase("setting"), key_node.value, kind.__annotations__, file, line)
        if not (is_struct and _is_nothing(value)):
            inner = kind.__annotations__[key] if is_struct else get_args(kind)[1]
            values[key] = _convert(value, inner, (*keys, key), file, lines)
    return kind(**values) if is_struct else values


def _is_nothing(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.value in _NOTHING


def _value(node: yaml.Node, kind: Any) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return converted([node.value] if get_origin(kind) is list else node.value, kind)
    if isinstance(node, yaml.SequenceNode) and all(isinstance(item, yaml.ScalarNode) for item in node.value):
        return converted([item.value for item in node.value], kind)
    raise msgspec.ValidationError(phrase("expected a value or a list of values"))
