"""Remarks are what a build says about its requests: what they turned out to mean, and what became of their choices."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress

from pipeline import layout
from pipeline.engine.inventory import Inventory, Product, Request
from pipeline.findings import BuildError, Finding
from pipeline.phrases import NOTHING, Phrase, listed, phrase
from pipeline.requests import choosing
from pipeline.requests.asking import Asked
from pipeline.requests.kinds import KINDS, type_of
from pipeline.requests.words import as_typed
from pipeline.settings.choices import CHOICES, Choices
from pipeline.steps import level_settings
from pipeline.steps.inputs import Inputs


def on_requests(inputs: Inputs, asked: Asked) -> tuple[list[Phrase], list[Finding]]:
    """Returns notes and warnings. If a level is named by itself, a mode that the level does not offer is refused."""
    notes: list[Phrase] = []
    levels = [request for request in asked.requests if type_of(request) == "level"]
    alone = [request for request in levels if request.word and request.name in asked.named]
    for request in alone:
        level = inputs.levels.present[request.subject]
        settings = level_settings.resolve(inputs, level, request.choices)
        if settings.refused_mode:
            raise level_settings.not_offered(level, settings.refused_mode, *inputs.config.place("mode"))
        notes.append(
            phrase(
                "Level {level} is {title} ({names}).",
                level=level.id,
                title=level.name,
                names=listed(filter(None, [level.stage, settings.options.mode])),
            )
        )
    are_many = len(alone) < len(levels) and not (asked.words.implied and not asked.words.named)
    notes += inputs.game.catalogue.notes if levels else []
    notes += _on_many_levels(inputs, levels) if are_many else []
    for request in (request for request in asked.requests if type_of(request) == "fighter"):
        with suppress(BuildError):  # The fighter's own step fails with the same error.
            for files in inputs.assets_at(request.subject) or [inputs.game.assets("fighter")[request.subject]]:
                inputs.game.with_choices(files, request.choices, notes)
    for level_id, file in inputs.levels.replaced.items() if inputs.config.variables.get("map") else ():
        notes.append(
            phrase("The map {file} takes the place of the game's own level {level_id}.", file=file, level_id=level_id)
        )
    return notes + _on_kept_choices(inputs, asked), inputs.game.catalogue.findings if are_many else []


def _on_many_levels(inputs: Inputs, requests: list[Request]) -> Iterator[Phrase]:
    if absent := [level.id for level in inputs.levels.absent]:
        yield phrase("Levels without files, left out: {absent}.", absent=listed(absent, 30))
    refusing: dict[str, dict[str, None]] = {}
    for request in requests:
        with suppress(BuildError):  # The error fails only this level, when it is planned.
            level = inputs.levels.present[request.subject]
            if mode := level_settings.resolve(inputs, level, request.choices).refused_mode:
                refusing.setdefault(mode, {})[level.id] = None
    for mode, ids in refusing.items():
        yield phrase(
            "Levels that do not offer {mode}, built in their default mode: {ids}.", mode=mode, ids=listed(ids, 30)
        )


def _on_kept_choices(inputs: Inputs, asked: Asked) -> list[Phrase]:
    requests = asked.requests if asked.words else asked.wanted.values()
    kept = {
        request.name: {name: value for name, value in _own(request).items() if name not in inputs.config.variables}
        for request in requests
    }
    return [
        phrase("Kept {words}, as typed earlier, for {names}.", words=words, names=names)
        for words, names in _by_choices(kept)
    ]


def on_changes(inputs: Inputs, asked: Asked, new: Inventory) -> tuple[list[Phrase], list[Finding]]:
    """Returns notes on the choices that a publication has dropped, and warnings of the levels that it has moved."""
    named, by_file, others = (dict[str, Choices]() for _ in range(3))
    notes, moves = [], []
    for name, was in asked.earlier.items():
        now = new.products.get(name, was)
        for choice in _own(was.request).keys() - now.request.choices.keys():
            is_by_file = choice in choosing.changed_in_file(inputs, was.request)
            group = named if name in asked.named else by_file if is_by_file else others
            group.setdefault(name, {})[choice] = was.request.choices[choice]
        if was.files and now.files and was.level and now.level:
            if was.level.id != now.level.id:
                moves.append(_moved(now, was.level.id))
            elif was.level.stage != now.level.stage and now.request.word.isdigit():
                notes.append(
                    phrase(
                        "{name} now holds {new_title}, in place of {old_title}. A number stays as typed.",
                        name=name,
                        new_title=now.level.name,
                        old_title=was.level.name,
                    )
                )
    reasons = (
        phrase(", because it was not typed again"),
        phrase(", because {file} has changed that choice", file=inputs.config.file.path),
        NOTHING,
    )
    for group, reason in zip((named, by_file, others), reasons, strict=True):
        notes += [
            phrase("Dropped {words} for {names}{reason}.", words=words, names=names, reason=reason)
            for words, names in _by_choices(group)
        ]
    return notes, moves


def on_failures(inputs: Inputs, asked: Asked, failed: Collection[str]) -> Iterator[Phrase]:
    """Yields advice on how to drop each failed request that comes from an earlier command."""
    file, unbidden = os.path.join(inputs.settings.build, layout.REQUESTS), []
    for request in (asked.wanted[name] for name in failed if name in asked.earlier and name not in asked.named):
        if kept := {name: value for name, value in _own(request).items() if name not in inputs.config.variables}:
            yield (
                phrase(
                    "{request} has {choices} from an earlier command, which {file} remembers. "
                    "To drop that, build `{task}` again without it. To drop the output, run `clean {task}`.",
                    request=request.name,
                    choices=as_typed(kept),
                    file=file,
                    task=_task(request),
                )
            )
        elif request not in asked.requests and not KINDS[request.kind].is_implied:
            unbidden.append(request)
    if unbidden:
        yield (
            phrase(
                "An earlier command asked for {names}, and {file} remembers that. "
                "To drop an output, clean it, as in `clean {task}`.",
                names=listed(request.name for request in unbidden),
                file=file,
                task=_task(unbidden[0]),
            )
        )


def _moved(now: Product, old_id: str) -> Finding:
    kind, request = KINDS[now.request.kind], now.request
    assert now.level
    message = phrase(
        "{name} ({stage}) was level {old_id}, and is now level {subject}.",
        name=now.level.name,
        stage=now.level.stage,
        old_id=old_id,
        subject=request.subject,
    )
    consequence = phrase("Its output has moved to {place}.", place=kind.stem_of(request.subject))
    remedy = phrase("Scenes in your engine still use the old id {old_id}. Point them at the new one.", old_id=old_id)
    return Finding("warning", "moved-level", kind.stem_of(old_id), None, message, consequence, remedy, request.name)


def _own(request: Request) -> Choices:
    """Returns the choices that are not a part of the output's name."""
    return {k: value for k, value in request.choices.items() if not (k in CHOICES and CHOICES[k].names_an_output)}


def _task(request: Request) -> str:
    naming = as_typed({name: value for name, value in request.choices.items() if name not in _own(request)})
    return f"{request.kind}:{request.subject}".removesuffix(":") + f" {naming}".rstrip()


def _by_choices(choices: dict[str, Choices]) -> list[tuple[str, Phrase]]:
    groups: dict[str, list[str]] = {}
    for name, own in choices.items():
        if own:
            groups.setdefault(as_typed(own), []).append(name)
    return [(words, listed(names)) for words, names in groups.items()]
