"""These buttons of the panel add an object at the 3D cursor, or set any key."""

from itertools import count
from typing import Any

import bmesh
import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from . import fields, keys

_VOLUME_SIZE, _CAMERABOX_SIZE = 4, 100
"""The sizes are in metres."""


class InObjectMode(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")


class _WithDialogue(InObjectMode):
    def invoke(self, context: Any, event: Any) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self))


def add_object(context: Any, label: str, mesh: Any = None, /, **own: str | None) -> Any:
    item = bpy.data.objects.new(label, mesh)
    item.location = context.scene.cursor.location
    context.collection.objects.link(item)
    keys.change(item, **own)
    for other in context.selected_objects:
        other.select_set(False)
    item.select_set(True)
    context.view_layer.objects.active = item
    return item


class AddProp(_WithDialogue):
    """Place one of the game's models"""

    bl_idname = "meteor.add_prop"
    bl_label = "Add a prop"

    model: StringProperty(name="Model", default="BBox01", search=fields.models)

    def execute(self, context: Any) -> set[str]:
        if model := fields.name_in(self.model):
            add_object(context, f"D_{model}", model=model)
        return {"FINISHED" if model else "CANCELLED"}


class AddEffect(_WithDialogue):
    """Place one of the game's effects"""

    bl_idname = "meteor.add_effect"
    bl_label = "Add an effect"

    effect: StringProperty(name="Effect", search=fields.effects)

    def execute(self, context: Any) -> set[str]:
        if effect := fields.name_in(self.effect):
            add_object(context, f"D_{effect}", effect=effect)
        return {"FINISHED" if effect else "CANCELLED"}


class AddSpawn(InObjectMode):
    """Add a place where a fighter enters. The fighter faces its -Y"""

    bl_idname = "meteor.add_spawn"
    bl_label = "Add a spawn"

    team: EnumProperty(name="Team", items=[("user", "No team", ""), ("teamA", "Team A", ""), ("teamB", "Team B", "")])

    def execute(self, context: Any) -> set[str]:
        taken = {keys.of(item).get("name", item.name[2:]).lower() for item in context.scene.objects}
        name = next(name for number in count(1) if (name := f"{self.team}{number:02}").lower() not in taken)
        add_object(context, f"D_{name}", name=name)
        return {"FINISHED"}


class AddVolume(InObjectMode):
    """Add an unseen box"""

    bl_idname = "meteor.add_volume"
    bl_label = "Add a volume"

    kind: EnumProperty(
        name="Kind",
        items=[
            ("hell", "Kills", ""),
            ("damage", "Hurts", ""),
            ("safe", "Is safe", ""),
            ("camerabox", "Bounds the stage", ""),
        ],
    )
    damage: IntProperty(name="Damage", default=30, min=1)

    def execute(self, context: Any) -> set[str]:
        name = f"damage{self.damage}" if self.kind == "damage" else self.kind
        if name == "camerabox":
            add_object(context, name, _cube(name, _CAMERABOX_SIZE), objecttype=name)
        else:
            add_object(
                context, f"{self.kind}_volume", _cube(name, _VOLUME_SIZE), name=name, visible="0", blockplayer="no"
            )
        return {"FINISHED"}


class SetKey(_WithDialogue):
    """Set any key of the selected objects. An empty value removes the key"""

    bl_idname = "meteor.set_key"
    bl_label = "Set a key"

    key: StringProperty(name="Name of the key")
    value: StringProperty(name="Value")

    def execute(self, context: Any) -> set[str]:
        for item in context.selected_objects if self.key.strip() else ():
            keys.change(item, **{self.key.strip().lower(): self.value.strip() or None})
        return {"FINISHED"}


def _cube(name: str, size: float) -> Any:
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_cube(shape, size=size)
    shape.to_mesh(mesh)
    shape.free()
    return mesh


CLASSES = (AddProp, AddEffect, AddSpawn, AddVolume, SetKey)
