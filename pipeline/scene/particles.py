"""This module describes an effect's emitters in the terms that every engine's particle system has.

Engines cannot steer a particle. So each particle flies in a straight line to where the game's particle would be when it
is last seen. The places of birth and the directions are samples, from which an engine picks at random.
"""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pipeline.scene import hierarchy, transforms
from pipeline.scene.animation import Track
from pipeline.scene.arrays import Array
from pipeline.scene.effects import Emitter, Range, Region
from pipeline.scene.nodes import Vector
from pipeline.scene.textures import Surface
from pipeline.scene.tree import Copy

Colour = tuple[float, float, float, float]
Curve = list[tuple[float, float]]
"""Each point of a curve is a share of a life, and the factor at that age."""

_FEWEST_SAMPLES, _MOST_SAMPLES = 48, 1024
_STEPS_A_SECOND, _MOST_STEPS = 30, 60
_SHORTEST_LIFE = 0.01
_PAUSE = 0.05
"""A system that restarts with each repeat of its effect is first off for this many seconds, so engines see it end."""


class Particles(Struct):
    name: str
    material: int
    surface: Surface
    """The surface's colour is a factor on `colour`, and changes with its keys for all particles at once."""
    colour: Colour
    count: int
    """This many particles are alive from the start, and there are never more."""
    is_warm: bool
    """The first particles are of all ages. Otherwise they are all born at the start."""
    rate: float
    """This many particles are born in each second, in place of those that die."""
    window: Range | None
    """The system is on between these seconds of each repeat, and its particles end with it. None means always on."""
    life: Range
    size: Range
    speed: Range
    slows: bool
    """The speed falls evenly to 0 over a life."""
    spin: Range | None
    sizes: Curve
    opacities: Curve
    position: Vector
    """The system has the effect's axes. Particles do not move with it once they are born."""
    motion: Track | None
    points: Array
    directions: Array


def particles_of(effect: Copy) -> list[Particles]:
    emitters = ((node.label, node.in_effect.emitter) for node in effect.nodes)
    return [_system(effect, name, it) for name, it in emitters if it and it.count > 0 and it.end > it.start]


