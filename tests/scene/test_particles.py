"""What an emitter becomes, for every engine."""

import numpy as np
import pytest
from support import scenes

from pipeline.scene.animation import Timeline, Track
from pipeline.scene.compose import Assets, compose
from pipeline.scene.effects import EffectPart, Emitter, Region
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.particles import particles_of

UP = {"count": 10, "start": 0, "end": 2, "material": 0, "source": None, "size": (2, 1), "life": (1, 3), "speed": (4, 4)}
UP |= {"directions": ((0, 1, 0), (0, 1, 0))}


def system(colour_keys=(), tracks=(), **fields):
    nodes = [Node("Sparks", 0, "marker", Pose(), in_effect=EffectPart(emitter=Emitter(**UP | fields)))]
    nodes.append(Node("Shape", 1, "marker", Pose((10, 0, 0), scale=(2, 2, 2))))
    effect = scenes.asset("effect", nodes, material=Material("spark", colour_keys=colour_keys))
    effect.timeline = Timeline(2, list(tracks))
    (found,) = particles_of(compose(Assets(effect)).root)
    return found


def test_particles_that_are_born_again_have_a_rate_and_the_others_a_window():
    steady, burst = system(), system(once=True, start=0.5)
    assert (steady.rate, steady.window, steady.size) == (5, None, (1, 2))
    assert (burst.rate, burst.window) == (0, (0.5, 2))
    assert system(once=True).window == (0, 1.95), "it must be switched off to start again"


@pytest.mark.parametrize(
    ("kind", "size", "low", "high"),
    [
        ("sphere", {"radius": 1}, (-2, -2, -2), (2, 2, 2)),
        ("plane", {"width": 1, "height": 2}, (-1, 0, 0), (1, 4, 0)),
        ("donut", {"inner_radius": 1, "outer_radius": 3, "from_angle": 0, "to_angle": 180}, (-4, 2, -4), (4, 2, 0)),
        ("billboard", {"width": 1, "height": 2}, (0, 0, 0), (0, 0, 0)),
    ],
)
def test_particles_are_born_in_their_source(kind, size, low, high):
    found = system(count=250, source=Region(1, kind, size, base=True))
    assert found.position == (10, 0, 0)
    assert [found.points.min(axis=0), found.points.max(axis=0)] == pytest.approx(np.array([low, high]), abs=0.2)


def test_a_system_follows_its_source():
    rising = Track(1, "translation", np.array([0.0, 2]), np.array([(10.0, 0, 0), (10, 8, 0)]))
    motion = system(tracks=[rising], source=Region(1, "particle", {}, False)).motion
    assert motion.at(np.array([0.5])).tolist() == [[10, 2, 0]]


def test_a_steered_particle_flies_straight_to_where_it_ends():
    found = system(steer=20, target=Region(1, "sphere", {"radius": 1}, False), speed=(20, 20))
    assert found.directions[0] * found.speed[0] * 2 == pytest.approx([10, 0, 0], abs=1)


def test_colour_size_and_opacity_change():
    found = system(
        ((0, 1, 0.5, 0, 1), (2, 0.5, 0.25, 0, 0)), once=True, scales=[(0, 1), (1, 0)], fade_in=0.25, fade_out=0.5
    )
    assert (found.colour, found.surface.material.colour_keys[1]) == ((1, 0.5, 0, 1), (2, 0.5, 0.5, 1, 0))
    assert (found.sizes, found.opacities) == ([(0, 1), (0.5, 0)], [(0, 0), (0.25, 1), (0.5, 1), (1, 0)])
