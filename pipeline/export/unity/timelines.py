"""All that changes in one turn of an effect: its nodes' poses, its shapes' colours, and which sounds are on."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec.structs import replace

from pipeline.export.unity import sounds
from pipeline.export.unity.clips import Channel, channels_of
from pipeline.export.unity.components import MESH_RENDERER
from pipeline.export.unity.curves import Curve
from pipeline.scene.materials import Material
from pipeline.scene.tree import Copy


def channels(effect: Copy, paths: Mapping[int, str]) -> list[Channel]:
    if not (timeline := effect.asset.timeline) or not timeline.duration:
        return []
    found = channels_of(timeline.tracks, paths)
    for instance in effect.instances:
        path, sound = paths[instance.node.entry], instance.node.in_effect.sound
        if mesh := instance.mesh:  # A curve sets all of a renderer's materials, and a shape has only one.
            found += _colours(path, effect.asset.materials[mesh.primitives[0].material])
        if sound and instance.sound_file and (on := sounds.switching(sound, timeline.duration)):
            found.append(Channel(path, "m_Enabled", on, sounds.AUDIO_SOURCE))
    return [replace(channel, curve=channel.curve.lasting(timeline.duration)) for channel in found]


def _colours(path: str, material: Material) -> Iterator[Channel]:
    if len({key[1:] for key in material.colour_keys}) > 1:
        times, *parts = np.array(material.colour_keys).T
        for name, values in zip("xyzw", parts, strict=True):
            yield Channel(path, f"material._Tint.{name}", Curve(times, values[:, None]), MESH_RENDERER)
