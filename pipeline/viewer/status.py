"""The status is what the server tells the page about the build."""

import os

from msgspec import Struct, field
from msgspec.structs import asdict

from pipeline.findings import Finding
from pipeline.phrases import Phrase
from pipeline.program import program
from pipeline.viewer.contents import Contents


def for_json(value: object) -> object:
    """Returns a value with each of its phrases in both languages, from which the page chooses."""
    match value:
        case Phrase():
            return value.in_both_languages()
        case Finding():
            return value.in_english() | {"words": value.words.in_both_languages()}
        case Struct():
            return for_json(asdict(value))
        case dict():
            return {key: for_json(item) for key, item in value.items()}
        case list():
            return list(map(for_json, value))
    return value


class Status(Struct):
    builds: int = 0
    """The page asks for the contents again when this number changes, or `run` does."""
    generation: int = 0
    """This number changes when the files do. The page then reloads what it shows."""
    building: bool = True
    checking: bool = False
    """This is true until `check` has looked at the last build."""
    failed: bool = False
    findings: list[Finding] = []
    """These findings come from the build and from `check`."""
    kept: list[Phrase] = []
    """These sentences say which outputs are still old."""
    contents: Contents = field(default_factory=Contents)
    program: str = field(default_factory=program)
    """The commands that the page gives begin with this word."""
    run: str = field(default_factory=lambda: os.urandom(8).hex())
