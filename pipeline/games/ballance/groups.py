"""A level's groups tell the game's loader what each object is. This module reads them as the loader does."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Planning uses this module, so it imports no numpy.
    from pipeline.games.ballance.formats.objects import Contents, Entity

PLACEHOLDERS = (
    *("P_Extra_Life", "P_Extra_Point", "P_Trafo_Paper", "P_Trafo_Stone", "P_Trafo_Wood"),
    *("P_Ball_Paper", "P_Ball_Stone", "P_Ball_Wood", "P_Box", "P_Dome"),
    *(f"P_Modul_{number:02}" for number in (1, 3, 8, 17, 18, 19, 25, 26, 29, 30, 34, 37, 41)),
)
"""Each name is both a group of placeholders and the model that replaces them."""
START, CHECKPOINTS, RESET_POINTS, END = "PS_Levelstart", "PC_Checkpoints", "PR_Resetpoints", "PE_Levelende"
LANDMARKS = {START: "PS_FourFlames", CHECKPOINTS: "PC_TwoFlames", END: "PE_Balloon"}
DEATH_BOXES = "DepthTestCubes"
FLOORS, RAILS, STOPPERS = PHYSICS = ("Phys_Floors", "Phys_FloorRails", "Phys_FloorStopper")
SURFACES = {1: "stone", 2: "wood", 3: "metal", 4: "dome"}
HIT_SOUNDS, ROLL_SOUNDS = ({f"Sound_{use}ID_{number:02}": number for number in SURFACES} for use in ("Hit", "Roll"))
"""Each of these groups maps to the number of the surface that it gives to its floors."""
RETAIL_SECTORS = 8
SECTOR = re.compile(r"Sector_\d+")
_NUMBER = re.compile(r"[^_]*_[^_]*_(\d{1,6})(?!\d)")


def sector_groups(contents: Contents, max_sectors: int) -> list[str]:
    """Returns the sector groups that the loader reaches, in order. The loader stops at the first missing one."""
    found = []
    for number in range(1, max(max_sectors, RETAIL_SECTORS + 1) + 1):
        names = [f"Sector_{number:02}"] + [f"Sector_{number}"] * (number > RETAIL_SECTORS < max_sectors)
        name = next((name for name in names if name in contents.groups), None)
        if name is None:
            break
        found.append(name)
    return found


def sectors_of(contents: Contents, groups: list[str]) -> dict[int, int]:
    """Returns each object's sector. An object in several sectors gets the last."""
    return {member: number for number, group in enumerate(groups, 1) for member in contents.groups[group]}


def placeholders(contents: Contents) -> list[tuple[str, Entity]]:
    return [(kind, entity) for kind in PLACEHOLDERS for entity in contents.members(kind)]


def number_of(entity: Entity) -> int | None:
    """Returns the number of a checkpoint or a reset point, which is the third field of its name."""
    match = _NUMBER.match(entity.name)
    return int(match[1]) if match else None


def in_order(contents: Contents, group: str) -> list[Entity]:
    return sorted(contents.members(group), key=lambda entity: (number_of(entity) is None, number_of(entity)))


def pools(contents: Contents, sectors: dict[int, int]) -> dict[str, int]:
    """Returns how many copies of each model the loader makes: enough for the fullest sector, since they are reused."""
    most: dict[str, int] = {}
    for (kind, _), count in Counter(
        (kind, sectors.get(entity.index)) for kind, entity in placeholders(contents)
    ).items():
        most[kind] = max(most.get(kind, 0), count)
    for group, model in LANDMARKS.items():
        most[model] = min(len(contents.members(group)), 2 if group == CHECKPOINTS else 1)
    return {model.lower(): count for model, count in most.items() if count}
