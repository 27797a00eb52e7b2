"""The rules that the game's loader imposes on a level, for `doit check`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pipeline.findings import Finding, listed
from pipeline.games.ballance import groups
from pipeline.games.ballance.formats.objects import Contents, Entity
from pipeline.games.ballance.stages import BARS
from pipeline.games.base import Progress, Verdict

_HANGS = "The loader hangs at bar {}."
_SCALE_TOLERANCE = 0.02
"""Retail floors are within 1%."""
_GAME_GROUP = re.compile(r"Sector_\d+|Sound_(Hit|Roll)ID_0[1-3]|Shadow")


@dataclass
class _Breach:
    severity: Literal["error", "warning"]
    code: str
    message: str
    consequence: str
    remedy: str
    stops_at: int = len(BARS)


def _hang(code: str, message: str, bar: int, remedy: str) -> _Breach:
    return _Breach("error", code, message, _HANGS.format(bar), remedy, bar)


def judge(contents: Contents, max_sectors: int) -> Verdict:
    sectors = groups.sector_groups(contents, max_sectors)
    breaches = [
        *_sectors(contents, sectors, max_sectors),
        *_reset_points(contents, len(sectors)),
        *_checkpoints(contents, len(sectors)),
        *_single(contents, groups.START, "start", 4, "There is no start, and by some accounts loading hangs at bar 4."),
        *_single(contents, groups.END, "end", 5, "The level cannot be finished."),
        *_death_boxes(contents),
        *_physics(contents),
        *_shared_with_placeholders(contents),
    ]
    findings = [Finding(b.severity, b.code, contents.file, None, b.message, b.consequence, b.remedy) for b in breaches]
    return Verdict(findings, Progress(list(BARS), min((breach.stops_at for breach in breaches), default=len(BARS))))


def _sectors(contents: Contents, reached: list[str], max_sectors: int) -> Iterator[_Breach]:
    patched = "For a patched loader, set max_sectors=999."
    if len(reached) > max_sectors:
        yield _hang(
            "too-many-sectors", f"Sector_01 to {reached[-1]} all exist.", 1, f"Use at most 8 sectors. {patched}"
        )
    if beyond := sorted(set(filter(groups.SECTOR.fullmatch, contents.groups)) - set(reached)):
        full = len(reached) >= max_sectors
        cause = f"the loader stops after {reached[-1]}" if full else f"there is no Sector_{len(reached) + 1:02}"
        remedy = patched if full else "Number the sectors from 01 without a gap; an empty one counts."
        message = f"{listed(beyond)} cannot be reached: {cause}."
        yield _Breach("error", "sector-gap", message, "The loader ignores what is in them.", remedy)
    homes: dict[int, list[str]] = {}
    for group in reached:
        for entity in contents.members(group):
            homes.setdefault(entity.index, []).append(group)
    for kind, entity in groups.placeholders(contents):
        if entity.index not in homes:
            message = f"{entity.name}, of {kind}, is in no sector that the loader reaches."
            yield _hang("no-sector", message, 1, "Add it to a Sector group.")
    for index, names in homes.items():
        if len(names) > 1:
            message = f"{contents.entities[index].name} is in {listed(names)}."
            consequence = f"It appears only in {names[-1]}."
            yield _Breach(
                "warning", "several-sectors", message, consequence, "Keep it in one, and copy it for the others."
            )


def _reset_points(contents: Contents, sectors: int) -> Iterator[_Breach]:
    members = contents.members(groups.RESET_POINTS)
    if not members:
        message, remedy = f"{groups.RESET_POINTS} is empty.", "Add PR_Resetpoint_01, and one for each later sector."
        yield _Breach("error", "no-reset-points", message, "The level does not load.", remedy, stops_at=1)
        return
    consequence = "Its sector has no place for the ball, and later sectors' models may not be loaded."
    yield from _numbered(members, "PR_Resetpoint", sectors, "reset-points", consequence)


def _checkpoints(contents: Contents, sectors: int) -> Iterator[_Breach]:
    members = contents.members(groups.CHECKPOINTS)
    if not members:
        consequence = "The level loads, but the start flames are bare triangles and the pause menu does not open."
        remedy = "Add PC_TwoFlames_01, even to a level of one sector."
        yield _Breach("error", "no-checkpoints", f"{groups.CHECKPOINTS} is empty.", consequence, remedy)
        return
    yield from _model_name(members[0], groups.CHECKPOINTS, "checkpoints", 3)
    yield from _numbered(members, "PC_TwoFlames", sectors - 1, "checkpoints", "A sector cannot be entered.")


def _numbered(members: list[Entity], stem: str, due: int, code: str, consequence: str) -> Iterator[_Breach]:
    """Rows are chosen by the number in each name."""
    counts = Counter(groups.number_of(entity) for entity in members)
    remedy = f"Name them {stem}_01 to {stem}_{max(due, 1):02}, each once."
    for number in range(1, due + 1):
        if not counts[number]:
            yield _Breach("error", code, f"{stem}_{number:02} is missing.", consequence, remedy)
    for entity in members:
        row = groups.number_of(entity)
        if not row or counts[row] > 1:
            fault = "shares its number with another" if row else "has no number as the third part of its name"
            yield _Breach("error", code, f"{entity.name} {fault}.", f"A row stays unset. {consequence}", remedy)
        elif row > due:
            message = f"{entity.name} has no sector."
            yield _Breach(
                "warning", f"surplus-{code}", message, "It is not used.", "Remove it, unless the level has one sector."
            )
        elif entity.name != f"{stem}_{row:02}":
            yield _Breach(
                "warning", code, f"{entity.name} is not called {stem}_{row:02}.", "Tools may not know it.", remedy
            )


def _single(contents: Contents, group: str, code: str, bar: int, if_empty: str) -> Iterator[_Breach]:
    members, remedy = contents.members(group), f"Put exactly {groups.LANDMARKS[group]}_01 in it."
    if not members:
        yield _Breach("error", code, f"{group} is empty.", if_empty, remedy)
        return
    yield from _model_name(members[0], group, code, bar)
    for extra in members[1:]:
        yield _Breach("warning", code, f"{extra.name} is a second member of {group}.", "The loader drops it.", remedy)


def _model_name(first: Entity, group: str, code: str, bar: int) -> Iterator[_Breach]:
    """The loader takes the model's file name from the first member's name."""
    model = groups.LANDMARKS[group]
    if first.name[:-3].lower() != model.lower():
        message = f'{first.name}, the first of {group}, makes the loader ask for "{first.name[:-3]}.nmo".'
        yield _Breach(
            "error", code, message, f"That is the wrong model: loading stops at bar {bar}.", f"Call it {model}_01.", bar
        )


def _death_boxes(contents: Contents) -> Iterator[_Breach]:
    known = {*groups.PLACEHOLDERS, *groups.LANDMARKS, groups.RESET_POINTS, *groups.PHYSICS}
    others = {
        name: set(members) for name, members in contents.groups.items() if name in known or _GAME_GROUP.fullmatch(name)
    }
    for entity in contents.members(groups.DEATH_BOXES):
        if also := [name for name, members in others.items() if entity.index in members]:
            message = f"{entity.name} is in {groups.DEATH_BOXES} and in {listed(also)}."
            yield _Breach("error", "death-box", message, "The game crashes on load.", "Keep it in one.", len(BARS) - 1)


def _physics(contents: Contents) -> Iterator[_Breach]:
    for group in groups.PHYSICS:
        for entity in contents.members(group):
            mesh, subject = contents.meshes.get(entity.mesh), f"{entity.name}, of {group},"
            if mesh is None or not len(mesh.faces):
                consequence = "It and the members after it get no collision."
                yield _Breach(
                    "error", "physics-no-mesh", f"{subject} has no mesh.", consequence, "Take it out of the group."
                )
                continue
            if loose := len(mesh.positions) - len(np.unique(mesh.faces[:, :3])):
                message = f"{subject} has {loose} vertices that no face uses."
                yield _Breach(
                    "error", "physics-loose-vertex", message, "It gets no collision.", "Delete loose vertices."
                )
            if np.abs(np.linalg.norm(entity.matrix[:3], axis=1) - 1).max() > _SCALE_TOLERANCE:
                consequence = "Its collision differs from what is drawn."
                yield _Breach(
                    "warning", "physics-scale", f"{subject} is scaled.", consequence, "Apply the scale to its mesh."
                )
    for extra in contents.members(groups.STOPPERS)[1:]:
        message = f"{extra.name} is a second member of {groups.STOPPERS}."
        yield _Breach("warning", "stoppers", message, "Only the first makes a sound.", "Join them into one object.")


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
            message = f"{entity.name} shares a {kind} with the placeholder {owner.name}."
            consequence = f"The {kind} is deleted with the placeholder, so it is drawn wrongly."
            yield _Breach("warning", "shared-with-placeholder", message, consequence, f"Give it its own {kind}.")
