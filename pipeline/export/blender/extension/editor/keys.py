"""This module reads and sets an object's keys, as a DES has them, and shows the object according to its keys."""

from typing import Any

from . import palette

MODES = ("Free for all", "Escort", "Siege", "Assassination", "Team deathmatch", "Story")
"""The modes are in the order of their numbers."""
_OFF = ("0", "no", "false")
_MARKER_SIZE, _WAYPOINT_SIZE = 1.0, 0.3


def of(item: Any) -> dict[str, str]:
    return {key.lower(): str(value) for key, value in item.get("properties", {}).items()}


def change(item: Any, /, **values: str | None) -> None:
    """Sets an object's keys. A value of None removes the key."""
    item["properties"] = {key: value for key, value in (of(item) | values).items() if value is not None}
    show(item, palette.of(item.users_scene[0]) if item.users_scene else None)


def is_off(item: Any, key: str) -> bool:
    return of(item).get(key, "").lower() in _OFF


def is_camerabox(item: Any) -> bool:
    return of(item).get("objecttype", "").lower() == "camerabox"


def is_unseen(item: Any) -> bool:
    return is_off(item, "visible") or is_camerabox(item)


def modes_of(item: Any) -> list[bool]:
    """Returns whether an object is in each mode. An object without a ticket is in every mode."""
    numbers = {int(character) for character in of(item).get("ticket", "") if character.isdecimal()}
    return [not numbers or number in numbers for number in range(1, len(MODES) + 1)]


def set_modes(item: Any, chosen: list[bool]) -> None:
    ticket = ",".join(str(number) for number, is_in in enumerate(chosen, 1) if is_in)
    change(item, ticket=None if all(chosen) else ticket or "0")


def show(item: Any, offered: palette.Palette | None) -> None:
    keys = of(item)
    if item.type == "MESH":
        item.display_type, item.visible_camera = "WIRE" if is_unseen(item) else "TEXTURED", not is_unseen(item)
    elif "waypoint" in item:
        item.empty_display_type, item.empty_display_size = "SPHERE", _WAYPOINT_SIZE
    elif item.type == "EMPTY" and keys.get("model"):
        model = palette.preview(keys["model"], offered)
        item.instance_type, item.instance_collection = "COLLECTION", model
        item.empty_display_type, item.empty_display_size = ("PLAIN_AXES", 0.2) if model else ("CUBE", 0.5)
    elif item.type == "EMPTY":
        item.instance_collection = None if palette.is_preview(item.instance_collection) else item.instance_collection
        item.empty_display_type, item.empty_display_size = "CONE" if "effect" in keys else "ARROWS", _MARKER_SIZE
