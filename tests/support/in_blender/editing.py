"""These functions use the extension's editor inside Blender, as a user would with its menus and its panel."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import bpy


def _open(file):
    bpy.ops.import_scene.meteor_stage(filepath=str(file))
    return {item.name: item for item in bpy.context.scene.objects}


def _export(folder, stage):
    assert bpy.ops.export_scene.meteor_stage(filepath=str(Path(folder, f"{stage}.glb"))) == {"FINISHED"}


def _select(*items):
    for item in bpy.context.selected_objects:
        item.select_set(False)
    for item in items:
        item.select_set(True)
    bpy.context.view_layer.objects.active = items[-1]


def _copy(*items, shift=(2, 0, 0)):
    _select(*items)
    bpy.ops.object.duplicate()
    bpy.ops.transform.translate(value=shift)


def _cube(name, **options):
    bpy.ops.mesh.primitive_cube_add(**options)
    bpy.context.object.name = name
    return bpy.context.object


def _material(item, name):
    material = bpy.data.materials.new(name)
    item.data.materials.append(material)
    return material, next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def round_trips(files, folder):
    """Opens each stage, and exports it unchanged. Returns the models that have no preview, by stage."""
    unseen = {}
    for file in map(Path, files):
        bpy.data.batch_remove([item for item in bpy.data.objects if "preview" not in item])
        bpy.data.batch_remove([it for it in (*bpy.data.meshes, *bpy.data.materials) if not it.users])
        props = [item for item in _open(file).values() if item.meteor_model]
        unseen[file.stem] = sorted({item.meteor_model for item in props if not item.instance_collection})
        _export(folder, file.stem)
    return unseen


def edit_in_turn(file, folder, house, material):
    """Makes one edit of each kind. After each edit, it exports the stage into a folder with the edit's name."""
    objects, ops, stage = _open(file), bpy.ops.meteor, Path(file).stem
    house, crate, paint = objects[house], objects["D_BBox01"], bpy.data.materials[material]
    loot = [item for name, item in objects.items() if name in ("D_wpBBox01", "D_itBBox01")]
    bpy.context.scene.cursor.location = objects["D_user01"].location
    bpy.context.scene.cursor.location.z += 9  # A crate on the spawn would change the spawn's ground.

    def move_vertex():
        _select(house)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.transform.translate(value=(0, 0, 1))

    def add_cube():
        bpy.ops.object.mode_set(mode="OBJECT")
        _cube("Block", location=(0, 0, -50))

    def repaint():
        image = next(node.image for node in paint.node_tree.nodes if node.type == "TEX_IMAGE")
        image.pixels[:] = (1, 0, 0, 1) * (len(image.pixels) // 4)

    def add_waypoint():
        _select(objects["Waypoint000"])
        ops.add_waypoint()

    def link_waypoints():
        _select(objects["Waypoint001"], bpy.context.object)
        ops.link_waypoints(kind="JUMP")

    def hide():
        house.hide_set(True)
        crate.hide_viewport = True
        for layer in bpy.context.view_layer.layer_collection.children[1:]:
            layer.exclude = True

    edits = {
        "nothing": lambda: None,
        "move": lambda: setattr(house.location, "x", house.location.x + 5),
        "edit-mode": move_vertex,
        "cube": add_cube,
        "copy": lambda: _copy(crate, *loot),
        "delete": lambda: bpy.data.objects.remove(objects["D_user02"]),
        "prop": lambda: ops.add_prop(model="BBox01 title"),
        "spawn": lambda: ops.add_spawn(team="teamB"),
        "effect": lambda: ops.add_effect(effect="Embers"),
        "volume": lambda: ops.add_volume(kind="damage", damage=45),
        "waypoint": add_waypoint,
        "link": link_waypoints,
        "modes": lambda: setattr(crate, "meteor_modes", (True, False, False, False, True, False)),
        "blocking": lambda: setattr(house, "meteor_blocks", False),
        "key": lambda: (_select(house), ops.set_key(key="Owner", value="孟 星魂")),
        "paint": repaint,
        "blend": lambda: setattr(paint, "meteor_blend", "GLOW"),
        "hide": hide,
    }
    for name, edit in edits.items():
        edit()
        _export(Path(folder, name), stage)
    return {"previews": len(crate.instance_collection.objects)}


def export_with_blender(file, folder):
    _open(file)
    target = Path(folder, Path(file).stem, Path(file).name)
    target.parent.mkdir(parents=True)
    bpy.ops.export_scene.gltf(
        filepath=str(target), use_active_scene=True, export_extras=True, export_vertex_color="ACTIVE"
    )


def new_map(folder, image):
    bpy.context.window.scene = bpy.data.scenes.new("Empty")
    floor = _cube("Floor", location=(0, 0, -1), scale=(10, 10, 1))
    material, shader = _material(floor, "Road")
    tree = material.node_tree
    texture, mapping, uv = map(tree.nodes.new, ("ShaderNodeTexImage", "ShaderNodeMapping", "ShaderNodeTexCoord"))
    texture.image, mapping.inputs[3].default_value = bpy.data.images.load(image), (8, 8, 1)
    for start, end in ((uv.outputs[2], mapping), (mapping.outputs[0], texture), (texture.outputs[0], shader)):
        tree.links.new(start, end.inputs[0])
    wall = _cube("Wall", location=(5, 0, 1))
    wall.scale, wall.modifiers.new("Row", "ARRAY").count = (-1, 1, 1), 2
    _material(wall, "Red")[1].inputs[0].default_value = 1, 0, 0, 1
    material, shader = _material(_cube("Marble", location=(0, 5, 1)), "Noise")
    material.node_tree.links.new(material.node_tree.nodes.new("ShaderNodeTexNoise").outputs[1], shader.inputs[0])
    _cube("Cutter").hide_render = True
    bpy.ops.object.text_add(location=(0, -5, 0.1))
    bpy.context.object.name = "Words"
    bpy.ops.object.light_add()
    bpy.ops.meteor.add_spawn(team="user")
    bpy.context.scene.meteor_stage.title = "新地图"
    _export(folder, "sn30")
    return bpy.context.scene.meteor_stage.messages


def save_blend(file, folder):
    """Returns, after each step, whether the GLB is new and what the panel says."""
    project, seen = Path(folder, "first"), {}
    glb = Path(shutil.copytree(Path(file).parent, project / Path(file).stem), Path(file).name)
    last = glb.read_bytes()
    name = next(name for name in _open(glb) if name.startswith("Pavilion"))

    def step(title, action=bpy.ops.wm.save_mainfile):
        nonlocal last
        bpy.data.objects[name].location.x += 1
        before = glb.read_bytes()
        action()
        last = glb.read_bytes()
        seen[title] = [last != before, bpy.context.scene.meteor_stage.messages]

    step("first save", lambda: bpy.ops.wm.save_as_mainfile(filepath=str(project / "stage.blend")))
    step("second save")
    glb.write_bytes(last + b"    ")
    step("changed by another program")
    step("confirmed", lambda: bpy.ops.meteor.overwrite_stage(scene=bpy.context.scene.name, path=str(glb)))
    bpy.ops.wm.save_mainfile()
    copy = shutil.copytree(project, Path(folder, "second"))
    bpy.ops.wm.open_mainfile(filepath=str(copy / "stage.blend"))
    step("a copy of the folder, in the original")
    glb = copy / glb.relative_to(project)
    step("a copy of the folder, in the copy")
    bpy.data.objects[name].modifiers.new("Row", "ARRAY")
    bpy.data.objects[name].hide_viewport = True
    step("not whole")
    return seen | {"files": sorted(path.name for path in glb.parent.iterdir())}


def open_bad_files(files):
    messages, scenes = [], len(bpy.data.scenes)
    for file in files:
        try:
            _open(file)
        except RuntimeError as error:
            messages.append(str(error))
    return {"messages": messages, "new_scenes": len(bpy.data.scenes) - scenes}


class _Layout:
    """This layout notes each field and button, and checks that it exists. Blender draws no panel without a window."""

    def __init__(self):
        self.shown = set()

    def __getattr__(self, name):
        return lambda *_, **__: self

    def prop(self, owner, name, **_):
        self.shown.add(owner.bl_rna.properties[name].identifier)

    def operator(self, name, *_, **__):
        group, _, own = name.partition(".")
        self.shown.add(getattr(getattr(bpy.ops, group), own).get_rna_type().name)
        return SimpleNamespace()

    operator_menu_enum = operator


def panels(file, names):
    """Returns what the panels show for each object."""
    objects, shown = _open(file), {}
    kinds = [getattr(bpy.types, f"METEOR_PT_{name}") for name in ("stage", "object", "material")]
    for name in names:
        _select(objects[name])
        panel = SimpleNamespace(layout=_Layout())
        for kind in (kind for kind in kinds if not hasattr(kind, "poll") or kind.poll(bpy.context)):
            kind.draw(panel, bpy.context)
        shown[name] = sorted(panel.layout.shown)
    return shown


def translations(texts):
    return {text: bpy.app.translations.pgettext_iface(text) for text in texts}


def several(**calls):
    """Calls several functions of this file. Blender is slow to start, so one run serves many tests."""
    results = {}
    for name, arguments in calls.items():
        bpy.ops.wm.read_homefile(use_empty=True)
        results[name] = globals()[name](**arguments)
    return results
