"""The options that shape a level, once the command line and the settings have been weighed."""

from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")


class Mirror(Struct, frozen=True):
    probe: str
    faces: tuple[str, ...]
    tint: tuple[float, float, float]
    amount: float


class LevelOptions(Struct):
    mode: str | None = None
    hide: list[str] = []
    shadow_strength: float = 1.0
    clips: dict[str, int] = {}
    mirrors: dict[str, Mirror] = {}


def names_object(name: str, label: str) -> bool:
    """`Box84` names every object called that, `Box84#1` the first and `Box84#2` the second."""
    name, label = name.lower(), label.lower()
    stem, _, number = label.rpartition("#")
    return name in (label, f"{label}#1") or (name == stem and number.isdigit())


def named(choices: dict[str, T], label: str) -> T | None:
    """The last choice whose key names this object."""
    return next((choices[name] for name in reversed(choices) if names_object(name, label)), None) if choices else None
