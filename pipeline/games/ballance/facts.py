"""The game's scripts work out these timings and triggers as they run, so no constant in a file states them.

Distances are in the game's units, and directions are in its axes. Models' names are in lower case, and a part is known
by the end of its name. docs/formats/ballance.md says where the values come from.
"""

from msgspec import Struct

from pipeline.scene.physics import SensorKind


class Trigger(Struct, frozen=True):
    kind: SensorKind
    radius: float
    around: str = "_MF"
    any_height: bool = False
    only_for: str | None = None
    wakes: bool = False
    """The trigger switches on the frozen bodies, and the forces that no other trigger starts."""
    pushes: str | None = None
    """The trigger starts the force on this part."""
    breaks: str | None = None
    """The trigger removes the hinge at this frame."""


class Swing(Struct, frozen=True):
    """In a swing, a model's forces take turns. The force that points most nearly along `first` begins."""

    first: tuple[int, int, int]
    push: float
    rest: float


def _wakes(radius: float, around: str = "_MF") -> Trigger:
    return Trigger("switch", radius, around, any_height=True, wakes=True)


TRIGGERS = {
    "pc_twoflames": [Trigger("checkpoint", 6.5, "_Flame_Big")],
    "p_extra_life": [Trigger("extra_life", 4.5)],
    "p_extra_point": [Trigger("extra_point", 3)],
    **{f"p_trafo_{kind}": [Trigger("transformer", 4.3)] for kind in ("paper", "stone", "wood")},
    **{f"p_modul_{number}": [_wakes(50)] for number in (19, 25, 30, 34, 37)},
    "p_modul_01": [_wakes(50, "_Pusher")],
    "p_modul_03": [_wakes(35)],
    "p_modul_29": [_wakes(80), Trigger("switch", 4, "_Platte06", only_for="stone", breaks="_HingeFrame07")],
    "pe_balloon": [_wakes(70, "_Platform"), Trigger("finish", 1, "_Platform", pushes="_slide", breaks="_Hinge01")],
}
SWINGS = {"p_modul_08": Swing((1, 0, 0), push=0.5, rest=0.5), "p_modul_26": Swing((0, 0, 1), push=1.5, rest=0)}

FAN, FAN_WIND, FAN_ROTOR, FAN_SPEED = "p_modul_18", "_Kollisionsquader", "_Rotor", -15
"""`FAN_SPEED` is in radians per second."""
FAN_SOUND = "misc_ventilator.wav"

START_FLAMES, NEXT_FLAME, REACHED_FLAMES, FAN_HUM = "start_flames", "next_flame", "reached_flames", "fan_hum"
EFFECTS = {
    START_FLAMES: ("ps_fourflames", "_Flame"),
    NEXT_FLAME: ("pc_twoflames", "_Flame_Big"),
    REACHED_FLAMES: ("pc_twoflames", "_Flame_Small"),
    FAN_HUM: (FAN, ""),
}
"""Each effect maps to its model, and to text that is in the name of every frame that emits its particles."""

FLAME_TEXTURE = "particle_flames.bmp"
"""The start's flames have no texture of their own. The game looks up this texture for them as it runs."""

SKY_LAYER, SKY_LAYER_GREY = "SkyLayer", 200
LANTERN_GLOW = "Laterne_Verlauf"


def audio(theme: str | None, is_last: bool) -> dict[str, list[str]]:
    """Returns the files that a level plays, by their occasion."""
    names = {
        "theme": [f"music_theme_{theme}_{number}" for number in (1, 2, 3)] if theme else [],
        "ambience": [f"music_atmo_{number}" for number in (1, 2, 3)],
        "last_checkpoint": ["music_endcheckpoint"],
        "finish": ["music_lastfinal" if is_last else "music_final"],
        "thunder": ["music_thunder"] * is_last,
        "start": ["misc_startlevel"],
        "checkpoint": ["misc_checkpoint"],
        "transformer": ["misc_trafo"],
        "extra_life": ["extra_life_blob"],
        "extra_point": ["extra_start"],
        "fall": ["misc_fall"],
        "rope_tears": ["misc_ropetears"],
        "stopper_hit": ["hit_woodenflap"],
    }
    return {occasion: [f"{name}.wav" for name in own] for occasion, own in names.items()}
