"""The game's loader imposes these rules on a level. `doit check` reports each rule that a level breaks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pipeline.findings import Finding
from pipeline.games.ballance import groups
from pipeline.games.ballance.formats.objects import Contents, Entity
from pipeline.games.ballance.stages import BARS
from pipeline.games.base import Progress, Verdict
from pipeline.phrases import Phrase, listed, phrase, term

_SCALE_TOLERANCE = 0.02
"""The scale of every retail floor is within 1% of 1."""


@dataclass
class _Breach:
    severity: Literal["error", "warning"]
    code: str
    message: Phrase
    consequence: Phrase
    remedy: Phrase
    stops_at: int = len(BARS)


def _hang(code: str, message: Phrase, bar: int, remedy: Phrase) -> _Breach:
    return _Breach("error", code, message, phrase("The loader hangs at bar {bar}.", bar=bar), remedy, bar)


def judge(contents: Contents, max_sectors: int) -> Verdict:
    sectors = groups.sector_groups(contents, max_sectors)
    breaches = [
        *_sectors(contents, sectors, max_sectors),
        *_reset_points(contents, len(sectors)),
        *_checkpoints(contents, len(sectors)),
        *_single(
            contents,
            groups.START,
            "start",
            4,
            phrase("There is no start, and by some accounts loading hangs at bar 4."),
        ),
        *_single(contents, groups.END, "end", 5, phrase("The level cannot be finished.")),
        *_death_boxes(contents),
        *_physics(contents),
        *_shared_with_placeholders(contents),
    ]
    findings = [Finding(b.severity, b.code, contents.file, None, b.message, b.consequence, b.remedy) for b in breaches]
    return Verdict(findings, Progress(list(BARS), min((breach.stops_at for breach in breaches), default=len(BARS))))


def _sectors(contents: Contents, reached: list[str], max_sectors: int) -> Iterator[_Breach]:
    patched = phrase("For a patched loader, set max_sectors=999.")
    if len(reached) > max_sectors:
        yield _hang(
            "too-many-sectors",
            phrase("Sector_01 to {reached} all exist.", reached=reached[-1]),
            1,
            phrase("Use at most 8 sectors. {patched}", patched=patched),
        )
    if beyond := sorted(set(filter(groups.SECTOR.fullmatch, contents.groups)) - set(reached)):
        full = len(reached) >= max_sectors
        cause = (
            phrase("the loader stops after {sector}", sector=reached[-1])
            if full
            else phrase("there is no Sector_{number:02}", number=len(reached) + 1)
        )
        remedy = patched if full else phrase("Number the sectors from 01 without a gap; an empty one counts.")
        message = phrase("{beyond} cannot be reached: {cause}.", beyond=listed(beyond), cause=cause)
        yield _Breach("error", "sector-gap", message, phrase("The loader ignores what is in them."), remedy)
    homes: dict[int, list[str]] = {}
    for group in reached:
        for entity in contents.members(group):
            homes.setdefault(entity.index, []).append(group)
    for kind, entity in groups.placeholders(contents):
        if entity.index not in homes:
            message = phrase(
                "{entity}, of {kind}, is in no sector that the loader reaches.", entity=entity.name, kind=kind
            )
            yield _hang("no-sector", message, 1, phrase("Add it to a Sector group."))
    for index, names in homes.items():
        if len(names) > 1:
            message = phrase("{name} is in {names}.", name=contents.entities[index].name, names=listed(names))
            consequence = phrase("It appears only in {name}.", name=names[-1])
            yield _Breach(
                "warning",
                "several-sectors",
                message,
                consequence,
                phrase("Keep it in one, and copy it for the others."),
            )


def _reset_points(contents: Contents, sectors: int) -> Iterator[_Breach]:
    members = contents.members(groups.RESET_POINTS)
    if not members:
        message, remedy = (
            phrase("{reset_points} is empty.", reset_points=groups.RESET_POINTS),
            phrase("Add PR_Resetpoint_01, and one for each later sector."),
        )
        yield _Breach("error", "no-reset-points", message, phrase("The level does not load."), remedy, stops_at=1)
        return
    consequence = phrase("Its sector has no place for the ball, and later sectors' models may not be loaded.")
    yield from _numbered(members, "PR_Resetpoint", sectors, "reset-points", consequence)


def _checkpoints(contents: Contents, sectors: int) -> Iterator[_Breach]:
    members = contents.members(groups.CHECKPOINTS)
    if not members:
        consequence = phrase(
            "The level loads, but the start flames are bare triangles and the pause menu does not open."
        )
        remedy = phrase("Add PC_TwoFlames_01, even to a level of one sector.")
        yield _Breach(
            "error",
            "no-checkpoints",
            phrase("{checkpoints} is empty.", checkpoints=groups.CHECKPOINTS),
            consequence,
            remedy,
        )
        return
    yield from _model_name(members[0], groups.CHECKPOINTS, "checkpoints", 3)
    yield from _numbered(members, "PC_TwoFlames", sectors - 1, "checkpoints", phrase("A sector cannot be entered."))


def _numbered(members: list[Entity], stem: str, due: int, code: str, consequence: Phrase) -> Iterator[_Breach]:
    """Checks the numbers in the members' names. The loader uses each number as a row of its table."""
    counts = Counter(groups.number_of(entity) for entity in members)
    remedy = phrase("Name them {stem}_01 to {stem}_{due:02}, each once.", stem=stem, due=max(due, 1))
    for number in range(1, due + 1):
        if not counts[number]:
            yield _Breach(
                "error", code, phrase("{stem}_{number:02} is missing.", stem=stem, number=number), consequence, remedy
            )
    for entity in members:
        row = groups.number_of(entity)
        if not row or counts[row] > 1:
            fault = (
                phrase("{entity} shares its number with another.", entity=entity.name)
                if row
                else phrase("{entity} has no number as the third part of its name.", entity=entity.name)
            )
            yield _Breach(
                "error",
                code,
                fault,
                phrase("A row stays unset. {consequence}", consequence=consequence),
                remedy,
            )
        elif row > due:
            message = phrase("{entity} has no sector.", entity=entity.name)
            yield _Breach(
                "warning",
                f"surplus-{code}",
                message,
                phrase("It is not used."),
                phrase("Remove it, unless the level has one sector."),
            )
        elif entity.name != f"{stem}_{row:02}":
            yield _Breach(
                "warning",
                code,
                phrase("{entity} is not called {stem}_{row:02}.", entity=entity.name, stem=stem, row=row),
                phrase("Tools may not know it."),
                remedy,
            )


