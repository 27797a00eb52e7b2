"""This table gives the poses plain English names. The names are our own, since Meteor.res names only attacks."""

from collections.abc import Iterator

WEAPON_KINDS = (
    *("sword", "dagger", "gun", "darts", "hammer", "sabre"),
    *("wheel", "spear", "spikes", "staff-sword", "knuckles", "ninja-sword"),
)
"""A weapon kind's number in Meteor.res is its index in this list."""

_SIDES = ("forward", "right", "left", "back")
_SINGLE = {
    0: "idle", 10: "crouch", 20: "dazed", 22: "revive", 24: "change-weapon", 36: "change-weapon-in-air",
    32: "taunt", 33: "taunt-end", 100: "thrown-up", 117: "death", 119: "get-up-from-back", 120: "get-up-from-face",
    144: "run", 150: "walk-slowly", 161: "climb", 180: "land", 338: "air-kick", 367: "rage",
    151: "jump", 152: "fall", 153: "jump-right", 154: "fall-right",
    155: "jump-left", 156: "fall-left", 157: "jump-back", 158: "fall-back",
    212: "gun-load", 213: "gun-aim", 219: "wheel-catch",
}  # fmt: skip
_TO_FOUR_SIDES = {
    140: "walk", 145: "crouch-walk", 176: "roll",
    501: "ninja-sword-dash", 505: "staff-sword-dash", 509: "knuckles-dash",
}  # fmt: skip
_NUMBERED = {"hurt": "90-99 101-113 116", "hurt-lying": "114 115", "wall-kick": "159 160", "climb-sideways": "162 163"}
_WITH_A_WEAPON = ("stance", "guard", "guard-hit", "attack", "special", "air-attack", "super")
_BY_WEAPON = """\
6       | 16  | 60-63           | 262-264 | 266-277 560 561                         | 260 261 265     | 368 369
5       | 15  | 56-59 83-85     | 248 249 | 250 251 253 255 257 258 343 370 371 558 | 245-247 252 256 559 | 259
2       | 13  | 48-51           | 206     | 207 208 215                             |                 | 216 217
1       | 11  | 40-43           | 200     | 201 209 210                             | 202 214 551     | 203-205
9       | 19  | 72-75 77-79     | 315     | 316 317 319-323 372 373 566 567         | 318             | 325-328
8       | 18  | 68-71 80-82     | 295-297 | 299-307 309 374 375 565 572 573         | 298             | 310-314
3       | 12  | 44-47           | 218     | 220 222 552                             | 554             | 224 225
7       | 17  | 64-67 86-88     | 279-281 | 284-292 562 563 571                     | 282 283         | 293 294
4       | 14  | 52-55           | 230-232 | 233 234 237-243 556 557                 | 226-229 235 236 | 244 350-364
401-403 | 481 | 494-500         | 432-434 | 430 431 438-445 447-450 520-523 568-570 | 446 458         | 451-456
400     | 480 | 490-493 513-515 | 407-409 | 411-420 489                             | 405 406 410     | 421-426
404     | 482 | 516-519         | 461 462 | 463 464 466-472 526-529 535 536 540-543 | 465 478 479 530-533 | 473 474"""


def _numbered(name: str, poses: str) -> Iterator[tuple[int, str]]:
    """Yields each pose with a numbered name.

    The first stance and guard get no number, so all weapons name them alike.
    """
    ranges = (word.split("-") for word in poses.split())
    numbers = (number for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1))
    for place, pose in enumerate(numbers, 1):
        yield pose, name if place == 1 and name.endswith(("stance", "guard")) else f"{name}-{place}"


def _actions() -> Iterator[tuple[int, str]]:
    yield from _SINGLE.items()
    for first, name in _TO_FOUR_SIDES.items():
        yield from ((first + step, f"{name}-{side}") for step, side in enumerate(_SIDES))
    for first, side in zip(range(164, 176, 3), _SIDES, strict=True):
        yield from _numbered(f"dash-{side}", f"{first}-{first + 2}")
    for name, poses in _NUMBERED.items():
        yield from _numbered(name, poses)
    for kind, row in zip(WEAPON_KINDS, _BY_WEAPON.splitlines(), strict=True):
        for name, poses in zip(_WITH_A_WEAPON, row.split("|"), strict=True):
            yield from _numbered(f"{kind}-{name}", poses)


ACTIONS = dict(_actions())
