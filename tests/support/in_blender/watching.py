"""Where things are in an imported level as it plays."""

import bpy
import numpy as np
from mathutils import Vector


def places(file, frames):
    """Returns the camera's place, and at each frame the boxes round the volumes and round the meshes."""
    bpy.ops.import_scene.meteor_level(filepath=file)
    bpy.context.view_layer.layer_collection.children[0].children["Volumes"].hide_viewport = False
    cube, moments = np.array(list(np.ndindex(2, 2, 2))) * 2 - 1, []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        volumes = [_bounds(item, cube) for item in bpy.data.collections["Volumes"].objects]
        meshes = {
            item["name"]: _bounds(item, item.bound_box) for item in bpy.data.objects if "name" in item and item.data
        }
        moments.append({"volumes": volumes, "meshes": meshes})
    x, y, z = bpy.context.scene.camera.location
    return {"camera": [x, z, -y], "moments": moments}


def _bounds(item, corners):
    points = [item.matrix_world @ Vector(corner) for corner in corners]
    return np.concatenate([np.min(points, axis=0), np.max(points, axis=0)]).tolist()
