"""This module offers our tasks as ordinary doit tasks.

doit's own `list`, `help` and completion need them in that form, and so do users' tasks that depend on ours.
"""

from collections.abc import Callable, Collection, Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from pipeline.commands import console, driver, results
from pipeline.commands.runner import RunOptions, task_name
from pipeline.commands.variables import typed_config
from pipeline.findings import BuildError
from pipeline.phrases import phrase
from pipeline.requests.asking import Words
from pipeline.requests.kinds import KINDS
from pipeline.requests.subjects import EDITABLE, LEVELS
from pipeline.requests.words import split
from pipeline.settings import loading
from pipeline.settings.loading import Config
from pipeline.steps.inputs import Inputs

_DOCS = {kind.name: kind.doc for kind in KINDS.values()}
_DOCS["check"] = phrase("What is wrong in the sources, without building. json=FILE writes it for tools.")
_DOCS["edit"] = phrase("A stage as one GLB to edit, written into the mod that to=FOLDER names.")


def is_ours(word: str) -> bool:
    return split(word)[0] in _DOCS


def described(inputs: Inputs, options: RunOptions, typed: Collection[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each task with the word that builds it. A group has no word."""
    for kind, doc in _DOCS.items():
        subjects = KINDS[kind].subjects if kind in KINDS else EDITABLE if kind == "edit" else LEVELS
        named = {name: title for name, title in subjects.offered(inputs).items() if name}
        group = {"basename": kind, "doc": console.shown(doc)}
        yield ("", group | {"name": None}) if named else (kind, group | building(kind, options, typed))
        for name, title in named.items():
            task = {"basename": kind, "name": task_name(name), "doc": console.plain(title)}
            yield f"{kind}:{name}", task | building(f"{kind}:{name}", options, typed)


def building(word: str, options: RunOptions, typed: Collection[str]) -> dict[str, Any]:
    """Returns the actions of the task for `word`.

    The task always runs, since a no-op build is cheap and still has warnings to report. `typed` are the command's own
    words. An output that one of those words only depends on keeps its earlier choices.
    """
    is_named = any(word.partition(":")[0] == own or fnmatchcase(word, own) for own in typed)
    return {"actions": [(_build, [Words([word]) if is_named else Words(implied=[word]), options])]}


def _build(words: Words, options: RunOptions) -> bool:
    try:
        return check_then_build(typed_config(), words, options, partial(driver.run, options=options))
    except BuildError as error:
        console.show([error.finding])
        return False


def check_then_build(
    config: Config, words: Words, options: RunOptions, build: Callable[[Config, Words], results.Result]
) -> bool:
    """Runs `edit` and `check`, which publish nothing, and then, if those succeed, builds the rest."""
    edits, checks = (
        {word: name for word in (*words.named, *words.implied) for kind, name in [split(word)] if kind == wanted}
        for wanted in ("edit", "check")
    )
    rest = Words(*([word for word in own if word not in edits | checks] for own in (words.named, words.implied)))
    if edits:
        from pipeline.commands.edit import edit

        if not edit(config, list(edits.values()), options):
            return False
        config = loading.load({name: value for name, value in config.variables.items() if name != "mod"})
    if checks:
        from pipeline.commands.check import check

        if not check(config, list(checks.values()), options):
            return False
    return build(config, rest).succeeded if rest or not words else True
