"""A fighter's prefab has its bones, its skinned mesh, and an Animator with all its takes."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from pipeline.export.extras import of_take
from pipeline.export.unity import clips, components, controllers, importers, meshes, space, text
from pipeline.export.unity.components import Component
from pipeline.export.unity.library import Library
from pipeline.export.unity.materials import Materials
from pipeline.export.unity.mesh_files import COLOUR, JOINTS, NORMAL, POSITION, UV, WEIGHTS, bounds, mesh_file
from pipeline.export.unity.objects import Objects, paths_from
from pipeline.export.unity.prefabs import GameObject
from pipeline.export.unity.text import Reference
from pipeline.io.text import readable_json
from pipeline.scene import hierarchy, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.takes import Take
from pipeline.scene.tree import Copy, Mesh

_MIRROR = np.diag([*space.VECTOR_SIGNS, 1])


def fighter_prefab(
    library: Library, objects: Objects, materials: Materials, fighter: Copy, takes: Sequence[Take]
) -> GameObject:
    assert fighter.asset.skin
    root, folder, joints = GameObject(), library.folder_of(fighter.asset), fighter.asset.skin.joints
    parts = objects.add_parts(root, fighter)
    for instance in fighter.instances:
        part, label = parts[instance.node.entry], instance.node.label
        if weapon := instance.model:
            objects.add_model(part.add(weapon.asset.name), weapon)
        if mesh := instance.mesh:
            inverses = np.linalg.inv([fighter.matrices[entry] for entry in joints])
            shape = folder.add(label, importers.MESH, partial(_skinned_mesh, mesh=mesh, inverses=inverses))
            bones = [f"{{fileID: {parts[entry].transform_id}}}" for entry in joints]
            part.components.append(_renderer(shape, materials.of(label, mesh), bones, _reach(fighter, mesh, joints)))
    paths, shared = paths_from(root, parts), library.game / "Fighters" / "Shared clips"
    states = {
        take.name: clips.add_take(
            shared if take.shared_as else folder / "Clips", take.shared_as or take.name, take, paths
        )
        for take in takes
    }
    root.components.append(controllers.animator(controllers.add_controller(folder, fighter.asset.name, states)))
    folder.add("clips", importers.text(".json"), lambda _: readable_json({"clips": list(map(of_take, takes))}))
    return root


def _skinned_mesh(name: str, mesh: Mesh, inverses: Array) -> bytes:
    own = meshes.channels_of(mesh)
    weights, joints = meshes.attribute_of(mesh, "weights"), meshes.attribute_of(mesh, "joints")
    streams = [{it: own[it] for it in pair} for pair in ((POSITION, NORMAL), (COLOUR, UV))]
    poses, boxes = [], []
    for number, inverse in enumerate((_MIRROR @ inverses @ _MIRROR).round(7) + 0.0):
        poses.append(
            text.fields({f"e{row}{column}": it for (row, column), it in np.ndenumerate(inverse)}, "    ").strip()
        )
        moved = transforms.apply(inverse, own[POSITION][((joints == number) & (weights > 0)).any(axis=1)])
        low, high = transforms.box_of(moved.round(5)) or ((0, 0, 0), (0, 0, 0))
        boxes.append(text.fields({"m_Min": low, "m_Max": high}, "    ").strip())
    streams.append({WEIGHTS: weights, JOINTS: joints})
    return mesh_file(name, streams, meshes.submeshes_of(mesh), bind_poses=poses, bone_boxes=boxes)


def _reach(fighter: Copy, mesh: Mesh, joints: list[int]) -> float:
    """Returns how far from the first joint any pose can take a vertex. Bones turn, and keep their lengths."""
    places, distances = {entry: matrix[:3, 3] for entry, matrix in fighter.matrices.items()}, dict[int | None, float]()
    for node in hierarchy.parents_first(fighter.nodes):
        is_first = node.entry == joints[0] or node.parent is None
        distances[node.entry] = 0 if is_first else distances[node.parent] + math.hypot(*node.pose.position)
    moving = meshes.attribute_of(mesh, "joints")
    offsets = meshes.attribute_of(mesh, "position")[:, None] - np.array([places[entry] for entry in joints])[moving]
    reaches = np.linalg.norm(offsets, axis=2) + np.array([distances[entry] for entry in joints])[moving]
    return round(float(reaches[meshes.attribute_of(mesh, "weights") > 0].max()) + 0.005, 2)


def _renderer(mesh: Reference, materials: list[Reference], bones: list[str], reach: float) -> Component:
    values = {
        "serializedVersion": 2,
        "m_Quality": 4,
        "m_UpdateWhenOffscreen": 0,
        "m_SkinnedMotionVectors": 1,
        "m_Mesh": mesh,
        "m_Bones": bones,
        "m_BlendShapeWeights": [],
        "m_RootBone": bones[0],
        "m_AABB": bounds(((-reach, -reach, -reach), (reach, reach, reach)), "    "),
        "m_DirtyAABB": 0,
    }
    common = components.renderer_fields(materials, casts_shadows=True)
    return Component(137, "SkinnedMeshRenderer", common + text.fields(values))
