"""These channels animate one period of an effect: its poses, its colours, and which sounds and particles are on."""

from collections.abc import Iterator, Mapping

import numpy as np

from pipeline.export.unity import sounds
from pipeline.export.unity.clips import Channel, channels_of
from pipeline.export.unity.components import GAME_OBJECT, MESH_RENDERER, PARTICLE_RENDERER
from pipeline.export.unity.curves import Curve
from pipeline.scene.materials import Material
from pipeline.scene.particles import Particles
from pipeline.scene.tree import Copy


def of_shapes(effect: Copy, paths: Mapping[int, str]) -> Iterator[Channel]:
    yield from channels_of(effect.asset.timeline.tracks if effect.asset.timeline else (), paths)
    for instance in effect.instances:
        if mesh := instance.mesh:  # A curve sets all of a renderer's materials, and a shape has only one.
            material = effect.asset.materials[mesh.primitives[0].material]
            yield from _colours(paths[instance.node.entry], material, MESH_RENDERER)


def of_sounds(effect: Copy, paths: Mapping[int, str], repeats: bool) -> Iterator[Channel]:
    for instance in effect.instances:
        if instance.speaker and (on := sounds.switching(instance.speaker, repeats)):
            yield Channel(paths[instance.node.entry], "m_Enabled", on, sounds.AUDIO_SOURCE)


def of_particles(system: Particles, path: str) -> Iterator[Channel]:
    """Yields a particle system's channels.

    Switching its object on starts it, and switching off removes its particles.
    """
    yield from _colours(path, system.surface.material, PARTICLE_RENDERER)
    if system.motion:
        yield from channels_of([system.motion], {system.motion.entry: path})
    if system.window:
        start, end = system.window
        yield Channel(path, "m_IsActive", Curve.of_switch({0.0: False, start: True, end: False}), GAME_OBJECT)


def _colours(path: str, material: Material, renderer: int) -> Iterator[Channel]:
    if material.changes_colour:
        times, *parts = np.array(material.colour_keys).T
        for name, values in zip("xyzw", parts, strict=True):
            yield Channel(path, f"material._Tint.{name}", Curve(times, values[:, None]), renderer)