def _system(effect: Copy, name: str, emitter: Emitter) -> Particles:
    period, random = effect.period, np.random.RandomState(0)
    life = _ordered(emitter.life, _SHORTEST_LIFE)
    mean_life, samples = sum(life) / 2, min(max(4 * emitter.count, _FEWEST_SAMPLES), _MOST_SAMPLES)
    times = np.linspace(emitter.start, emitter.end, 2 if emitter.once else 17)
    source, target = (_places(effect, region, times) for region in (emitter.source, emitter.target))
    origins, seen_for = source[:, :3, 3], min(mean_life, emitter.end - emitter.start)
    shape = source[0 if emitter.once else len(source) // 2, :3, :3]
    points = _points_in(emitter.source, random.random_sample((3, samples))) @ shape.T
    directions = transforms.unit(random.uniform(*emitter.directions, (samples, 3)), (0, 0, 0))
    flights = _flights(emitter, points, directions, target[len(target) // 2, :3, 3] - origins[0], seen_for, mean_life)
    reach = round(float(np.linalg.norm(flights, axis=1).mean()), 3)
    is_always_on = not emitter.once and emitter.end - emitter.start > period - _PAUSE
    end = max(min(emitter.end, emitter.start + period - _PAUSE), (emitter.start + emitter.end) / 2)
    moves = not emitter.once and np.ptp(origins, axis=0).max() > 1e-4
    surface, colour = _with_brightest_colour_apart(effect.asset.surfaces[emitter.material, False])
    return Particles(
        name=f"{name} particles",
        material=emitter.material,
        surface=surface,
        colour=colour,
        count=emitter.count,
        is_warm=emitter.staggered and is_always_on,
        rate=0 if emitter.once else emitter.count / mean_life,
        window=None if is_always_on else (emitter.start, end),
        life=life,
        size=_ordered(emitter.size),
        speed=_ordered((emitter.speed[0] * reach, emitter.speed[1] * reach), -math.inf),
        slows=emitter.slow,
        spin=emitter.tumble,
        sizes=[(share, size) for share, size, _ in emitter.by_age] or _sizes(emitter, mean_life),
        opacities=[(share, opacity) for share, _, opacity in emitter.by_age] or _opacities(emitter),
        position=transforms.vector(origins[0]),
        motion=Track(0, "translation", times, origins) if moves else None,
        points=points.round(4) + 0.0,
        directions=transforms.unit(flights, (0, 1, 0)).round(4) + 0.0,
    )


def _ordered(pair: Range, least: float = 0.0) -> Range:
    return max(min(pair), least), max(*pair, least)


def _places(effect: Copy, region: Region | None, times: Array) -> Array:
    """Returns the region's (times, 4, 4) matrices to the effect's space."""
    assert effect.asset.timeline
    if region is None:
        return np.tile(np.eye(4), (len(times), 1, 1))
    return hierarchy.matrices_over_time(effect.nodes, effect.asset.timeline.tracks, region.entry, times)


def _points_in(region: Region | None, shares: Array) -> Array:
    """Each column of `shares` has three random numbers from 0 to 1, and gives one point."""
    if region is None:
        return np.zeros((shares.shape[1], 3))
    size, (a, b, c) = region.size, shares
    angles = np.radians(size.get("from_angle", 0) + a * (size.get("to_angle", 0) - size.get("from_angle", 0)))
    height = size.get("height", size.get("outer_radius", 0) - size.get("inner_radius", 0))
    match region.kind:
        case "sphere":
            angles, up = a * math.tau, 2 * b - 1
            radii, heights, height = (
                size["radius"] * np.cbrt(c) * np.sqrt(1 - up**2),
                size["radius"] * np.cbrt(c) * up,
                0,
            )
        case "cylinder":
            radii, heights = size["bottom_radius"] * (1 - b) + size["top_radius"] * b, (b - 0.5) * height
        case "donut":
            radii, heights = (size["inner_radius"] + size["outer_radius"]) / 2 + 0 * b, 0 * b
        case "box" | "plane":
            inside: Array = (shares.T - (0.5, 0.5 * (not region.base), 0.5)) * (
                size["width"],
                height,
                size.get("depth", 0),
            )
            return inside
        case _:
            return np.zeros((len(a), 3))
    return np.column_stack([radii * np.cos(angles), heights + region.base * height / 2, -radii * np.sin(angles)])


def _flights(emitter: Emitter, points: Array, directions: Array, goal: Array, seconds: float, life: float) -> Array:
    """Returns the vector from each particle's birth to its last place, divided by the distance that it has flown."""
    speed, steps = sum(emitter.speed) / 2, min(math.ceil(seconds * _STEPS_A_SECOND), _MOST_STEPS)
    # A gentle pull straight back cannot turn a particle.
    if not emitter.steer or (0 < emitter.steer < _STEPS_A_SECOND and not (points.any() or goal.any())):
        return directions
    lengths = (1 - emitter.slow * np.arange(steps) * seconds / steps / life) * seconds / steps
    flown = np.zeros_like(points)
    for length in lengths.tolist():
        to_goal = transforms.unit(goal - points - flown * speed, (0, 0, 0))
        directions = transforms.unit(directions + emitter.steer * seconds / steps * to_goal, (0, 0, 0))
        flown += directions * length
    flown /= lengths.sum()
    return flown


def _with_brightest_colour_apart(surface: Surface) -> tuple[Surface, Colour]:
    keys = np.array(surface.material.colour_keys or [(0, *surface.material.colour)], float)
    brightest = keys[:, 1:].max(axis=0)
    keys[:, 1:] = np.where(brightest > 0, keys[:, 1:] / np.maximum(brightest, 1e-9), 1).round(6)
    rows = tuple(map(tuple, keys.tolist()))
    material = replace(surface.material, colour=rows[0][1:], colour_keys=rows, two_sided=True)
    return replace(surface, material=material), tuple(brightest.tolist())


def _sizes(emitter: Emitter, life: float) -> Curve:
    """Returns the size over a particle's life.

    The emitter's scale changes with the effect's time, which equals a particle's age only if all particles are born at
    once. Otherwise the mean scale is used.
    """
    times, scales = np.abs(emitter.scales).T
    if not emitter.once:
        return [(0, round(float(np.interp(np.linspace(emitter.start, emitter.end, 9), times, scales).mean()), 6))]
    shares = np.unique(((times - emitter.start) / life).clip(0, 1).round(4))
    factors = np.interp(emitter.start + shares * life, times, scales).round(6)
    return list(zip(shares.tolist(), factors.tolist(), strict=True))


def _opacities(emitter: Emitter) -> Curve:
    def at(share: float) -> float:
        rising = share / emitter.fade_in if emitter.fade_in else 1
        return round(max(min(1, rising, 1 if emitter.fade_out is None else (1 - share) / (1 - emitter.fade_out)), 0), 6)

    shares = {min(max(share or 0.0, 0.0), 1.0) for share in (0.0, emitter.fade_in, emitter.fade_out, 1.0)}
    return [(share, at(share)) for share in sorted(shares)]
