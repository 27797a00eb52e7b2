"""The command line's `key=value` words: ours, and those that the user's dodo.py reads."""

import re
import sys
from pathlib import Path
from typing import Any

from pipeline.commands import doit_internals
from pipeline.findings import BuildError
from pipeline.requests.kinds import KINDS
from pipeline.settings import loading
from pipeline.settings.loading import Config

_READ_BY_DODO: set[str] = set()
_GET_VAR = re.compile(rb"""get_var\(\s*["'](\w+)["']""")


def start_noting() -> None:
    """Call this before dodo.py is loaded. doit's own get_var() does not say which variables were read."""
    doit_internals.note_reads_of_variables(_READ_BY_DODO.add)


def note_those_in(dodo: dict[str, Any]) -> None:
    """An action reads its variables only once it runs, which is too late to refuse a misspelt one."""
    if "__file__" in dodo:
        _READ_BY_DODO.update(name.decode() for name in _GET_VAR.findall(Path(dodo["__file__"]).read_bytes()))


def typed_config(check_names: bool = True) -> Config:
    """A variable that nobody reads is an error, since it is most likely misspelt."""
    typed = {
        name.lower(): value
        for name, value in doit_internals.typed_variables().items()
        if name.lower() in loading.VARIABLES or (check_names and name not in _READ_BY_DODO)
    }
    for name in typed.keys() & KINDS.keys():
        raise BuildError(f"A task takes a colon: {name}:{typed[name]}")
    for name in ("mod", "accept"):  # doit keeps only the last.
        if sum(word.lower().startswith(f"{name}=") for word in sys.argv) > 1:
            raise BuildError(f"{name}= can be typed only once. For several, write `{name}: [a, b]` in the settings.")
    return loading.load(typed)
