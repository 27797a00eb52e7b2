"""Our tasks as ordinary doit tasks: for doit's own `list`, `help` and completion, and for users' tasks to depend on."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from pipeline.commands import console, driver
from pipeline.commands.runner import RunOptions, task_name
from pipeline.commands.variables import typed_config
from pipeline.findings import BuildError
from pipeline.settings.loading import Config
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.requests import split
from pipeline.tasks.subjects import LEVELS
from pipeline.tasks.workspace import Workspace

_DOCS = {kind.name: kind.doc for kind in KINDS.values()}
_DOCS["check"] = "What is wrong in the sources, without building. json=FILE writes it for tools."


def is_ours(word: str) -> bool:
    return split(word)[0] in _DOCS


def described(ws: Workspace, options: RunOptions) -> Iterator[dict[str, Any]]:
    for kind, doc in _DOCS.items():
        subjects = KINDS[kind].subjects if kind in KINDS else LEVELS
        named = {name: title for name, title in subjects.offered(ws).items() if name}
        yield {"basename": kind, "doc": doc} | ({"name": None} if named else building(kind, options))
        for name, title in named.items():
            task = {"basename": kind, "name": task_name(name), "doc": console.plain(title)}
            yield task | building(f"{kind}:{name}", options)


def building(word: str, options: RunOptions) -> dict[str, Any]:
    """The task always runs: a no-op is cheap, and still has its warnings to report."""
    return {"actions": [(_build, [word, options])]}


def _build(word: str, options: RunOptions) -> bool:
    try:
        return check_then_build(typed_config(), [word], options, partial(driver.run, options=options))
    except BuildError as error:
        console.complain(f"error: {error}")
        return False


def check_then_build(
    config: Config, words: list[str], options: RunOptions, build: Callable[[Config, list[str]], driver.Result]
) -> bool:
    """The checks among them first, and then, if those pass, the rest."""
    checks = {word: name for word in words for kind, name in [split(word)] if kind == "check"}
    if checks:
        from pipeline.commands.check import check

        passed = check(config, list(checks.values()), options)
        if not passed or checks.keys() >= set(words):
            return passed
    return build(config, [word for word in words if word not in checks]).succeeded