def _single(contents: Contents, group: str, code: str, bar: int, if_empty: Phrase) -> Iterator[_Breach]:
    members, remedy = (
        contents.members(group),
        phrase("Put exactly {landmark}_01 in it.", landmark=groups.LANDMARKS[group]),
    )
    if not members:
        yield _Breach("error", code, phrase("{group} is empty.", group=group), if_empty, remedy)
        return
    yield from _model_name(members[0], group, code, bar)
    for extra in members[1:]:
        yield _Breach(
            "warning",
            code,
            phrase("{extra} is a second member of {group}.", extra=extra.name, group=group),
            phrase("The loader drops it."),
            remedy,
        )


def _model_name(first: Entity, group: str, code: str, bar: int) -> Iterator[_Breach]:
    """The loader takes the model's file name from the first member's name."""
    model = groups.LANDMARKS[group]
    if first.name[:-3].lower() != model.lower():
        message = phrase(
            '{first}, the first of {group}, makes the loader ask for "{asked}.nmo".',
            first=first.name,
            group=group,
            asked=first.name[:-3],
        )
        yield _Breach(
            "error",
            code,
            message,
            phrase("That is the wrong model: loading stops at bar {bar}.", bar=bar),
            phrase("Call it {model}_01.", model=model),
            bar,
        )


