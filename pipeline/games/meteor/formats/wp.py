"""A WP file holds the graph of waypoints that computer players walk."""

from dataclasses import dataclass, field

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax
from pipeline.phrases import phrase


@dataclass
class Link:
    target: int
    kind: int
    length: float
    line: int


@dataclass
class Point:
    position: list[float]
    size: float = 0
    links: list[Link] = field(default_factory=list)
    announced_links: int = field(default=0, compare=False)
    links_line: int | None = field(default=None, compare=False)


def read(text: str, file: str) -> list[Point]:
    points: list[Point] = []
    announced = line = 0
    for line, statement in syntax.statements(text):
        keyword, rest, *_ = *statement.replace(":", " ").lower().split(None, 1), "", ""
        if keyword == "waypoints":
            announced = syntax.whole(rest, phrase("waypoints"), file, line)
        elif keyword == "pos":
            points.append(Point(syntax.numbers(rest, 3, phrase("Pos"), file, line)))
            limits.require(len(points), limits.OBJECTS, phrase("waypoints"), file, line)
        elif keyword in ("{", "}"):
            continue
        elif not points:
            raise BuildError(
                phrase('Expected "WayPoints n" or "Pos x y z", not "{statement}".', statement=statement[:60]),
                file,
                line,
            )
        elif keyword == "size":
            (points[-1].size,) = syntax.numbers(rest, 1, phrase("Size"), file, line)
        elif keyword == "link":
            points[-1].announced_links, points[-1].links_line = syntax.whole(rest, phrase("links"), file, line), line
        else:
            target, kind, length = syntax.numbers(statement, 3, phrase("A link"), file, line)
            points[-1].links.append(Link(int(target), int(kind), length, line))
    if len(points) < announced or (points and len(points[-1].links) < points[-1].announced_links):
        raise BuildError(
            phrase("It announces {announced} waypoints, but ends before the last is complete.", announced=announced),
            file,
            line,
        )
    return points


def write(points: list[Point]) -> bytes:
    lines = [f"WayPoints {len(points)}"]
    for point in points:
        lines += [f"Pos {syntax.written(point.position)}", f"Size {point.size:g}", f"Link {len(point.links)}"]
        lines += [f"{link.target} {link.kind} {link.length:.3f}" for link in point.links]
    return syntax.encoded(lines)
