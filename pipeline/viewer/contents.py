"""This module lists the game's levels, fighters, models and effects, and says whether the page can show each."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.steps import Step, reachable
from pipeline.export.report.cards import Blank
from pipeline.findings import BuildError, Finding
from pipeline.names import uri
from pipeline.phrases import NOTHING, Phrase
from pipeline.scene.catalogue import Kind
from pipeline.scene.summary import Summary
from pipeline.steps.inputs import Inputs
from pipeline.steps.previews import blank_of_effect
from pipeline.titles import search_forms

_ASSETS: tuple[Kind, ...] = ("fighter", "model", "effect")
SHOWN_KINDS = ("level", *_ASSETS)


class Subject(Struct):
    kind: str
    name: str
    title: str = ""
    stage: str = ""
    aliases: list[str] = []
    state: Literal["asked", "needed", "failed", "not asked", "absent"] = "not asked"
    """An asset is "needed" if the command builds it only for a level. A level is "absent" if its files are missing."""
    lacks: Phrase = NOTHING
    """This message says which files an absent level lacks."""
    errors: list[Finding] = []
    blank: Blank | None = None
    uri: str = ""
    """The URI names the file to show in the build directory. It is empty unless the command keeps that file current."""

    @property
    def task(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def is_offered(self) -> bool:
        return self.state in ("asked", "needed", "failed")


class Contents(Struct):
    subjects: list[Subject] = []
    move_titles: list[str] = []


def of_build(inputs: Inputs, steps: list[Step], asked: Collection[str], offers_all: bool) -> Contents:
    """With `offers_all`, the page offers all that the steps have built, and not only the tasks in `asked`."""
    by_name, contents = {step.name: step for step in steps}, Contents(list(_subjects(inputs)))
    for subject in contents.subjects:
        if not ((step := by_name.get(subject.task)) and (offers_all or subject.task in asked)):
            continue
        if not step.done:
            subject.state, subject.errors = "failed", [need.error for need in reachable([step]) if need.error]
            continue
        subject.state = "asked" if subject.task in asked else "needed"
        if subject.kind == "effect" and (read := by_name[f"read:effect/{subject.name}"].done):
            subject.blank = blank_of_effect(read.value(Summary))
    with suppress(BuildError):  # The clips then have no titles either.
        contents.move_titles = [move.title for move in inputs.game.roster.moves if move.title]
    return contents


def _subjects(inputs: Inputs) -> Iterator[Subject]:
    with suppress(BuildError):  # The build shows that error.
        catalogue = inputs.game.catalogue
        for level in catalogue.levels:
            subject = Subject("level", level.id, level.name, level.stage, level.aliases)
            is_present = level.id in inputs.levels.present
            yield subject if is_present else replace(subject, state="absent", lacks=catalogue.missing[level.stage])
    for kind in _ASSETS:
        with suppress(BuildError):  # A command that needs this kind has been refused with that error.
            yield from (Subject(kind, name, title) for name, title in sorted(inputs.game.titles(kind).items()))


def for_the_page(contents: Contents, build: Path) -> dict[str, Any]:
    """Returns the subjects with their files, and the spellings under which the page finds each Chinese text."""
    names = (text for it in contents.subjects for text in (it.name, it.title, *it.aliases))
    return {
        "subjects": [_with_file(subject, build) for subject in contents.subjects],
        "forms": {text: search_forms(text) for text in (*names, *contents.move_titles) if not text.isascii()},
    }


def _with_file(subject: Subject, build: Path) -> Subject:
    if not subject.is_offered or subject.blank == "no elements":
        return subject
    kind, name = subject.kind, subject.name
    path = layout.level(name, "level.json") if kind == "level" else layout.asset(kind, name, ".gltf")
    if (build / path).is_file():
        return replace(subject, uri=uri(path, ""))
    # An output that was built may still not be in place: it waits for a level or for another output that has failed.
    return replace(subject, state="not asked" if subject.state == "needed" else "failed")
