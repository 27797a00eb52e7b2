"""This pass stops an effect at one moment, for the writers that show a still picture."""

import numpy as np
from msgspec.structs import replace

from pipeline.scene import hierarchy
from pipeline.scene.animation import Timeline
from pipeline.scene.arrays import Array
from pipeline.scene.materials import Material
from pipeline.scene.textures import Surface
from pipeline.scene.tree import Instance, Scene

_SHARES_TRIED = (0.1, 0.3, 0.5, 0.7, 0.9)


def fullest(scene: Scene) -> Scene:
    """Returns an effect at the moment when there is most to see. Any other scene stays as it is."""
    root, timeline = scene.root, scene.root.asset.timeline
    if not (timeline and (shapes := [it for it in root.instances if it.mesh or it.model])):
        return scene
    times = np.unique([time for shape in shapes for time in _times_to_try(shape, timeline)])

    def strengths(shape: Instance) -> Array:
        matrices = hierarchy.matrices_over_time(root.nodes, timeline.tracks, shape.node.entry, times)
        found: Array = np.linalg.norm(matrices[:, :3, :3], axis=(1, 2)) * _brightness(_material(shape), times)
        return found

    return _at(scene, timeline, times[[np.argmax(sum(map(strengths, shapes)))]])


def _times_to_try(shape: Instance, timeline: Timeline) -> list[float]:
    """Returns a shape's brightest key, and some times in its life, which may be a small part of the effect's turn."""
    element, material = shape.node.in_effect.element, _material(shape)
    life = (element.start, element.end) if element else (0, timeline.duration)
    keys = np.array([key[0] for key in material.colour_keys] or life)
    return [keys[np.argmax(_brightness(material, keys))], *np.interp(_SHARES_TRIED, (0, 1), life)]


def _material(shape: Instance) -> Material:
    return shape.mesh.surface_of(shape.mesh.primitives[0]).material if shape.mesh else Material("white")


def _brightness(material: Material, times: Array) -> Array:
    *colour, opacity = _colours(material, times)
    found: Array = np.max(colour, axis=0) * opacity
    return found


def _colours(material: Material, times: Array) -> Array:
    """Returns a material's (4, times) colours."""
    key_times, *channels = np.transpose(material.colour_keys or [(0, *material.colour)])
    return np.array([np.interp(times, key_times, channel) for channel in channels])


def _at(scene: Scene, timeline: Timeline, moment: Array) -> Scene:
    """`moment` is an array of one time."""

    def coloured(surface: Surface) -> Surface:
        colour = tuple(_colours(surface.material, moment).ravel().tolist())
        return replace(surface, material=replace(surface.material, colour=colour))

    def stopped(it: Instance) -> Instance:
        mesh = replace(it.mesh, asset=effect) if it.mesh else None
        return replace(it, node=replace(it.node, pose=poses[it.node.entry]), mesh=mesh)

    effect = replace(scene.root.asset, surfaces={key: coloured(it) for key, it in scene.root.asset.surfaces.items()})
    poses = {node.entry: node.pose for node in scene.root.nodes}
    for track in timeline.tracks:
        field = "position" if track.property == "translation" else track.property
        poses[track.entry] = replace(poses[track.entry], **{field: tuple(track.at(moment)[0].tolist())})
    return scene.with_instances(list(map(stopped, scene.root.instances)))
