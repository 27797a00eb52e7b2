"""This module finds where in a level the play happens. The level's bounds may hold distant scenery too."""

from typing import Any

Json = dict[str, Any]
Point = list[float]
_MOST_SURROUNDINGS = 2
"""Bounds hold distant scenery if they are more than this many times as wide as the places of play."""
_FALL_IN_EYE_HEIGHTS = 3
"""A player who has fallen this far cannot jump back up."""


def play_area(level: Json, floats: bool) -> Json | None:
    """Returns the box that an overview must show. A level that floats in its sky is always shown whole."""
    places, corners = _places(level), list((level["bounds"] or {}).values())
    if floats or len(places) < 2 or _width(corners) <= _MOST_SURROUNDINGS * _width(places):
        places += corners
    axes = list(zip(*places, strict=True))
    return {"min": list(map(min, axes)), "max": list(map(max, axes))} if places else None


def fall_limit(level: Json, eye_height: float) -> float | None:
    """Returns the height below which a falling player has left the level, even if scenery would stop the fall.

    Kill volumes do this job better, so a level that has them gets None, unless one of them has lost its faces. In a
    level without kill volumes, only waypoints show how deep the level goes.
    """
    kills = [volume["box"] for volume in level["volumes"] if volume["kind"] == "kill"]
    is_needed = not all(kills) if kills else level["waypoints"]
    heights = [y for _, y, _ in _places(level)] if is_needed else []
    return round(min(heights) - _FALL_IN_EYE_HEIGHTS * eye_height, 4) if heights else None


def _places(level: Json) -> list[Point]:
    """Returns the spawns, waypoints, props and loot of all modes, without those that are far outside the bounds."""
    things = [*level["waypoints"], *(it for it in level["placements"] if it["role"] in ("spawn", "prop", "loot"))]
    places = [*(it["position"] for it in things), *filter(None, (spawn["ground"] for spawn in level["spawns"]))]
    if not (bounds := level["bounds"]):
        return places
    low, high, margin = bounds["min"], bounds["max"], _width(list(bounds.values())) / 2
    return [place for place in places if all(low[n] - margin <= place[n] <= high[n] + margin for n in range(3))]


def _width(points: list[Point]) -> float:
    """Returns the longest side of the box round the points."""
    return max((max(axis) - min(axis) for axis in zip(*points, strict=True)), default=0)
