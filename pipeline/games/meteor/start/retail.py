"""How the retail stages start, for a game without scripts, such as a Unity project. Later rows win."""

import re

from msgspec import Struct

from pipeline.games.meteor.start.items import Item, Scenery


class Fact(Struct, frozen=True):
    names: str
    """A regular expression for the dummies' names in lower case, without their D_."""
    machine: bool = True
    active: bool = True
    visible: bool = True
    blocks: bool = False
    breakable: bool = False
    damage: int = 0
    clip: int = 0
    loops: bool = False
    frame: int | None = None

    def apply(self, item: Item) -> None:
        item.active, item.visible, item.breakable = self.active, self.visible, self.breakable
        if self.machine:
            item.machine, item.collision, item.hurts, item.damage = True, self.blocks, self.damage > 0, self.damage
            item.play(self.clip, self.loops)
            item.frame = self.frame


def _up_to(last: int, first: int = 1) -> str:
    return "(" + "|".join(f"{number:02}" for number in range(first, last + 1)) + ")"


def _containers(names: str) -> tuple[Fact, Fact]:
    """They block and break, and what is in them is not there yet. A jug holds several things."""
    return Fact(names, blocks=True, breakable=True), Fact(f"(it|wp)({names})(\\d\\d)?", machine=False, active=False)


CONTAINERS = _containers(f"bbox{_up_to(65)}|bbbox{_up_to(60)}|(chair|desk|r?jug){_up_to(20)}")
_BARRICADES = (Fact(r"[ab]pdoor(01)?", breakable=True), Fact(r"[ab]pd02box(01)?", blocks=True, loops=True))
STAGES: dict[str, tuple[Fact, ...]] = {
    **dict.fromkeys(("sn10", "sn14", "sn15", "sn16", "sn17", "sn18", "sn19", "sn20"), CONTAINERS),
    "sn01": (*CONTAINERS, *_containers(f"st{_up_to(32)}")),
    "sn02": (
        *CONTAINERS,
        *(Fact(f"knife0{number + 1}", damage=300, clip=1, loops=True, frame=30 * number) for number in range(3)),
        Fact("sn02st0[1-3]", active=False, blocks=True, loops=True),
    ),
    "sn03": (
        *CONTAINERS,
        *_BARRICADES,
        Fact("[ab]door01", blocks=True, damage=50),
        Fact("[ab]button0[12]"),
        Fact("ston0[12]", blocks=True, breakable=True),
        Fact(f"sn03t{_up_to(10)}", damage=100, loops=True),
    ),
    "sn04": (*CONTAINERS, *_BARRICADES),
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
        Fact("[ab]pdoor01", breakable=True),
        Fact("[ab]pdoor0[2-4]", active=False, breakable=True),
        Fact("[ab]pdoor05", active=False),
        Fact("[ab]pdoor06", visible=False, blocks=True),
    ),
    "sn12": (*CONTAINERS, Fact("[ab]stove0[1-3]", blocks=True, breakable=True)),
    "sn13": (*CONTAINERS, *_containers("bridge0[12]")),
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
    return next((fact for fact in facts if re.fullmatch(f"d_(?:{fact.names})", name.lower())), None)
