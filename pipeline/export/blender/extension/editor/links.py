"""This module adds waypoints, links them, and draws their links in the viewport."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from . import keys
from .adding import InObjectMode, add_object

_KINDS = {"RUN": 0, "JUMP": 1}
_COLOURS = {0: (0.2, 0.9, 0.3, 1), 1: (1, 0.6, 0.1, 1)}
_USUAL_SIZE = 40.0
_drawing: list[Any] = []


def _waypoints(objects: Any) -> list[Any]:
    """Returns the waypoints, each original before its copies. A copy has the same number and a longer name."""
    return sorted((item for item in objects if "waypoint" in item), key=lambda item: (len(item.name), item.name))


def _links_of(item: Any) -> dict[int, int]:
    """Returns the kind of each link, by the other waypoint's number."""
    return {link["to"]: link.get("kind", 0) for link in item["waypoint"].get("links", ())}


def _number_copies(scene: Any) -> int:
    """Gives each copied waypoint its own number, and returns the next free number.

    A number is not free while a link names it, even if its waypoint was deleted.
    """
    every, seen = _waypoints(scene.objects), set()
    free = 1 + max((number for it in every for number in (it["waypoint"]["number"], *_links_of(it))), default=-1)
    for waypoint in (item["waypoint"] for item in every):
        if waypoint["number"] in seen:
            waypoint["number"], free = free, free + 1
        seen.add(waypoint["number"])
    return free


def _link(one: Any, other: Any, kind: int | None) -> None:
    """Links two waypoints both ways. A `kind` of None removes their links."""
    for start, end in ((one, other), (other, one)):
        links = _links_of(start) | {end["waypoint"]["number"]: kind}
        start["waypoint"]["links"] = [{"to": to, "kind": own} for to, own in links.items() if own is not None]


class AddWaypoint(InObjectMode):
    """Add a waypoint, linked to each waypoint that is selected"""

    bl_idname = "meteor.add_waypoint"
    bl_label = "Add a waypoint"

    def execute(self, context: Any) -> set[str]:
        selected, number = _waypoints(context.selected_objects), _number_copies(context.scene)
        item = add_object(context, f"Waypoint{number:03}")
        item["waypoint"] = {"number": number, "size": _USUAL_SIZE, "links": []}
        keys.show(item, None)
        for other in selected:
            _link(item, other, _KINDS["RUN"])
        return {"FINISHED"}


class LinkWaypoints(InObjectMode):
    """Set the links between the active waypoint and the other selected ones"""

    bl_idname = "meteor.link_waypoints"
    bl_label = "Link waypoints"

    kind: EnumProperty(
        name="Kind", items=[("RUN", "By running", ""), ("JUMP", "By jumping", ""), ("NONE", "No link", "")]
    )

    def execute(self, context: Any) -> set[str]:
        active, selected = context.active_object, _waypoints(context.selected_objects)
        if active not in selected:
            return {"CANCELLED"}
        _number_copies(context.scene)
        for other in (item for item in selected if item != active):
            _link(active, other, _KINDS.get(self.kind))
        return {"FINISHED"}


def _draw() -> None:
    """Each waypoint draws the first half of each of its links, so a one-way link stops halfway."""
    import gpu
    from gpu_extras.batch import batch_for_shader

    shown = _waypoints(bpy.context.visible_objects) if bpy.context.space_data.overlay.show_overlays else []
    places = {item["waypoint"]["number"]: item.matrix_world.translation for item in reversed(shown)}
    points, colours = [], []
    for item in shown:
        for number, kind in _links_of(item).items():
            if number in places:
                points += [item.matrix_world.translation, (item.matrix_world.translation + places[number]) / 2]
                colours += [_COLOURS.get(kind, (0.6, 0.6, 0.6, 1))] * 2
    if points:
        shader = gpu.shader.from_builtin("FLAT_COLOR")
        gpu.state.depth_test_set("LESS_EQUAL")
        batch_for_shader(shader, "LINES", {"pos": points, "color": colours}).draw(shader)
        gpu.state.depth_test_set("NONE")


CLASSES = (AddWaypoint, LinkWaypoints)


def register() -> None:
    _drawing.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_drawing.pop(), "WINDOW")
