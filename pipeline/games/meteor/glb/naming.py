"""This module gives a GLB's objects their names in the game, and says what a name alone means."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import dist

from pipeline.findings import Finding
from pipeline.games.meteor import entries
from pipeline.games.meteor.formats.des import Entry
from pipeline.games.meteor.glb.objects import Object
from pipeline.games.meteor.patterns import SPAWN
from pipeline.games.meteor.start import retail
from pipeline.phrases import NOTHING, listed, phrase

_COPY_NUMBER = re.compile(r"\.\d{3,}$")
"""Blender adds this number to a copy's name: a copy of D_BBox01 is D_BBox01.001."""
_REPEAT_NUMBER = re.compile(r"#\d+$")
_NUMBERS = [f"{number:02}" for number in range(1, 100)]
_FIRST_STRONG_CRATE = "D_BBBox01"
"""Copies of plain crates go on with the strong crates' names when their own run out.

sn13 uses 64 of the 65 plain crates' names. A strong crate differs only in its health.
"""


def _stem(name: str) -> str:
    return _COPY_NUMBER.sub("", name)


def keys_by_name(name: str, has_mesh: bool) -> dict[str, str]:
    """Returns the keys that a new object gets from its name."""
    word = _stem(name).lower().removeprefix("d_")
    if SPAWN.fullmatch(word):
        return {"name": word.replace("teama", "teamA").replace("teamb", "teamB")}
    if has_mesh and word == "camerabox":
        return {"objecttype": "camerabox"}
    if has_mesh and entries.volume_named(word):
        return {"name": word.replace("safea", "safeA").replace("safeb", "safeB"), "visible": "0", "blockplayer": "no"}
    return {}


def restore_names(objects: list[Object]) -> None:
    """Gives each object its name from the DES again, unless it is a copy or was renamed."""
    restored = set()
    for it in sorted(objects, key=lambda it: it.name != _stem(it.name)):
        label = it.name if it.name == it.extras.name else _stem(it.name)
        if it.extras.name in (label, _REPEAT_NUMBER.sub("", label)) and label not in restored:
            restored.add(label)
            it.name = it.extras.name


def number_containers(stage: str, props: list[Entry], file: str) -> Iterator[Finding]:
    """Gives each copied crate a number that the game's script knows, and gives the crate's loot the same number."""
    # Loot reserves its container's name too. Otherwise a new crate would inherit the loot of a deleted one.
    originals = (prop.name.lower() for prop in props if not _is_copy(prop))
    taken = {held for name in originals for held in (name, *entries.containers_of(name))}
    families: dict[str, dict[str, Entry]] = defaultdict(dict)
    left_over = []
    for prop in sorted(props, key=lambda prop: prop.name):
        stem = _stem(prop.name)
        if (series := _series(stage, stem)) and _is_copy(prop):
            same_number = series[0][:-2] + stem[-2:]
            prop.name = next((name for name in (same_number, *series) if name.lower() not in taken), prop.name)
            taken.add(prop.name.lower())
        if series and _is_copy(prop):
            left_over.append(prop.name)
        elif series:
            families[stem.lower()][prop.name] = prop
    _number_loot(props, families)
    if names := listed(left_over):
        message = phrase(
            "The game's script has no more numbers for containers of their kind, so these do not break: {names}.",
            names=names,
        )
        remedy = phrase("Delete some of that kind, or give these another kind's name, such as D_Desk01.")
        yield Finding("warning", "container-name", file, None, message, NOTHING, remedy)


def _is_copy(prop: Entry) -> bool:
    return prop.name != _stem(prop.name)


@lru_cache(maxsize=1024)
def _series(stage: str, name: str) -> tuple[str, ...]:
    """Returns the names that a copy of a container may get. The result is empty if `name` is not a container."""
    fact = retail.fact_about(stage, name) or retail.container_called(name)
    if not (fact and fact.breaks and fact.blocks and name[-2:].isdigit()):
        return ()
    start = next((known for known in retail.SERIES if known.lower() == name[:-2].lower()), name[:-2])
    own = tuple(start + number for number in _NUMBERS if fact.is_about(start + number))
    return own + _series(stage, _FIRST_STRONG_CRATE) if start == "D_BBox" else own


def _number_loot(props: list[Entry], families: dict[str, dict[str, Entry]]) -> None:
    """Names copied loot after the nearest copy of its container. `families` has those copies, by their old name."""
    taken = {prop.name.lower() for prop in props}
    for loot in filter(_is_copy, props):
        stem = _stem(loot.name)
        if old := next((name for name in entries.containers_of(stem.lower()) if name in families), None):
            nearest = min(families[old].values(), key=lambda it: dist(it.position, loot.position))
            # D_itRJug0102 is "D_it", then the container's name without "D_", then the loot's own number.
            if (name := stem[:4] + nearest.name[2:] + stem[len(old) + 2 :]).lower() not in taken:
                loot.name = name
                taken.add(name.lower())
