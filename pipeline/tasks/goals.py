"""From the words on the command line to requests and steps."""

from pipeline.engine.steps import Step
from pipeline.findings import BuildError, unknown
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.requests import Request, split
from pipeline.tasks.workspace import Workspace


def requests_for(ws: Workspace, words: list[str]) -> list[Request]:
    named, requests = [split(word) for word in words or ["level"]], []
    if "object" in ws.config.variables and not any(kind == "pack" and name for kind, name in named):
        raise BuildError("object= goes with one level's pack, as in: doit pack:14 object=NAME")
    for kind, name in named:
        if kind not in KINDS and ws.levels_called(kind):
            raise BuildError(f'There is no task "{kind}". Did you mean "level:{kind}"?')
        if kind not in KINDS:
            raise unknown("task", kind, [*KINDS, "check"])
        requests += [Request(kind, subject) for subject in KINDS[kind].subjects.find(ws, name)]
    return requests


def steps_for(ws: Workspace, words: list[str]) -> list[Step]:
    return [KINDS[request.kind].step(ws, request) for request in requests_for(ws, words)]


def with_index(ws: Workspace, steps: list[Step]) -> list[Step]:
    """Every build writes the index."""
    return [*steps, KINDS["index"].step(ws, Request("index", ""))]


def word_for_file(ws: Workspace, path: str) -> str | None:
    """The task that writes a file of the build directory."""
    stems = {
        kind.stem_of(subject): f"{kind.name}:{subject}".removesuffix(":")
        for kind in KINDS.values()
        if path.partition("/")[0] == kind.stem.partition("/")[0]
        for subject in kind.subjects.offered(ws)
    }
    ends = [end for end, character in enumerate(f"{path}/") if character in "./"]
    return next((stems[path[:end]] for end in reversed(ends) if path[:end] in stems), None)
