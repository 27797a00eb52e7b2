"""A fighter's scene has the skeleton with its mesh and sockets, and all of the fighter's takes."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import astuple

from pipeline.export.extras import of_take
from pipeline.export.godot import clips
from pipeline.export.godot.assets import AssetScenes
from pipeline.export.godot.materials import Materials
from pipeline.export.godot.nodes import Node, safe_name
from pipeline.export.godot.parts import Parts
from pipeline.export.godot.values import File, NodePath, Numbers, Resource, transform
from pipeline.names import UniqueNames
from pipeline.scene import transforms
from pipeline.scene.nodes import Pose
from pipeline.scene.takes import Take
from pipeline.scene.tree import Copy


def fighter_tree(parts: Parts, fighter: Copy, takes: Sequence[Take]) -> Node:
    assert fighter.asset.skin
    output, joints, unique = parts.output, fighter.asset.skin.joints, UniqueNames()
    instances = {instance.node.entry: instance for instance in fighter.instances}
    names = {entry: unique.claim(safe_name(instances[entry].node.label)) for entry in joints}
    described = {take.name: of_take(take) for take in takes}
    root = Node(safe_name(fighter.asset.name), "Node3D", script=output.script("fighter"), clips=described)
    root.properties["weapon_socket"] = fighter.asset.skin.weapon_joint
    skeleton, binds = root.add("Skeleton", "Skeleton3D"), dict[str, object]()
    for number, entry in enumerate(joints):
        node = instances[entry].node
        position, rotation, scale = astuple(node.pose)
        bone = {"name": names[entry], "parent": joints.index(node.parent) if node.parent in names else -1}
        pose = {"position": position, "rotation": Numbers("Quaternion", list(rotation)), "scale": scale}
        for key, value in (bone | {"rest": transform(transforms.matrix(node.pose))} | pose).items():
            skeleton.properties[f"bones/{number}/{key}"] = value
        binds |= {
            f"bind/{number}/bone": number,
            f"bind/{number}/pose": transform(np.linalg.inv(fighter.matrices[entry])),
        }
    skin, materials = Resource("Skin", {"bind_count": len(joints), **binds}), Materials(output, parts.sun)
    for instance in (instance for instance in fighter.instances if instance.mesh):
        parts.add(skeleton, instance, Pose(), materials).properties |= {"skin": skin, "skeleton": NodePath("..")}
    scenes = AssetScenes(parts)
    for entry in _sockets(fighter, joints):
        socket = skeleton.add(names[entry], "BoneAttachment3D", bone_name=names[entry], bone_idx=joints.index(entry))
        if weapon := instances[entry].model:
            socket.add(weapon.asset.name, scenes.placed(weapon).file)
    paths, files = {entry: f"{skeleton.path}:{name}" for entry, name in names.items()}, dict[str, File | Resource]()
    for take in takes:
        animation = clips.animation(
            take.shared_as or take.name, clips.of_tracks(take.tracks(), paths), take.times[-1], take.loops
        )
        files[take.name] = output.add_shared(animation) if take.shared_as else animation
    clips.add_player(root, files, autoplay=next(iter(files), ""))
    return root


def _sockets(fighter: Copy, joints: list[int]) -> list[int]:
    """Returns the sockets, which are the joints that move no vertex or that hold a model."""
    attributes = fighter.asset.geometry.attributes
    moving = set(attributes["joints"][attributes["weights"] > 0].tolist())
    holding = {instance.node.entry for instance in fighter.instances if instance.model}
    return [entry for number, entry in enumerate(joints) if number not in moving or entry in holding]
