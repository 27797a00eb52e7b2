"""A stage's waypoints as the neutral graph."""

from pipeline.games.meteor.formats import wp
from pipeline.scene.catalogue import Link, Waypoint

_KINDS = {0: "run", 1: "jump"}


def graph(points: list[wp.Point], scale: float) -> list[Waypoint]:
    """A link to nowhere is left out, so that an engine can index with every target. `doit check` reports it."""
    return [
        Waypoint(
            in_scene(point.position, scale),
            _metres(point.size, scale),
            [
                Link(link.target, _KINDS.get(link.kind, "unknown"), _metres(link.length, scale))
                for link in point.links
                if 0 <= link.target < len(points)
            ],
        )
        for point in points
    ]


def in_scene(position: list[float], scale: float) -> tuple[float, float, float]:
    return _metres(position[0], scale), _metres(position[2], scale), _metres(-position[1], scale)


def _metres(units: float, scale: float) -> float:
    return round(units * scale, 6) + 0.0
