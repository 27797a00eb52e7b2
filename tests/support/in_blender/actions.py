"""These functions run inside Blender. Blender's interface is set to Chinese, so that new nodes have Chinese names."""

import json
import runpy
import sys
import warnings
from math import radians
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector


def save(file, blend, exact):
    bpy.ops.import_scene.meteor_level(filepath=file, exact=exact)
    bpy.ops.wm.save_as_mainfile(filepath=blend)


def photograph(blend, size, shots):
    """Renders the shots through a new camera, to check that the billboards turn to any camera."""
    bpy.ops.wm.open_mainfile(filepath=blend, use_scripts=False)
    scene = bpy.context.scene
    camera = bpy.data.objects.new("Ours", scene.camera.data)
    scene.collection.objects.link(camera)
    scene.camera, camera.data.sensor_fit, camera.data.angle_y = camera, "VERTICAL", radians(60)
    scene.render.engine, scene.render.dither_intensity = "CYCLES", 0
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.cycles.samples, scene.cycles.use_denoising = 8, False
    for world in bpy.data.worlds:
        world.cycles.sampling_method = "NONE"
    for shot in shots:
        eye, at = (Vector((x, -z, y)) for x, y, z in (shot["eye"], shot["at"]))
        camera.location, camera.rotation_euler = eye, (at - eye).to_track_quat("-Z", "Y").to_euler()
        scene.frame_set(round(shot["seconds"] * scene.render.fps))
        scene.render.filepath = shot["file"]
        bpy.ops.render.render(write_still=True)


def describe_each(files):
    """Imports and describes each file. Blender is slow to start, so one run serves many tests."""
    found = {}
    for title, file in files.items():
        _start()
        found[title] = _describe(file)
    return found


def _describe(file):
    """Imports a file. Returns a description of the scene, or Blender's error message."""
    try:
        bpy.ops.import_scene.meteor_level(filepath=file)
    except RuntimeError as error:
        return {"error": str(error), "objects": len(bpy.data.objects)}
    scene, top = bpy.context.scene, bpy.context.view_layer.layer_collection.children[0]
    viewports = [area.spaces.active for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D"]
    return {
        "view_transform": scene.view_settings.view_transform,
        "clip_ends": [view.clip_end for view in (scene.camera.data, *viewports)],
        "hidden": {
            layer.name: {item["entry"]: _bounds(item) for item in layer.collection.objects}
            for layer in top.children
            if layer.hide_viewport and layer.collection.hide_render
        },
        "label": bpy.app.translations.pgettext_iface("Meteor level", "Operator"),
        "in_menu": any(
            "meteor_pipeline" in draw.__module__ for draw in bpy.types.TOPBAR_MT_file_import.draw._draw_funcs
        ),
        **_contents(),
    }


def import_and_move(file, names, file_with_sky):
    """Imports into a locked collection, and moves some objects. Returns how far their colliders and volumes moved."""
    locked = bpy.data.collections.new("Locked")
    bpy.context.scene.collection.children.link(locked)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
    locked.hide_select = True
    bpy.ops.import_scene.meteor_level(filepath=file)
    unseen = [*bpy.data.collections["Collision"].objects, *bpy.data.collections["Volumes"].objects]
    before = {item: item.matrix_world.translation.copy() for item in unseen}
    for name in names:
        bpy.data.objects[name].location.x += 3
    bpy.context.view_layer.update()
    shifts = {item.name: (item.matrix_world.translation - before[item]).length for item in unseen}
    with warnings.catch_warnings(action="error", category=DeprecationWarning):
        bpy.ops.import_scene.meteor_level(filepath=file_with_sky)
    drawn = [it for it in bpy.data.materials if not it.name.startswith("collision")]
    return {
        "moved": {name: shift for name, shift in shifts.items() if shift > 1e-4},
        "left_in_locked": len(locked.objects),
        "blank": [it.name for it in drawn if all(node.type != "EMISSION" for node in it.node_tree.nodes)],
        "sky_nodes": len(bpy.context.scene.world.node_tree.nodes),
    }


def import_plainly(file):
    """Imports a file with Blender's own importer and its default settings, and describes the scene."""
    (bpy.ops.wm.obj_import if file.endswith(".obj") else bpy.ops.import_scene.gltf)(filepath=file)
    meshes = [item for item in bpy.data.objects if item.type == "MESH"]
    return _contents() | {"faces": [face for item in meshes for face in _faces(item)] if file.endswith(".obj") else []}


def _contents():
    return {
        "entries": sum("role" in item for item in bpy.data.objects),
        "triangles": sum(len(item.data.polygons) for item in bpy.context.visible_objects if item.type == "MESH"),
        "image_widths": [image.size[0] for image in bpy.data.images],
    }


def _faces(item):
    """Yields each face's middle, in glTF's axes, and the colour of its texture there."""
    textures = []
    for material in item.data.materials:
        colour = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs[0]
        image = colour.links[0].from_node.image
        textures.append(np.reshape(image.pixels[:], (*image.size[::-1], 4)))
    for face in item.data.polygons:
        u, v = np.mean([item.data.uv_layers[0].data[loop].uv for loop in face.loop_indices], axis=0) % 1
        texture, (x, y, z) = textures[face.material_index], item.matrix_world @ face.center
        yield [x, z, -y, *(texture[int(v * texture.shape[0]), int(u * texture.shape[1]), :3] * 255)]


def _bounds(item):
    """Returns the bounds of an empty's cube, in glTF's axes."""
    corners = [item.matrix_basis @ Vector(np.subtract(corner, 0.5) * 2) for corner in np.ndindex(2, 2, 2)]
    points = [(x, z, -y) for x, y, z in corners]
    return [*np.min(points, axis=0), *np.max(points, axis=0)]


def _start():
    bpy.ops.wm.read_homefile(use_empty=True)
    view = bpy.context.preferences.view
    view.language, view.use_translate_new_dataname, view.use_translate_interface = "zh_HANS", True, True
    assert not bpy.data.node_groups.new("", "ShaderNodeTree").nodes.new("ShaderNodeMath").name.isascii()


call = json.loads(sys.argv[-1])
_start()
file, _, function = call["function"].rpartition(".")
functions = runpy.run_path(str(Path(__file__).with_name(f"{file}.py"))) if file else globals()
print("RESULT", json.dumps(functions[function](**call["arguments"])))
