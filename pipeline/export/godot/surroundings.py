"""This module adds a level's sky, sun and music."""

import math

import numpy as np

from pipeline.export.godot.nodes import Node
from pipeline.export.godot.output import Output
from pipeline.export.godot.values import Numbers, Resource, transform
from pipeline.scene import transforms
from pipeline.scene.materials import Sun
from pipeline.scene.sounds import MUSIC_VOLUME

_COLOUR, _SKY = 1, 2
"""These are values of Environment.BGMode."""
_SMALLEST_RADIANCE = 0
"""The smallest size is enough, since the level takes no light from the sky."""
_QUARTER_TURN = 0, np.pi / 2, 0
"""Godot has +Z in the middle of a panorama, and we have +X."""


def add(root: Node, output: Output, sun: Sun | None, panorama: str | None, music: str | None) -> None:
    """Adds the environment, the sun and the music.

    Without an environment, the editor would show the level with its own tone mapping and glow.
    """
    environment: dict[str, object] = {"background_mode": _COLOUR}
    if panorama:
        picture = Resource("PanoramaSkyMaterial", {"panorama": output.texture(panorama)})
        sky = Resource("Sky", {"sky_material": picture, "radiance_size": _SMALLEST_RADIANCE})
        environment = {"background_mode": _SKY, "sky": sky, "sky_rotation": _QUARTER_TURN}
    root.add("Environment", "WorldEnvironment", environment=Resource("Environment", environment))
    if sun:
        root.add("Sun", "DirectionalLight3D", transform=_towards(sun))
    if stream := output.sound(music):
        decibels = round(20 * math.log10(MUSIC_VOLUME), 1)
        root.add("Music", "AudioStreamPlayer", stream=stream, volume_db=decibels, autoplay=True)


def _towards(sun: Sun) -> Numbers:
    """Returns a transform whose +Z points to the sun."""
    right = transforms.unit(np.cross((0, 1, 0), sun.direction), (1, 0, 0))
    return transform(np.column_stack([right, np.cross(sun.direction, right), sun.direction, (0, 0, 0)]))
