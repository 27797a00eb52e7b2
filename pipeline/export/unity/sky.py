"""A level's sky is an object in its prefab, so that no scene setting is needed. A skybox material is written too."""

from collections.abc import Sequence

import numpy as np

from pipeline.export.unity import components, images, importers
from pipeline.export.unity.library import Library
from pipeline.export.unity.meshes import add_drawn
from pipeline.export.unity.prefabs import GameObject
from pipeline.export.unity.properties import Properties, material_file
from pipeline.export.unity.shaders import Features, add_shader
from pipeline.export.unity.text import Reference
from pipeline.scene import geometry, transforms
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Box, Look, Pose
from pipeline.scene.tree import Mesh

_SKYBOX_CUBEMAP = Reference("{fileID: 103, guid: 0000000000000000f000000000000000, type: 0}")
"""This shader is built into Unity."""
_SHADER_S_OWN_QUEUE = -1
_AFTER_THE_SCENE_S_SKYBOX = 2501
_SMALLEST_REACH = 200
_CORNERS = np.array([(-1, -1, 0), (3, -1, 0), (-1, 3, 0)], float)
"""The shader takes these corners as places on the screen. Their triangle covers the whole screen."""


def add_sky(root: GameObject, library: Library, name: str, faces: Sequence[str], bounds: Box | None) -> None:
    """Adds the sky, with bounds about as large as the level's.

    Unity draws the sky only while those bounds are in sight, and opens a prefab from far enough away to see them.
    """
    folder = library.game / "Skies" / name
    cubemap = images.add_cubemap(folder, "Cubemap", faces, library.read)
    skybox = Properties(_SHADER_S_OWN_QUEUE, {"_Tex": cubemap})
    folder.add("Skybox", importers.MATERIAL, lambda stem: material_file(stem, _SKYBOX_CUBEMAP, skybox))
    own = Properties(_AFTER_THE_SCENE_S_SKYBOX, {"_Cubemap": cubemap}, {"_Sky": 1, "_Cull": 0, "_ZWrite": 0})
    material = folder.add(
        "Sky",
        importers.MATERIAL,
        lambda stem: material_file(stem, add_shader(library.top, Features(cutoff=False)), own),
    )

    attributes = {"position": _CORNERS, "normal": _CORNERS * 0, "uv": np.zeros((3, 2)), "colour": np.full((3, 4), 255)}
    triangle, first = np.array([(0, 1, 2)]), np.zeros(1, int)
    shape, (primitives,) = geometry.assemble(geometry.SourceMeshes(attributes, triangle, first, first), 1)
    sheet = Mesh(Asset("stage", name, [], [], shape, ""), primitives, Look(follows_camera=True))
    middle, size = (np.mean(bounds, axis=0), np.ptp(bounds, axis=0).max()) if bounds else (np.zeros(3), 0)
    scale = max(size, _SMALLEST_REACH) / np.linalg.norm(_CORNERS.max(axis=0))
    pose, mesh = (
        Pose(transforms.vector(middle), scale=transforms.vector(np.full(3, scale))),
        add_drawn(folder, "Sky", sheet),
    )
    root.add("Sky", pose, components.mesh_filter(mesh), components.mesh_renderer([material]))
