"""This module turns a stage's waypoints into the neutral graph."""

from pipeline.games.meteor import axes
from pipeline.games.meteor.formats import wp
from pipeline.scene.catalogue import Link, Waypoint

_KINDS = {0: "run", 1: "jump"}


def graph(points: list[wp.Point], scale: float) -> list[Waypoint]:
    """Returns the graph without links to missing waypoints, so every target is a valid index.

    `doit check` reports such links.
    """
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
    x, y, z = axes.to_scene(*position)
    return _metres(x, scale), _metres(y, scale), _metres(z, scale)


def _metres(units: float, scale: float) -> float:
    return round(units * scale, 6) + 0.0
