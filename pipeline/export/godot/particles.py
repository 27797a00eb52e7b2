"""Particle systems become CPUParticles3D nodes, for which Godot compiles no extra shader."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

import numpy as np

from pipeline.export.godot.nodes import Node
from pipeline.export.godot.values import Numbers, Resource
from pipeline.scene.effects import Range
from pipeline.scene.nodes import Pose
from pipeline.scene.particles import Curve, Particles

_DIRECTED_POINTS, _LINEAR = 5, 1
_NO_SHADOWS = 0


def add_system(root: Node, system: Particles, material: Resource) -> Iterator[tuple[Node, Range]]:
    """Adds a particle system, and yields each of its nodes with the window in which that node is on.

    A node emits either a burst or a stream. So the first particles have one node, and those born again have another.
    """
    start, end = system.window or (0, inf)
    if not system.is_warm:
        yield _add_node(root, system, material, is_stream=False), (start, end)
        start += system.life[0]
    if system.rate and start < end:
        yield _add_node(root, system, material, is_stream=True), (start, end)


def _add_node(root: Node, system: Particles, material: Resource, is_stream: bool) -> Node:
    """Godot reuses a particle only after the longest lifetime, so a stream needs more particles to keep its rate."""
    shortest, longest = system.life
    properties = {
        "cast_shadow": _NO_SHADOWS,
        "material_override": material,
        "mesh": Resource("QuadMesh"),
        "amount": round(system.rate * longest) if is_stream else system.count,
        "lifetime": float(longest),
        "lifetime_randomness": 1 - shortest / longest,
        "one_shot": not is_stream,
        "explosiveness": float(not is_stream),
        "preprocess": float(longest * system.is_warm),
        "emission_shape": _DIRECTED_POINTS,
        "emission_points": system.points,
        "emission_normals": system.directions,
        "direction": (0, 0, 1),
        "spread": 0.0,
        "gravity": (0, 0, 0),
        **_between("initial_velocity", system.speed),
        **_between("damping", (system.slows * abs(sum(system.speed)) / sum(system.life),) * 2),
        **_between("angular_velocity", np.degrees(system.spin or (0, 0)).round(3).tolist()),
        **_between("scale_amount", system.size),
        "scale_amount_curve": _curve(system.sizes),
        "color": Numbers("Color", list(system.colour)),
        "color_ramp": _fading(system.opacities),
    }
    return root.add(system.name, "CPUParticles3D", Pose(system.position), **properties)


def _between(name: str, ends: Sequence[float]) -> dict[str, float]:
    return {f"{name}_max": float(max(ends)), f"{name}_min": float(min(ends))}


def _curve(keys: Curve) -> Resource:
    """Returns a Curve of straight lines. Each key has the slopes of the lines on its two sides."""
    slopes = [0.0, *((y - b) / (x - a) for (a, b), (x, y) in pairwise(keys)), 0.0]
    data = [part for key, sides in zip(keys, pairwise(slopes), strict=True) for part in (key, *sides, _LINEAR, _LINEAR)]
    return Resource("Curve", {"max_value": float(max(1, *(factor for _, factor in keys))), "_data": data})


def _fading(keys: Curve) -> Resource:
    colours = Numbers("PackedColorArray", [part for _, opacity in keys for part in (1, 1, 1, opacity)])
    return Resource("Gradient", {"offsets": np.array([share for share, _ in keys], float), "colors": colours})
