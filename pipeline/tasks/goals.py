"""From the words on the command line to requests and steps."""

from contextlib import suppress

import msgspec

from pipeline.engine.inventory import Request, escaped
from pipeline.findings import BuildError, unknown
from pipeline.settings.loading import FIGHTER_CHOICES
from pipeline.tasks.kinds import KINDS
from pipeline.tasks.requests import request_for, split
from pipeline.tasks.subjects import packed_asset
from pipeline.tasks.workspace import Workspace


def requests_for(ws: Workspace, words: list[str]) -> list[Request]:
    named = [split(word) for word in words or ["level"]]
    if "object" in ws.config.variables and not any(kind == "pack" and name and "/" not in name for kind, name in named):
        raise BuildError("object= goes with one level's pack, as in: doit pack:14 object=NAME")
    for variable in ws.config.variables.keys() & {"format", *FIGHTER_CHOICES}:
        example = "pack:15" if variable == "format" else "fighter:p0"
        takers = [f"{kind}:{name}" for kind, name in named if kind in KINDS and variable in KINDS[kind].choices]
        if not any(variable == "format" or "fighter" in word for word in takers):
            raise BuildError(f"{variable}= goes with a task such as {example}.")
    befores = ["", *("" if name else kind for kind, name in named)]
    requests = [
        request for word, before in zip(named, befores, strict=False) for request in requests_of(ws, *word, before)
    ]
    for level_id, file in ws.replaced_levels.items() if "map" in ws.config.variables else ():
        ws.notes.append(f"The map {file} takes the place of the game's own level {level_id}.")
    return requests


def requests_of(ws: Workspace, kind: str, name: str, before: str = "") -> list[Request]:
    """`before` is the word before this one, if that has no colon."""
    if kind not in KINDS and ws.levels_called(kind):
        meant = before if before in KINDS and KINDS[before].subjects.has_levels else "level"
        raise BuildError(f'There is no task "{kind}". Did you mean "{meant}:{kind}"?')
    if kind not in KINDS:
        raise unknown("task", kind, [*KINDS, "check"])
    requests = [typed_request(ws, kind, subject) for subject in KINDS[kind].subjects.find(ws, name)]
    for other in KINDS[kind].includes:
        _ = ws.game
        with suppress(BuildError):  # The report meets this error again, and shows it.
            requests += [typed_request(ws, other, subject) for subject in KINDS[other].subjects.default(ws)]
    return requests


def typed_request(ws: Workspace, kind: str, subject: str) -> Request:
    typed = {name: ws.config.variables[name] for name in KINDS[kind].choices if name in ws.config.variables}
    if "/" in subject and packed_asset(ws, subject):
        typed.pop("object", None)
    return with_map(ws, request_for(kind, subject, typed))


def with_map(ws: Workspace, request: Request) -> Request:
    """With the file of the map that it is now made from, if any."""
    stage = ws.game.stages.get(KINDS[request.kind].subjects.stage(ws, request.subject)) if ws.maps else None
    choices = {name: value for name, value in request.choices.items() if name != "map"}
    if stage and stage.main.root == "map":
        choices["map"] = escaped(stage.main.stored_at)
    return msgspec.structs.replace(request, choices=choices)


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
