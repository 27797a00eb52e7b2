"""This module finds the parts of a model that move together."""

from collections.abc import Sequence

import numpy as np

from pipeline.scene import hierarchy, transforms
from pipeline.scene.animation import Animation, Clip
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node

_APART = 3e-3
"""Parts of one group may move apart by this share of the model's size, since files give rotations to 3 decimals."""
_MOST_GROUPS_TRIED = 16


def groups(
    nodes: Sequence[Node], parts: list[Node], animation: Animation | None, clips: list[Clip]
) -> list[list[Node]]:
    """Splits `parts`, which are some of a model's `nodes`, into the groups that never move apart in `clips`."""
    if len(parts) < 2 or not animation or (len(clips) < 2 and not any(map(animation.moves_in, clips))):
        return [parts] if parts else []
    frames = np.array(sorted({frame for clip in clips for frame in range(clip.first_frame, clip.last_frame + 1)}))
    places, rest = _places(nodes, animation, frames), hierarchy.matrices(nodes)
    box = transforms.local_box(primitive for part in parts for primitive in part.primitives)
    reach = float(np.abs(box or 1).max()) + max(float(np.abs(rest[part.entry][:3, 3]).max()) for part in parts)
    found: list[tuple[Array, list[Node]]] = []
    for part in parts:
        # The motion says where the part moves the model's three axes and its origin, in each frame.
        motion = places[part.entry] @ np.linalg.pinv(rest[part.entry]) * (1, 1, 1, 1 / max(reach, 1e-9))
        group = next((own for other, own in found[:_MOST_GROUPS_TRIED] if np.abs(other - motion).max() < _APART), None)
        if group is None:
            found.append((motion, group := []))
        group.append(part)
    return [group for _, group in found]


def _places(nodes: Sequence[Node], animation: Animation, frames: Array) -> dict[int, Array]:
    """Returns each node's (frames, 4, 4) matrices to the model's space."""
    columns, found = {entry: column for column, entry in enumerate(animation.entries)}, dict[int, Array]()
    for node in hierarchy.parents_first(nodes):
        position, rotation = node.pose.position, node.pose.rotation
        if (column := columns.get(node.entry)) is not None:
            position, rotation = animation.positions[frames, column], animation.rotations[frames, column]
        own = transforms.many_matrices(len(frames), position, rotation, node.pose.scale)
        found[node.entry] = own if node.parent is None else found[node.parent] @ own
    return found
