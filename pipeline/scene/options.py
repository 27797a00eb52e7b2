"""These options shape a scene. They are the result of combining the command line with the settings."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec import Struct

from pipeline.scene.materials import Sun

T = TypeVar("T")


class Mirror(Struct, frozen=True):
    probe: str
    faces: tuple[str, ...]
    tint: tuple[float, float, float]
    amount: float


class SceneOptions(Struct):
    mode: str | None = None
    """This mode is on at first."""
    modes: tuple[str, ...] = ()
    sun: Sun | None = None
    eye_height: float = 0.0
    players: list[str] = []
    hide: list[str] = []
    shadow_strength: float = 1.0
    remove: list[str] = []
    activate: list[str] = []
    clips: dict[str, int] = {}
    frames: dict[str, int] = {}
    mirrors: dict[str, Mirror] = {}
    floats: bool = False
    """The level floats in its sky, and has no distant scenery."""
    only_drawn: bool = False
    """A scene that is only drawn needs no bounds, no colliders in a model, and no ground under a spawn."""

    def by_mode(self, is_for: Callable[[str], bool], value_in: Callable[[str], T]) -> list[tuple[T, tuple[str, ...]]]:
        """Returns each different value that an object's modes give, with those modes. The mode that is on is first."""
        found: dict[T, tuple[str, ...]] = {}
        for mode in filter(is_for, self.modes):
            value = value_in(mode)
            found[value] = (*found.get(value, ()), mode)
        return sorted(found.items(), key=lambda it: self.mode not in it[1])


def names_of(label: str) -> tuple[str, ...]:
    """Returns the names that refer to the object with this label, in lower case.

    `Box84` names every object called that, `Box84#1` the first and `Box84#2` the second.
    """
    label = label.lower()
    stem, _, number = label.rpartition("#")
    return (label, f"{label}#1", stem) if stem and number.isdigit() else (f"{label}#1", label)


def names_object(name: str, label: str) -> bool:
    return name.lower() in names_of(label)


class ByObject(Generic[T]):
    """These settings are keyed by objects' names. If several keys name one object, the last key counts."""

    def __init__(self, settings: dict[str, T]) -> None:
        self._ranked = {name.lower(): (rank, value) for rank, (name, value) in enumerate(settings.items())}

    @staticmethod
    def of_names(names: Iterable[str]) -> "ByObject[bool]":
        return ByObject(dict.fromkeys(names, True))

    def get(self, label: str) -> T | None:
        found = [self._ranked[name] for name in names_of(label) if name in self._ranked] if self._ranked else None
        return max(found, key=lambda ranked: ranked[0])[1] if found else None
