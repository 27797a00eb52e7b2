"""A mechanism is the bodies, joints and forces that a model's scripts make."""

import math
from collections.abc import Iterator

import numpy as np

from pipeline import limits
from pipeline.games.ballance import facts
from pipeline.games.ballance.bodies import Units
from pipeline.games.ballance.formats.identifiers import Attributes, Blocks
from pipeline.games.ballance.formats.objects import NONE, Contents, Entity
from pipeline.games.ballance.formats.scripts import Block, Value
from pipeline.games.ballance.meshes import MIRROR_Z, placed
from pipeline.games.ballance.tables import Physical
from pipeline.phrases import phrase
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node, Pose, Vector
from pipeline.scene.physics import Body, Force, Joint, Physics, Spring

_SHAPE_INPUT = 11
_NOWHERE = Entity(NONE, "", np.eye(4, 3), NONE, NONE, hidden=True)


class Mechanism:
    def __init__(self, contents: Contents, parts: list[Entity], units: Units) -> None:
        self._contents, self._scripts, self._units = contents, contents.scripts, units
        self._parts, self._points = {part.index: part for part in parts}, 0
        self.bodies: dict[int, Body] = {}
        self.hinges: dict[str, int] = {}
        """Each hinge's entry is keyed by the name of the hinge's frame."""
        for block in self._scripts.started(Blocks.BODY):
            for target in self._scripts.targets(block):
                if target in self._parts and target not in self.bodies:
                    self.add_body(self._parts[target], *self._read_body(block))

    def add_body(self, part: Entity, source: Physical, hulls: list[int]) -> None:
        """Gives a part a body.

        `hulls` are meshes' indices, and an index that names no mesh means the part's own mesh.
        """
        meshes, surfaces = self._contents.meshes, self._scripts.attributes(part.index)
        size = placed(part, 1)[0].scale
        shapes = [mesh.positions * size for index in hulls if (mesh := meshes.get(index) or meshes.get(part.mesh))]
        self._points += sum(map(len, shapes))
        limits.require(
            self._points, limits.HULL_POINTS, phrase("points in the hulls of its bodies"), self._contents.file
        )
        hit, roll = (surfaces[name].integer if name in surfaces else 0 for name in (Attributes.HIT, Attributes.ROLL))
        self.bodies[part.index] = self._units.body(source, shapes, hit, roll)

    def _read_body(self, block: Block) -> tuple[Physical, list[int]]:
        hulls, spheres, _, centre = self._scripts.values(block, 4, "settings")
        hull_count = min(max(hulls.integer, 0), len(block.lists.get("inputs", ())))
        values = self._scripts.values(block, _SHAPE_INPUT + hull_count + 2)
        fixed, friction, elasticity, mass, group, frozen, collides, finds_centre, linear, angular = values[:10]
        source = Physical(
            fixed=bool(fixed.integer),
            friction=friction.number,
            elasticity=elasticity.number,
            mass=mass.number,
            group=group.text,
            frozen=bool(frozen.integer),
            collides=bool(collides.integer),
            linear_damping=linear.number,
            angular_damping=angular.number,
            mass_centre=None if finds_centre.integer else centre.vector,
            radius=values[-1].number if spheres.integer and not hull_count else None,
        )
        return source, [value.reference for value in values[_SHAPE_INPUT:-2]] or [NONE]

    def joints(self) -> Iterator[Node]:
        readers = {
            Blocks.HINGE: self._hinge,
            Blocks.BALL_JOINT: self._ball_joint,
            Blocks.SLIDER: self._slider,
            Blocks.SPRING: self._spring,
        }
        for guid, read in readers.items():
            for block in self._scripts.started(guid):
                body, (other, *values) = self._scripts.targets(block)[0], self._scripts.values(block, 9)
                partner = other.reference if other.reference in self.bodies else None
                if body in self.bodies and body != partner:
                    pose, joint = read(Joint("ball", body, partner), block, *values)
                    name = f"{self._parts[body].name} {joint.kind}"
                    yield Node(name, block.index, "marker", pose, physics=Physics(joint=joint))

    def _hinge(self, on: Joint, block: Block, *values: Value) -> tuple[Pose, Joint]:
        frame, is_limited, low, high = self._frame(values[0]), *values[1:4]
        self.hinges[frame.name] = block.index
        span = (math.radians(low.number), math.radians(high.number)) if is_limited.integer else None
        return self._along(frame.matrix[3], frame.matrix[2]), Joint("hinge", on.body, on.other, span)

    def _ball_joint(self, on: Joint, _: Block, *values: Value) -> tuple[Pose, Joint]:
        return Pose(self._point(*values[:2])), on

    def _slider(self, on: Joint, _: Block, *values: Value) -> tuple[Pose, Joint]:
        start, end = (self._frame(value).matrix[3] for value in values[:2])
        is_limited, low, high = values[2:5]
        # The game measures how far the other body slides.
        span = (self._units.metres(-high.number), self._units.metres(-low.number)) if is_limited.integer else None
        return self._along(start, end - start), Joint("slider", on.body, on.other, span)

    def _spring(self, on: Joint, _: Block, *values: Value) -> tuple[Pose, Joint]:
        units, (length, stiffness, damping, drag) = self._units, (max(value.number, 0) for value in values[4:])
        rates = units.per_second(stiffness, power=2), units.per_second(damping), units.per_second(drag)
        spring = Spring(self._point(*values[2:4]), units.metres(length), *rates)
        return Pose(self._point(*values[:2])), Joint("spring", on.body, on.other, spring=spring)

    def forces(self, swing: facts.Swing | None) -> Iterator[Node]:
        found = [(block, body, way) for block, body, way in self._forces() if body in self.bodies]
        if swing:
            found.sort(key=lambda force: -np.dot(force[2], swing.first * MIRROR_Z))
        for number, (block, body, newtons) in enumerate(found):
            turn = swing.push + swing.rest if swing else 0
            cycle = (number * turn, number * turn + swing.push, len(found) * turn) if swing else None
            pose, physics = (
                Pose(self._point(*self._scripts.values(block, 2))),
                Physics(force=Force(body, newtons, cycle)),
            )
            yield Node(f"{self._parts[body].name} force", block.index, "marker", pose, physics=physics)

    def force_on_the_player(self) -> Vector | None:
        return next((newtons for _, body, newtons in self._forces() if body not in self.bodies), None)

    def _forces(self) -> Iterator[tuple[Block, int, Vector]]:
        for block in self._scripts.started(Blocks.FORCE):
            direction, frame, impulse = self._scripts.values(block, 5)[2:]
            way = transforms.unit(direction.vector @ self._frame(frame).matrix[:3], (0, 0, 0)) * MIRROR_Z
            newtons = transforms.vector((way * self._units.newtons(impulse.number)).round(5))
            yield block, self._scripts.targets(block)[0], newtons

    def _frame(self, value: Value) -> Entity:
        return self._contents.entities.get(value.reference, _NOWHERE)

    def _point(self, point: Value, frame: Value) -> Vector:
        return self._units.point((*point.vector, 1) @ self._frame(frame).matrix)

    def _along(self, position: Array, axis: Array) -> Pose:
        """Returns a pose at `position` whose +Z points along `axis`, by the shortest turn."""
        x, y, z = transforms.unit(axis * MIRROR_Z, (0, 0, 1))
        return Pose(
            self._units.point(position),
            transforms.quaternion(transforms.unit(np.array([-y, x, 0, 1 + z]), (0, 1, 0, 0))),
        )
