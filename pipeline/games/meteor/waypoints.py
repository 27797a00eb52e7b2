"""A WP file as the neutral waypoint graph."""

from pipeline.games.meteor.formats import wp
from pipeline.scene.catalogue import Link, Waypoint

_KINDS = {0: "run", 1: "jump"}


def read(text: str, file: str, scale: float) -> list[Waypoint]:
    """A link to nowhere is left out, so that an engine can index with every target. `doit check` reports it."""
    points = wp.read(text, file)

    def metres(units: float) -> float:
        return round(units * scale, 6) + 0.0

    return [
        Waypoint(
            (metres(point.position[0]), metres(point.position[2]), metres(-point.position[1])),
            metres(point.size),
            [
                Link(link.target, _KINDS.get(link.kind, "unknown"), metres(link.length))
                for link in point.links
                if 0 <= link.target < len(points)
            ],
        )
        for point in points
    ]
