"""This module reads the command line's `key=value` words: our own, and those that the user's dodo.py reads."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from pipeline.commands import console, doit_internals
from pipeline.findings import BuildError
from pipeline.phrases import NOTHING, Phrase, phrase
from pipeline.requests.kinds import KINDS
from pipeline.settings import loading
from pipeline.settings.loading import Config

_READ_BY_DODO: set[str] = set()
_GET_VAR = re.compile(rb"""get_var\(\s*["'](\w+)["']""")


def start_noting() -> None:
    """Starts to note which variables are read, since doit does not. Call this before dodo.py is loaded."""
    doit_internals.note_reads_of_variables(_READ_BY_DODO.add)


def note_those_in(dodo: dict[str, Any]) -> None:
    """Notes the variables that dodo.py's text reads. An action reads its own too late to refuse a misspelt name."""
    if "__file__" in dodo:
        _READ_BY_DODO.update(name.decode() for name in _GET_VAR.findall(Path(dodo["__file__"]).read_bytes()))


def choose_language() -> None:
    """Takes the language from the settings, for a text that must be shown even if the settings are faulty."""
    with suppress(BuildError):
        typed_config(check_names=False)


def meant_by(option: str) -> Phrase:
    """Returns the remedy if an option such as --mode stands for one of our variables."""
    name = option.partition("=")[0].removeprefix("--")
    return (
        phrase("There is no option --{name}. Type {name}=VALUE.", name=name) if name in loading.VARIABLES else NOTHING
    )


def typed_config(check_names: bool = True) -> Config:
    """Loads the settings with the typed variables. A variable that nobody reads is an error: it is likely misspelt."""
    typed = {
        name.lower(): value
        for name, value in doit_internals.typed_variables().items()
        if name.lower() in loading.VARIABLES or (check_names and name not in _READ_BY_DODO)
    }
    # A typed language applies at once, so that an error in the settings is shown in that language.
    console.choose_language(loading.chosen(typed, "language") if "language" in typed else None)
    for name in typed.keys() & KINDS.keys():
        raise BuildError(phrase("A task takes a colon: {name}:{typed}", name=name, typed=typed[name]))
    for name in ("mod", "accept"):  # doit keeps only the last.
        if sum(word.lower().startswith(f"{name}=") for word in sys.argv) > 1:
            raise BuildError(
                phrase(
                    "{name}= can be typed only once. For several, write `{name}: [a, b]` in the settings.", name=name
                )
            )
    config = loading.load(typed)
    console.choose_language(config.settings.language)
    return config
