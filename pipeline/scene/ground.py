"""A spawn's ground is the point where a player lands after entering at that spawn."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from pipeline.scene import spatial, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Vector
from pipeline.scene.options import SceneOptions
from pipeline.scene.pieces import Piece, positions_of
from pipeline.scene.tree import Copy, Instance, Modes

_ON_THE_FLOOR = 1 / 100
"""A spawn may be this share of the eye height inside a floor, and still count as above it."""


def with_grounds(stage: Copy, options: SceneOptions) -> list[Instance]:
    """Returns the stage's instances, in which each spawn has its ground."""
    spawns = [it for it in stage.instances if it.node.role == "spawn"]
    points = np.reshape([stage.matrices[spawn.node.entry][:3, 3] for spawn in spawns], (-1, 3))
    floors: list[list[tuple[float, Modes]]] = [[] for _ in spawns]
    for in_modes, triangles in _faces_near(stage, points):
        for number, height in spatial.heights_at(triangles, points):
            floors[number].append((height, in_modes))
    grounded = {it: _on_floors(it, point, own, options) for it, point, own in zip(spawns, points, floors, strict=True)}
    return [one for it in stage.instances for one in grounded.get(it, (it,))]


def _on_floors(
    spawn: Instance, point: Array, floors: list[tuple[float, Modes]], options: SceneOptions
) -> list[Instance]:
    """Returns an instance of a spawn for each different ground that its modes give it.

    The ground is on the first collider below the spawn, or else on the lowest floor between it and eye height.
    """
    x, y, z = point.tolist()

    def ground_in(mode: str | None) -> Vector | None:
        heights = [height for height, in_modes in floors if in_modes is None or mode in in_modes]
        below = [height for height in heights if height <= y + _ON_THE_FLOOR * options.eye_height]
        floor = max(below) if below else min((it for it in heights if it <= y + options.eye_height), default=None)
        return None if floor is None else transforms.vector(np.array([x, floor, z]))

    grounds = options.by_mode(spawn.node.rules.is_for, ground_in)
    if len(grounds) < 2:
        return [replace(spawn, ground=grounds[0][0] if grounds else ground_in(None))]
    return [replace(spawn, ground=ground, modes=modes) for ground, modes in grounds]


def _faces_near(stage: Copy, points: Array) -> Iterator[tuple[Modes, Array]]:
    """Yields the faces of the colliders that may lie over or under a point, with the modes that they are in."""
    solid = [it for it in stage.instances if (it.collider or it.model) and it.node.rules.blocks]
    if not (solid and len(points)):
        return
    matrices = np.array([stage.matrices[it.node.entry] for it in solid])
    boxes = np.array([_extent(it) for it in solid])
    middles = np.einsum("nij,nj->ni", matrices[:, :3, :3], boxes.mean(axis=1)) + matrices[:, :3, 3]
    reaches = np.einsum("nij,nj->ni", np.abs(matrices[:, :3, :3]), np.ptp(boxes, axis=1) / 2) + 1e-3
    is_near = np.zeros(len(solid), bool)
    for point in points:
        is_near |= (np.abs(middles - point) <= reaches)[:, ::2].all(axis=1)
    near = [(it, matrix) for it, matrix, chosen in zip(solid, matrices, is_near, strict=True) if chosen]
    if own := [Piece(it.node.primitives, matrix) for it, matrix in near if it.collider and it.collider.stops_player]:
        positions, triangles, _ = positions_of(stage.asset.geometry, own)
        yield None, positions[triangles]
    yield from ((it.modes, it.model.blocking_triangles(matrix)) for it, matrix in near if it.model)


def _extent(instance: Instance) -> tuple[tuple[float, ...], ...]:
    if instance.model:
        return instance.model.box or ((0, 0, 0), (0, 0, 0))
    if len(runs := instance.node.primitives) == 1:
        return runs[0].low, runs[0].high
    lows, highs = zip(*((run.low, run.high) for run in runs), strict=True)
    return tuple(map(min, zip(*lows, strict=True))), tuple(map(max, zip(*highs, strict=True)))
