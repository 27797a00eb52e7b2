"""A model's file becomes nodes: its parts with their bodies, and its joints, forces, effects and triggers."""

import math
from itertools import count

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pipeline.games.ballance import effects, facts
from pipeline.games.ballance.bodies import Units
from pipeline.games.ballance.formats.objects import NONE, Contents, Entity
from pipeline.games.ballance.mechanisms import Mechanism
from pipeline.games.ballance.meshes import Meshes, placed
from pipeline.games.ballance.sensors import sensors_of
from pipeline.games.ballance.tables import Ball, Physical
from pipeline.scene import transforms
from pipeline.scene.animation import Animation, Clip
from pipeline.scene.nodes import Look, Node, Places, Pose, Rules
from pipeline.scene.physics import Body, Physics, Player

_KEYS_IN_A_TURN = 4
_UNSCALED = 1e-4


class Model(Struct):
    name: str
    contents: Contents
    meshes: Meshes
    units: Units

    def nodes(self, loose: Physical | None, offered_effects: list[str]) -> list[Node]:
        """`loose` is the body that the loader's tables give to the whole model."""
        parts = self._under_root()
        mechanism = Mechanism(self.contents, parts, self.units)
        with_mesh = (part for part in parts if part.mesh in self.contents.meshes)
        if loose and (whole := min(with_mesh, key=lambda part: not self._is_root(part), default=None)):
            mechanism.add_body(whole, loose, [NONE])
        nodes = self._parts(parts, mechanism.bodies)
        nodes += [*mechanism.joints(), *mechanism.forces(facts.SWINGS.get(self.name))]
        entries = count(self.contents.object_count)
        for effect in offered_effects:
            if effect == facts.FAN_HUM or any(effects.emitters_in(effect, self.contents)):
                nodes.append(Node(effect, next(entries), "marker", Pose(), places=Places(effect=effect)))
        sensors = list(sensors_of(self.name, nodes, self.contents, mechanism, self.units))
        return nodes + [replace(node, entry=next(entries)) for node in sensors]

    def as_ball(self, ball: Ball) -> list[Node]:
        part = next((part for part in self.contents.entities.values() if part.name == ball.name), None)
        if part is None:
            return []
        (mechanism := Mechanism(self.contents, [], self.units)).add_body(part, ball.physical, [NONE])
        player = Player(self.name.rpartition("_")[2], self.units.newtons(ball.push), ball.roll_sounds, ball.hit_sounds)
        body = replace(mechanism.bodies[part.index], player=player)
        return self._parts([replace(part, matrix=np.eye(4, 3))], {part.index: body})

    def _is_root(self, entity: Entity) -> bool:
        return entity.name.lower() == f"{self.name}_mf"

    def _under_root(self) -> list[Entity]:
        """Returns the frame MODEL_MF and its descendants. A file may hold more: PE_Balloon has a UFO."""
        entities, children = self.contents.entities, dict[int, list[Entity]]()
        for entity in entities.values():
            children.setdefault(entity.parent, []).append(entity)
        found = list(filter(self._is_root, entities.values()))
        for entity in found:
            found += children.pop(entity.index, [])
        return [entities[index] for index in sorted({entity.index for entity in found} or entities)]

    def _parts(self, parts: list[Entity], bodies: dict[int, Body]) -> list[Node]:
        """Returns the parts' nodes. A part is hidden if it has no materials, since the file marks every part hidden."""
        nodes, contents = {}, self.contents
        for part in (part for part in parts if part.mesh in contents.meshes or part.index in bodies):
            (pose, shear), mesh, body = (
                placed(part, self.units.scale),
                contents.meshes.get(part.mesh),
                bodies.get(part.index),
            )
            if body and not np.allclose(pose.scale, 1, atol=_UNSCALED):  # Engines cannot scale a body.
                pose, shear = (
                    Pose(pose.position, pose.rotation),
                    np.diag(pose.scale) @ (np.eye(3) if shear is None else shear),
                )
            is_drawn = mesh is not None and any(slot in contents.materials for slot in mesh.materials)
            rules = Rules(hidden=not is_drawn, blocks=bool(body and body.stops_player))
            look = Look(billboard="screen" if part.is_sprite else None)
            nodes[part.index] = Node(
                part.name, part.index, "static", pose, look=look, rules=rules, physics=Physics(body=body)
            )
            self.meshes.give(nodes[part.index], part, shear)
        for node in (node for node in nodes.values() if not node.physics.body):
            carrier = nodes.get(contents.entities[node.entry].parent)
            if carrier and carrier.physics.moves:
                to_carrier = np.linalg.pinv(transforms.matrix(carrier.pose))
                node.parent, node.pose = (
                    carrier.entry,
                    transforms.nearest_pose(to_carrier @ transforms.matrix(node.pose)),
                )
        return list(nodes.values())


def fan_animation(nodes: list[Node]) -> Animation | None:
    rotor = next((node for node in nodes if node.name.endswith(facts.FAN_ROTOR)), None)
    if rotor is None:
        return None
    # A turn has the opposite sign in our right-handed space.
    halves = np.linspace(0, math.copysign(math.pi, -facts.FAN_SPEED), _KEYS_IN_A_TURN + 1)
    turns = np.column_stack([0 * halves, np.sin(halves), 0 * halves, np.cos(halves)])
    rotations = transforms.composed(turns, np.array(rotor.pose.rotation)).round(6).astype(np.float32)
    positions = np.tile(np.array(rotor.pose.position, np.float32), (len(halves), 1))
    fps = round(_KEYS_IN_A_TURN * abs(facts.FAN_SPEED) / math.tau, 4)
    return Animation(
        fps, [rotor.entry], positions[:, None], rotations[:, None], [Clip("spin", 0, _KEYS_IN_A_TURN, True)]
    )
