"""What the page is told of the build."""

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
    """This number changes with the files, and the page then loads again what it shows."""
    building: bool = True
    checking: bool = False
    """Whether `check` has yet to look at the last build."""
    failed: bool = False
    findings: list[Finding] = []
    """What the build and `check` have found."""
    kept: list[Phrase] = []
    """Sentences on the outputs that are still the old ones."""
    contents: Contents = field(default_factory=Contents)
    program: str = field(default_factory=program)
    """The first word of the commands that the page gives."""
    run: str = field(default_factory=lambda: os.urandom(8).hex())
