"""This module converts the game's physical values to metres and real seconds."""

import numpy as np
from msgspec import Struct

from pipeline.games.ballance.groups import SURFACES
from pipeline.games.ballance.meshes import MIRROR_Z
from pipeline.games.ballance.tables import Physical, World
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Vector
from pipeline.scene.physics import Body, Solid

_STEPS_A_SECOND = 66
_LEAST_MASS = 0.001
_NOISE = 0.002
"""Coordinates that differ by no more than this many game units count as equal."""


def _flattened(points: Array) -> Array:
    """Makes nearly equal coordinates equal. Jolt splits a face that is not quite flat, and what stands on it falls."""
    flat = points.astype(float)
    for column in flat.T:
        values, places = np.unique(column, return_inverse=True)
        runs = np.cumsum(np.diff(values, prepend=-np.inf) > _NOISE) - 1
        firsts = values[np.searchsorted(runs, runs)]
        column[:] = np.where(values - firsts <= 2 * _NOISE, firsts, values)[places]
    return flat


class Units(Struct):
    scale: float
    world: World

    def metres(self, length: float) -> float:
        return round(length * self.scale, 6)

    def point(self, point: Array | Vector) -> Vector:
        return transforms.vector((MIRROR_Z * point * self.scale).round(5))

    def per_second(self, rate: float, power: int = 1) -> float:
        return round(rate * self.world.time_factor**power, 6)

    def newtons(self, impulse: float) -> float:
        """The game gives a force as an impulse at each step."""
        return self.per_second(impulse * _STEPS_A_SECOND * self.scale, power=2)

    @property
    def gravity(self) -> float:
        return self.per_second(self.world.gravity * self.scale, power=2)

    def solid(self, source: Physical, hit: int, roll: int) -> Solid:
        """Returns a solid. `hit` and `roll` are the numbers of the surfaces that choose its sounds."""
        return Solid(
            friction=max(source.friction, 0),
            bounce=max(source.elasticity, 0),
            group=source.group,
            stops_player=source.collides and not (source.group and source.group == self.world.player_group),
            in_floor_group=source.group == self.world.floor.group,
            hit_surface=SURFACES.get(hit),
            roll_surface=SURFACES.get(roll),
        )

    def body(self, source: Physical, hulls: list[Array], hit: int, roll: int) -> Body:
        """Returns a body. Each hull is an array of vertices in the game's space. A sphere has no hulls."""
        solid, is_sphere = self.solid(source, hit, roll), (source.radius or 0) > 0
        floor = self.solid(self.world.floor, 0, 0)
        points = [] if is_sphere else [_flattened(np.unique(hull, axis=0)) for hull in hulls if len(hull)]
        middle = np.concatenate(points).mean(axis=0) if points else np.zeros(3)
        return Body(
            **{name: getattr(solid, name) for name in solid.__struct_fields__},
            friction_on_floor=round(solid.friction * floor.friction, 6),
            bounce_on_floor=round(solid.bounce * floor.bounce, 6),
            fixed=source.fixed,
            mass=max(source.mass, _LEAST_MASS),
            collides=source.collides,
            frozen=source.frozen,
            gravity=self.gravity,
            linear_damping=self.per_second(max(source.linear_damping, 0)),
            angular_damping=self.per_second(max(source.angular_damping, 0)),
            mass_centre=self.point(source.mass_centre or middle),
            radius=self.metres(source.radius or 0) if is_sphere else None,
            hulls=[list(map(tuple, ((hull * MIRROR_Z * self.scale).round(5) + 0.0).tolist())) for hull in points],
        )
