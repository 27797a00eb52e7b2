"""A request's choices are those that are typed now, and those that it keeps from an earlier command."""

from collections.abc import Iterable

from msgspec.structs import replace

from pipeline.engine.inventory import Request
from pipeline.requests import paths
from pipeline.requests.kinds import KINDS, type_of
from pipeline.settings.choices import CHOICES, ENGINE_CHOICES, Choices
from pipeline.steps.inputs import Inputs
from pipeline.steps.level_settings import in_settings_file


def typed_for(inputs: Inputs, kind: str, subject: str) -> Choices:
    """Returns the command's variables that an output takes. An empty value clears the choice."""
    variables = inputs.config.variables
    return {name: variables[name] for name in CHOICES if name in variables and KINDS[kind].takes(name, subject)}


def with_typed(inputs: Inputs, request: Request) -> Request:
    """Returns the request with the command's choices added. They replace its own choices of the same names."""
    typed = typed_for(inputs, request.kind, request.subject)
    typed = {name: value for name, value in typed.items() if not CHOICES[name].names_an_output}
    choices = {name: value for name, value in (request.choices | typed).items() if value}
    if inputs.config.variables.get("map") == "":
        choices.pop("map", None)
    in_file = {name: said for name, said in request.in_file.items() if name not in typed}
    return as_things_are(inputs, replace(request, choices=choices, in_file=in_file))


def as_things_are(inputs: Inputs, request: Request) -> Request:
    """Returns the request without the choices that the settings file has changed, and with its stage's map."""
    if not (request.choices or inputs.maps) or (stage := stage_of(inputs, request)) not in inputs.game.stages:
        return request
    changed = changed_in_file(inputs, request)
    choices = {name: value for name, value in request.choices.items() if name not in (*changed, "map")}
    if (source := inputs.game.stages[stage].main).root == "map":
        choices["map"] = paths.stored(source.stored_at, inputs.settings.build)
    return replace(request, choices=choices, in_file=_in_file(inputs, request, choices))


def changed_in_file(inputs: Inputs, request: Request) -> list[str]:
    now = _in_file(inputs, request, request.in_file)
    return [name for name in now if now[name] != request.in_file[name]]


def stage_of(inputs: Inputs, request: Request) -> str:
    """Returns the stage that a request is made from, or an empty name."""
    if type_of(request) == "level" and (level := inputs.levels.present.get(request.subject)):
        return level.stage
    return request.subject if type_of(request) == "stage" else ""


def _in_file(inputs: Inputs, request: Request, names: Iterable[str]) -> dict[str, str]:
    names = [name for name in names if name in ENGINE_CHOICES]
    level = inputs.levels.present.get(request.subject) if names else None
    return {name: in_settings_file(inputs, level, name) for name in names} if level else {}
