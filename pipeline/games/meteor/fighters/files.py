"""This module finds the files that make a fighter, and applies the user's choices of detail, team and weapon."""

import re
from collections.abc import Mapping

from pipeline.findings import unknown
from pipeline.games.base import AssetFiles
from pipeline.io.files import Files, key_of
from pipeline.phrases import Phrase, phrase
from pipeline.titles import titled

DETAILS = ("300", "800", "full")
TEAMS = {"a": "02", "b": "03"}
"""These digits end the name of a body's texture in each team's colours. Which team has which digits is our guess."""
SHARED_FRAMES = "character.amb"
_NAMES = (
    "孟星魂 冷燕 铁胡子 夜猫子 破空 冯浩 孙剑 萧安 子舆 王强 无名 叶翔 小何 凤凤 石群 屠城 范旋 高寄萍 孙玉伯 律香川"
)
TITLES = {f"p{number}": title for number, title in enumerate(_NAMES.split())}
"""The game's files do not name the fighters."""
_FOLDER = "pmodel"
HANDS = {"r": "d_wpnR", "l": "d_wpnL"}


def find_fighters(files: Files, titles_of_moves: dict[int, str]) -> dict[str, AssetFiles]:
    skins = {name[:-4]: source for name in files.names(".skc") if (source := files.find(name, folder=_FOLDER))}
    fighters = {}
    for name, skin in skins.items():
        stem, _, detail = name.rpartition("_")
        if not (detail in DETAILS and stem in skins):
            parts = {part: files.find(f"{name}.{part}", skin) for part in ("bnc", "amb", "pos")}
            parts = {"skc": skin, **parts, "shared": files.find(SHARED_FRAMES, folder="common")}
            found = {part: source for part, source in parts.items() if source}
            fighters[name] = AssetFiles("fighter", name, found, {"titles": titles_of_moves})
    return fighters


def details_of(files: Files, name: str) -> list[str]:
    return [detail for detail in DETAILS if detail == DETAILS[-1] or files.find(f"{name}_{detail}.skc")]


def chosen(
    files: Files, fighter: AssetFiles, choices: dict[str, str], models: Mapping[str, str], notes: list[Phrase]
) -> AssetFiles:
    """`models` has each model's title, by its name."""
    detail, team, weapon = (choices.get(name, "").strip().lower() for name in ("detail", "team", "weapon"))
    parts, arguments = dict(fighter.parts), dict(fighter.arguments)
    if "shared" not in parts:
        notes.append(
            phrase(
                "The game has no Common/{shared_frames}, which holds most moves. "
                "So fighters have only their own clips.",
                shared_frames=SHARED_FRAMES,
            )
        )
    if detail and detail not in DETAILS:
        raise unknown(phrase("detail"), detail, DETAILS)
    if team and team not in TEAMS:
        raise unknown(phrase("team"), team, map(str.upper, TEAMS))
    if detail:
        skins = (
            files.find(f"{fighter.name}_{higher}.skc", fighter.main) for higher in DETAILS[DETAILS.index(detail) : -1]
        )
        parts["skc"] = next(filter(None, skins), fighter.main)
        if detail != DETAILS[-1] and f"_{detail}.skc" not in key_of(parts["skc"]):
            notes.append(
                phrase(
                    "There is no {fighter}_{detail}.skc, so {label} is used.",
                    fighter=fighter.name,
                    detail=detail,
                    label=parts["skc"].label,
                )
            )
    if team:
        arguments["team"] = TEAMS[team]
    if weapon:
        weapon = weapon if weapon in models else next(iter(titled(weapon, models)), weapon)
        arguments["holds"] = _holds(weapon, models)
    return AssetFiles("fighter", fighter.name, parts, arguments, ",".join(filter(None, (detail, team, weapon))))


def _holds(weapon: str, models: Mapping[str, str]) -> dict[str, str]:
    """Returns the model that each hand holds. A pair of weapons may be named with or without its files' r or l."""
    for stem in ([] if weapon in models else [weapon]) + [weapon[:-1]] * weapon.endswith(tuple(HANDS)):
        pair = {hand: stem + side for side, hand in HANDS.items() if stem + side in models}
        if len(pair) == len(HANDS) or (pair and stem == weapon):
            return pair
    if weapon not in models:
        names = sorted(models, key=lambda name: not re.match(r"w\d", name))
        raise unknown(phrase("weapon"), weapon, [*filter(None, map(models.get, names)), *names])
    return {HANDS["r"]: weapon}


def in_team_colours(texture: str, digits: str) -> str:
    return re.sub(r"(?<=b)01(?=\.\w+$)", digits, texture)
