"""This table says how the retail stages start, for a game without scripts, such as a Unity project. Later rows win."""

import re

from msgspec import Struct

from pipeline.games.meteor.start.items import Item, Scenery
from pipeline.scene.start import Breaking


class Fact(Struct, frozen=True):
    names: str
    """This regular expression matches the dummies' names in lower case, without their D_."""
    machine: bool = True
    active: bool = True
    visible: bool = True
    blocks: bool = False
    breaks: Breaking | None = None
    damage: int = 0
    clip: int = 0
    loops: bool = False
    frame: int | None = None

    def is_about(self, name: str) -> bool:
        return bool(re.fullmatch(f"d_(?:{self.names})", name.lower()))

    def apply(self, item: Item) -> None:
        item.active, item.visible, item.breaks = self.active, self.visible, self.breaks
        if self.machine:
            item.machine, item.collision, item.hurts, item.damage = True, self.blocks, self.damage > 0, self.damage
            item.play(self.clip, self.loops)
            item.frame = self.frame


def _up_to(last: int, first: int = 1) -> str:
    return "(" + "|".join(f"{number:02}" for number in range(first, last + 1)) + ")"


def _breaks(health: int, effects: str, clip: int = 1) -> Breaking:
    """The game names a prop's two effects alike, such as BoxHIT and BoxBRK."""
    return Breaking(health, clip, f"{effects}hit", f"{effects}brk")


def _containers(names: str, breaks: Breaking) -> tuple[Fact, Fact]:
    """Returns the facts for containers, which block and break, and for their loot, which starts inactive.

    A jug holds several things, so the loot's name may end in a number of its own.
    """
    return Fact(names, blocks=True, breaks=breaks), Fact(f"(it|wp)({names})(\\d\\d)?", machine=False, active=False)


def _barricades(health: int) -> tuple[Fact, Fact]:
    barricade = Fact(r"[ab]pdoor(01)?", breaks=_breaks(health, "gima", clip=8))
    return barricade, Fact(r"[ab]pd02box(01)?", blocks=True, loops=True)


class Series(Struct, frozen=True):
    """A series is one kind of container in the game's library of scripts."""

    last_number: int
    breaks: Breaking
    library: str
    set_up_by: str


SERIES = {
    "D_BBox": Series(65, _breaks(100, "box"), "box.pst", "InitBoxes"),
    "D_BBBox": Series(60, _breaks(200, "box"), "box.pst", "InitBBoxes"),
    "D_Chair": Series(20, _breaks(100, "box"), "chair.pst", "InitChairs"),
    "D_Desk": Series(20, _breaks(150, "box"), "desk.pst", "InitDeskes"),
    "D_Jug": Series(20, _breaks(100, "won"), "jug.pst", "InitJugs"),
    "D_RJug": Series(20, Breaking(100, 1, "wonhit", "wonbrk", random_loot=True), "jug.pst", "InitJugs"),
}
"""Each key is the start of its containers' names, in the letter case that the game needs."""
CONTAINERS = tuple(
    fact for name, it in SERIES.items() for fact in _containers(name[2:].lower() + _up_to(it.last_number), it.breaks)
)
_GATE = _breaks(10_000, "gima")
STAGES: dict[str, tuple[Fact, ...]] = {
    **dict.fromkeys(("sn10", "sn14", "sn15", "sn16", "sn17", "sn18", "sn19", "sn20"), CONTAINERS),
    "sn01": (*CONTAINERS, *_containers(f"st{_up_to(32)}", _breaks(500, "stone"))),
    "sn02": (
        *CONTAINERS,
        *(Fact(f"knife0{number + 1}", damage=300, clip=1, loops=True, frame=30 * number) for number in range(3)),
        Fact("sn02st0[1-3]", active=False, blocks=True, loops=True),
    ),
    "sn03": (
        *CONTAINERS,
        *_barricades(3000),
        Fact("[ab]door01", blocks=True, damage=50),
        Fact("[ab]button0[12]"),
        Fact("ston0[12]", blocks=True, breaks=Breaking(1, 1, None, "stonefil")),
        Fact(f"sn03t{_up_to(10)}", damage=100, loops=True),
    ),
    "sn04": (*CONTAINERS, *_barricades(10_000)),
    "sn05": (*CONTAINERS, Fact("door0[1-3]", blocks=True, loops=True)),
    "sn06": (),
    "sn07": (
        *CONTAINERS,
        Fact("[ab]knife0[1-4]", damage=300),
        Fact("floor0[1-6]", blocks=True),
        Fact("gd0[2-5]eye0[1-4]"),
        Fact("sn07gd0[2-5]", loops=True),
        Fact("sn07t0[3-6]", damage=200),
    ),
    "sn08": (*CONTAINERS, Fact("sn08b0[13]", clip=1, loops=True), Fact("sn08b02", damage=300, clip=1, loops=True)),
    "sn09": (Fact(f"sn09f{_up_to(100)}", blocks=True),),
    "sn11": (
        *CONTAINERS,
        Fact("[ab]pdoor01", breaks=_GATE),
        Fact("[ab]pdoor0[2-4]", active=False, breaks=_GATE),
        Fact("[ab]pdoor05", active=False),
        Fact("[ab]pdoor06", visible=False, blocks=True),
    ),
    "sn12": (*CONTAINERS, Fact("[ab]stove0[1-3]", blocks=True, breaks=_breaks(5000, "fire", clip=2))),
    "sn13": (*CONTAINERS, *_containers("bridge0[12]", _breaks(4000, "bridg", clip=2))),
    "sn21": (
        *CONTAINERS,
        Fact(f"item{_up_to(103, first=5)}", machine=False, active=False),
        Fact("sn21st01"),
        Fact(f"start{_up_to(136)}", loops=True),
    ),
    "sn22": (*CONTAINERS, Fact(f"tp[ab]c{_up_to(16)}|tpec{_up_to(32)}", loops=True)),
}
_SNOW: Scenery = {"snow": [1], "winddir": [50, 0, 0], "snowspeed": [20, 100], "snowsize": [5, 5]}
SCENERY: dict[str, Scenery] = {"sn04": _SNOW | {"snowdensity": [200]}, "sn21": _SNOW | {"snowdensity": [1000]}}


def fact_about(stage: str, name: str) -> Fact | None:
    """A stage that is not a retail one has the usual containers."""
    facts = reversed(STAGES.get(stage, CONTAINERS))
    return next((fact for fact in facts if fact.is_about(name)), None)


def container_called(name: str) -> Fact | None:
    """Returns the fact for a name if it belongs to one of the usual containers, or else None."""
    return next((fact for fact in CONTAINERS if fact.breaks and fact.is_about(name)), None)
