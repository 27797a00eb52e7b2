"""A model's triggers become sensors. They come from facts.py, and name the nodes that they act on."""

from collections.abc import Iterator

from pipeline.games.ballance import facts
from pipeline.games.ballance.bodies import Units
from pipeline.games.ballance.formats.identifiers import Attributes
from pipeline.games.ballance.formats.objects import Contents
from pipeline.games.ballance.mechanisms import Mechanism
from pipeline.games.ballance.meshes import MIRROR_Z, placed
from pipeline.scene import transforms
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.physics import Physics, Sensor


def sensors_of(model: str, nodes: list[Node], contents: Contents, mechanism: Mechanism, units: Units) -> Iterator[Node]:
    """Yields a node for each of a model's sensors. The caller must give these nodes their entries."""
    triggers = facts.TRIGGERS.get(model, [])
    started_later = {entry for trigger in triggers for entry in _forces_on(trigger.pushes, nodes)}
    for trigger in triggers:
        on = _forces_on(trigger.pushes, nodes)
        on += [node.entry for node in nodes if trigger.wakes and _sleeps(node) and node.entry not in started_later]
        off = [entry for name, entry in mechanism.hinges.items() if trigger.breaks and name.endswith(trigger.breaks)]
        if trigger.kind == "checkpoint":
            on += [node.entry for node in nodes if node.places.effect == facts.REACHED_FLAMES]
            off += [node.entry for node in nodes if node.places.effect == facts.NEXT_FLAME]
        if on or off or trigger.kind != "switch":
            sensor = Sensor(
                trigger.kind,
                radius=units.metres(trigger.radius),
                touch_radius=units.metres(max(trigger.radius - units.world.ball_radius, trigger.radius / 4)),
                any_height=trigger.any_height,
                only_for=trigger.only_for,
                changes_to=_kind_of_ball(model, contents) if trigger.kind == "transformer" else None,
                switches_on=tuple(on),
                switches_off=tuple(off),
            )
            yield _around(trigger.around, sensor, contents, mechanism, units)
    if model == facts.FAN and (newtons := mechanism.force_on_the_player()):
        for wind in (entity for entity in contents.entities.values() if entity.name.endswith(facts.FAN_WIND)):
            if (mesh := contents.meshes.get(wind.mesh)) and len(mesh.positions):
                box = transforms.box_of((mesh.positions @ wind.matrix[:3] + wind.matrix[3]) * MIRROR_Z * units.scale)
                yield _node(Sensor("wind", box=box, newtons=newtons), Pose())


def _sleeps(node: Node) -> bool:
    body = node.physics.body
    return bool(node.physics.force or (body and body.frozen and not body.fixed))


def _forces_on(part: str | None, nodes: list[Node]) -> list[int]:
    bodies = {node.entry for node in nodes if part and node.name.endswith(part)}
    return [node.entry for node in nodes if node.physics.force and node.physics.force.body in bodies]


def _kind_of_ball(model: str, contents: Contents) -> str:
    stated = (contents.scripts.attributes(entity).get(Attributes.BALL) for entity in contents.entities)
    return next((value.text.lower() for value in stated if value and value.text), model.rpartition("_")[2])


def _around(part: str, sensor: Sensor, contents: Contents, mechanism: Mechanism, units: Units) -> Node:
    """Returns a sensor's node at a part, or at the origin if the part is missing. It moves with the part's body."""
    entity = next((entity for entity in contents.entities.values() if entity.name.endswith(part)), None)
    if entity and entity.index in mechanism.bodies:
        return _node(sensor, Pose(), parent=entity.index)
    return _node(sensor, Pose(placed(entity, units.scale)[0].position) if entity else Pose())


def _node(sensor: Sensor, pose: Pose, parent: int | None = None) -> Node:
    return Node(f"{sensor.kind} trigger", 0, "marker", pose, parent, physics=Physics(sensor=sensor))
