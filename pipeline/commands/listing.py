"""Our tasks as doit's own `list`, `help` and shell completion see them, and as tasks in dodo.py may depend on them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from doit.exceptions import InvalidCommand

from pipeline.commands import console, session
from pipeline.commands.base import typed_config
from pipeline.commands.runner import RunOptions, task_name
from pipeline.engine.forecast import forecast
from pipeline.findings import BuildError
from pipeline.tasks import goals, workspace

DOIT_CONFIG = {"default_tasks": ["level"], "backend": "json", "verbosity": 2}
_DOCS = goals.KINDS | {"check": "What is wrong in the sources, without building. json=FILE writes it for tools."}


def pipeline_tasks() -> Iterator[dict[str, Any]]:
    console.prepare()
    try:
        with workspace.opened(typed_config()) as ws:
            levels = {level.id: level.name for level in ws.present_levels}
            named = dict.fromkeys(("level", "pack", "probe", "check"), levels) | {
                "stage": dict.fromkeys(ws.game.stages, ""),
                "model": dict.fromkeys(ws.game.models, ""),
                "texture": dict.fromkeys(ws.game.images(), ""),
            }
    except BuildError as error:
        raise InvalidCommand(console.plain(str(error))) from None
    for kind, doc in _DOCS.items():
        yield {"basename": kind, "doc": doc} | ({"name": None} if named.get(kind) else _task(kind))
        for name, title in named.get(kind, {}).items():
            yield {"basename": kind, "name": task_name(name), "doc": console.plain(title)} | _task(f"{kind}:{name}")


# This is how doit finds a task creator that is not called task_something.
pipeline_tasks.create_doit_tasks = pipeline_tasks  # type: ignore[attr-defined]


def _task(word: str) -> dict[str, Any]:
    return {"actions": [(_build, [word])], "uptodate": [partial(_is_fresh, word)]}


def _build(word: str) -> bool:
    from pipeline.commands.check import check

    try:
        if word.startswith("check"):
            return check(typed_config(), [word[len("check:") :]])
        return session.run(typed_config(), [word], RunOptions()).succeeded
    except BuildError as error:
        console.complain(f"error: {error}")
        return False


def _is_fresh(word: str) -> bool:
    try:
        with workspace.opened(typed_config()) as ws:
            return all(step.verdict == "fresh" for step in forecast(ws.build, goals.resolve(ws, [word]).steps).values())
    except BuildError:
        return False
