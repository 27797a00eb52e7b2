"""Imports a level into Blender, renders it at two moments, and prints what Blender made of it as JSON.

blender -b --factory-startup --python-exit-code 1 -P scripts/blender_check.py -- LEVEL.gltf PICTURE_STEM X,Y,Z X,Y,Z

The two points are the camera's place and what it looks at, in the level's own axes.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

SECONDS = (0, 1.1)


def point(text: str) -> Vector:
    x, y, z = map(float, text.split(","))
    return Vector((x, -z, y))


def load(level: Path) -> None:
    if bpy.app.version < (3, 5):
        np.bool = bool  # Its importer is older than Debian's numpy.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(level))
    # Blender plays a file's first animation, and parks the others in muted NLA tracks.
    for owner in (*bpy.data.objects, *(material.node_tree for material in bpy.data.materials)):
        for track in owner.animation_data.nla_tracks if owner.animation_data else ():
            track.mute = False


def render(stem: Path, eye: Vector, target: Vector) -> list[np.ndarray]:
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location, scene.camera.rotation_euler = eye, (target - eye).to_track_quat("-Z", "Y").to_euler()
    scene.camera.data.lens, scene.camera.data.clip_end = 18, 5000
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.cycles.transparent_max_bounces = 64
    scene.render.resolution_x, scene.render.resolution_y, scene.render.dither_intensity = 640, 360, 0
    scene.view_settings.view_transform = "Standard"
    pictures = []
    for number, seconds in enumerate(SECONDS):
        scene.frame_set(round(seconds * scene.render.fps))
        scene.render.filepath = f"{stem}-{number}.png"
        bpy.ops.render.render(write_still=True)
        pictures.append(np.array(bpy.data.images.load(scene.render.filepath).pixels).reshape(-1, 4))
    return pictures


def main(level: str, stem: str, eye: str, target: str) -> None:
    load(Path(level).resolve())
    meshes = [item for item in bpy.data.objects if item.type == "MESH"]
    found = {
        "version": bpy.app.version,
        "entries": sum("role" in item for item in bpy.data.objects),
        "triangles": sum(len(item.data.polygons) for item in meshes),
        "unloaded_images": [image.name for image in bpy.data.images if not image.size[0]],
        "animated_materials": sum(bool(material.node_tree.animation_data) for material in bpy.data.materials),
    }
    before, after = render(Path(stem).resolve(), point(eye), point(target))
    found["share_of_pixels_that_moved"] = round(float((np.abs(after - before).max(axis=1) > 0.02).mean()), 4)
    print("RESULT", json.dumps(found))


main(*sys.argv[sys.argv.index("--") + 1 :])
