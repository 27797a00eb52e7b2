"""This pass stops an effect at one moment, for the writers that show a still picture."""

import numpy as np
from msgspec.structs import replace

from pipeline.scene.textures import Surface
from pipeline.scene.tree import Scene


def posed_at(scene: Scene, seconds: float) -> Scene:
    poses, timeline = {node.entry: node.pose for node in scene.root.nodes}, scene.root.asset.timeline
    for track in timeline.tracks if timeline else ():
        field = "position" if track.property == "translation" else track.property
        poses[track.entry] = replace(poses[track.entry], **{field: tuple(track.at(np.array([seconds]))[0].tolist())})
    return scene.with_instances(
        [replace(it, node=replace(it.node, pose=poses[it.node.entry])) for it in scene.root.instances]
    )


def coloured_at(scene: Scene, seconds: float) -> Scene:
    def coloured(surface: Surface) -> Surface:
        times, *channels = np.transpose(surface.material.colour_keys)
        colour = tuple(float(np.interp(seconds, times, channel)) for channel in channels)
        return replace(surface, material=replace(surface.material, colour=colour))

    effect = scene.root.asset
    effect = replace(
        effect, surfaces={k: coloured(it) if it.material.colour_keys else it for k, it in effect.surfaces.items()}
    )
    instances = scene.root.instances
    return scene.with_instances(
        [replace(it, mesh=replace(it.mesh, asset=effect)) if it.mesh else it for it in instances]
    )