def _death_boxes(contents: Contents) -> Iterator[_Breach]:
    known = {*groups.PLACEHOLDERS, *groups.LANDMARKS, groups.RESET_POINTS, *groups.PHYSICS, "Shadow"}
    known |= {*groups.HIT_SOUNDS, *groups.ROLL_SOUNDS, *filter(groups.SECTOR.fullmatch, contents.groups)}
    others = {name: set(members) for name, members in contents.groups.items() if name in known}
    for entity in contents.members(groups.DEATH_BOXES):
        if also := [name for name, members in others.items() if entity.index in members]:
            message = phrase(
                "{entity} is in {death_boxes} and in {also}.",
                entity=entity.name,
                death_boxes=groups.DEATH_BOXES,
                also=listed(also),
            )
            yield _Breach(
                "error",
                "death-box",
                message,
                phrase("The game crashes on load."),
                phrase("Keep it in one."),
                len(BARS) - 1,
            )


def _physics(contents: Contents) -> Iterator[_Breach]:
    for group in groups.PHYSICS:
        for entity in contents.members(group):
            mesh, subject = (
                contents.meshes.get(entity.mesh),
                phrase("{entity}, of {group},", entity=entity.name, group=group),
            )
            if mesh is None or not len(mesh.faces):
                consequence = phrase("It and the members after it get no collision.")
                yield _Breach(
                    "error",
                    "physics-no-mesh",
                    phrase("{subject} has no mesh.", subject=subject),
                    consequence,
                    phrase("Take it out of the group."),
                )
                continue
            if loose := len(mesh.positions) - len(np.unique(mesh.faces[:, :3])):
                message = phrase("{subject} has {loose} vertices that no face uses.", subject=subject, loose=loose)
                yield _Breach(
                    "error",
                    "physics-loose-vertex",
                    message,
                    phrase("It gets no collision."),
                    phrase("Delete loose vertices."),
                )
            if np.abs(np.linalg.norm(entity.matrix[:3], axis=1) - 1).max() > _SCALE_TOLERANCE:
                consequence = phrase("Its collision differs from what is drawn.")
                yield _Breach(
                    "warning",
                    "physics-scale",
                    phrase("{subject} is scaled.", subject=subject),
                    consequence,
                    phrase("Apply the scale to its mesh."),
                )
    for extra in contents.members(groups.STOPPERS)[1:]:
        message = phrase("{extra} is a second member of {stoppers}.", extra=extra.name, stoppers=groups.STOPPERS)
        yield _Breach(
            "warning",
            "stoppers",
            message,
            phrase("Only the first makes a sound."),
            phrase("Join them into one object."),
        )


def _shared_with_placeholders(contents: Contents) -> Iterator[_Breach]:
    def resources(entity: Entity) -> dict[int, str]:
        mesh = contents.meshes.get(entity.mesh)
        if mesh is None:
            return {}
        materials = {slot: contents.materials[slot] for slot in mesh.materials if slot in contents.materials}
        textures = {used.texture: "texture" for used in materials.values() if used.texture in contents.textures}
        return {entity.mesh: "mesh"} | dict.fromkeys(materials, "material") | textures

    replaced = (*groups.PLACEHOLDERS, *groups.LANDMARKS, groups.RESET_POINTS)
    stand_ins = {entity.index: entity for group in replaced for entity in contents.members(group)}
    doomed = {resource: entity for _, entity in groups.placeholders(contents) for resource in resources(entity)}
    for entity in contents.entities.values():
        shared = [(kind, doomed[index]) for index, kind in resources(entity).items() if index in doomed]
        if shared and entity.index not in stand_ins:
            kind, owner = shared[0]
            message = phrase(
                "{entity} shares a {kind} with the placeholder {owner}.",
                entity=entity.name,
                kind=term(kind),
                owner=owner.name,
            )
            consequence = phrase("The {kind} is deleted with the placeholder, so it is drawn wrongly.", kind=term(kind))
            yield _Breach(
                "warning",
                "shared-with-placeholder",
                message,
                consequence,
                phrase("Give it its own {kind}.", kind=term(kind)),
            )
