"""This pass takes some objects out of a level, to be written on their own."""

import numpy as np
from msgspec.structs import replace

from pipeline.scene import transforms
from pipeline.scene.pieces import Piece, joined
from pipeline.scene.tree import Copy, Scene


def selected(scene: Scene, labels: list[str]) -> Scene:
    """Returns a scene of only the labelled objects, from any mode. The first object's pivot is at the origin."""
    root, by_label = scene.root, {instance.node.label: instance for instance in reversed(scene.root.instances)}
    chosen = [by_label[label] for label in labels]
    poses, meshes = [], []
    for instance in chosen:
        node, piece = instance.node, Piece(instance.mesh.primitives if instance.mesh else [])
        pose, shear = (node.pose, None) if node.parent is None else transforms.as_pose(root.matrices[node.entry])
        poses.append(pose)
        meshes.append([piece if shear is None else piece.moved(shear)])
    geometry, primitives = joined(root.asset.geometry, meshes)
    stage, instances = replace(root.asset, geometry=geometry), []
    for instance, pose, own in zip(chosen, poses, primitives, strict=True):
        pose = replace(pose, position=transforms.vector(np.subtract(pose.position, poses[0].position)))
        node = replace(instance.node, pose=pose, parent=None, primitives=own)
        mesh = replace(instance.mesh, asset=stage, primitives=own) if instance.mesh else None
        triggers = tuple(replace(trigger, modes=None) for trigger in instance.triggers)
        instances.append(
            replace(instance, node=node, mesh=mesh, collider=None, triggers=triggers, modes=None, ground=None)
        )
    return replace(scene, root=Copy(stage, instances))
