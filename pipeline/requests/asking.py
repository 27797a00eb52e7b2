"""This module makes requests from the words on the command line and from what the build directory remembers."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.inventory import Product, Request
from pipeline.findings import BuildError, unknown
from pipeline.phrases import either, phrase
from pipeline.requests import choosing
from pipeline.requests.following import follow_levels
from pipeline.requests.kinds import KINDS, type_of
from pipeline.requests.words import request_for, split
from pipeline.settings.choices import CHOICES
from pipeline.steps.inputs import Inputs

EVERY_LEVEL = "level"


class Words(Struct, frozen=True):
    """The words are a command's tasks. A command with no tasks builds every level and refreshes everything else."""

    named: Sequence[str] = ()
    implied: Sequence[str] = ()
    """The command needs these tasks, but the user did not type them. Their outputs keep their choices."""

    def __bool__(self) -> bool:
        return bool(self.named or self.implied)

    @property
    def choices_go_to_all(self) -> bool:
        return not self or any(KINDS[kind].includes for kind, _ in map(split, self.named) if kind in KINDS)


class Asked(Struct, frozen=True):
    words: Words
    requests: list[Request]
    """The command builds these requests in any case."""
    named: frozenset[str]
    """The user typed these requests by name, so their earlier choices are dropped."""
    earlier: dict[str, Product]
    wanted: dict[str, Request]
    """This has every request, earlier or new, with the choices that the request has from now on."""
    lost: frozenset[str]
    """These earlier requests are for levels that the game no longer lists."""


def ask(inputs: Inputs, words: Words) -> Asked:
    earlier = follow_levels(inputs)
    wanted = {name: product.request for name, product in earlier.products.items() if product.request.kind in KINDS}
    for name in wanted.keys() - earlier.lost:
        with suppress(BuildError):  # With a damaged level table, a request stays as it is.
            renew = choosing.with_typed if words.choices_go_to_all else choosing.as_things_are
            wanted[name] = renew(inputs, wanted[name])
    named = [request for pair in _with_word_before(words.named) for request in requests_of(inputs, *pair)]
    implied = [request for word in (words.implied if words else [EVERY_LEVEL]) for request in requests_of(inputs, word)]
    requests = {request.name: request for request in named}
    for request in (*implied, *included_in(inputs, [*named, *implied])):
        kept = request if request.name in earlier.lost else wanted.get(request.name, request)
        requests.setdefault(request.name, choosing.with_typed(inputs, kept))
    wanted |= requests
    _require_takers(inputs, words, list((wanted if words.choices_go_to_all else requests).values()))
    names, lost = frozenset(request.name for request in named), frozenset(earlier.lost - requests.keys())
    return Asked(words, list(requests.values()), names, earlier.products, wanted, lost)


def requests_of(inputs: Inputs, word: str, before: str = "") -> list[Request]:
    """Returns the requests that a word names, with the choices that are typed now. `before` is the previous word."""
    kind, name = split(word)
    if kind not in KINDS and inputs.levels.called(kind):
        meant = before if before in KINDS and KINDS[before].subjects.has_levels else EVERY_LEVEL
        raise BuildError(phrase('There is no task "{kind}". Did you mean "{meant}:{kind}"?', kind=kind, meant=meant))
    if kind == "edit":
        raise BuildError(
            phrase("This command cannot take `edit`, which is no output. Run it by itself: edit:sn14 to=MyMod")
        )
    if kind not in KINDS:
        raise unknown(phrase("task"), kind, [*KINDS, "check", "edit"])
    requests = []
    for subject in KINDS[kind].subjects.find(inputs, name):
        request = request_for(kind, subject, choosing.typed_for(inputs, kind, subject))
        if type_of(request) == "level" and name and inputs.levels.called(name):
            request = replace(request, word=name)
        requests.append(choosing.with_typed(inputs, request))
    return requests


def included_in(inputs: Inputs, requests: list[Request]) -> list[Request]:
    """Returns the other requests that `requests` include, without any choices."""
    included = []
    for kind in dict.fromkeys(other for request in requests for other in KINDS[request.kind].includes):
        _ = inputs.game
        with suppress(BuildError):  # The report meets this error again, and shows it.
            included += [request_for(kind, subject, {}) for subject in KINDS[kind].subjects.default(inputs)]
    return included


def word_for_file(inputs: Inputs, path: str) -> str | None:
    """Returns the task that writes a file of the build directory."""
    stems = {
        kind.stem_of(subject): f"{kind.name}:{subject}".removesuffix(":")
        for kind in KINDS.values()
        if path.partition("/")[0] == kind.stem.partition("/")[0]
        for subject in kind.subjects.offered(inputs)
    }
    ends = [end for end, character in enumerate(f"{path}/") if character in "./"]
    return next((stems[path[:end]] for end in reversed(ends) if path[:end] in stems), None)


def _with_word_before(words: Sequence[str]) -> list[tuple[str, str]]:
    return list(zip(words, ["", *map(str.lower, words)], strict=False))


def _require_takers(inputs: Inputs, words: Words, requests: list[Request]) -> None:
    for name, choice in CHOICES.items():
        takers = [request for request in requests if KINDS[request.kind].takes(name, request.subject)]
        if choice.names_an_output:
            is_of_one = any(split(word)[1] for word in (*words.named, *words.implied))
            takers = takers if words and (is_of_one or not choice.subject) else []
        if choice.examples and inputs.config.variables.get(name) and not takers:
            raise BuildError(
                phrase("{name}= goes with a task such as {example}.", name=name, example=either(choice.examples))
            )
