"""These panels form the Meteor tab in the viewport's sidebar."""

from pathlib import Path
from textwrap import wrap
from typing import Any

import bpy

from ..words import translated
from . import keys, palette

_LINE = 34
"""A label does not wrap, and about this many letters fit the sidebar."""


class _Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Meteor"


def _paragraph(layout: Any, text: str) -> None:
    column = layout.box().column(align=True)
    for line in wrap(text, _LINE if text.isascii() else _LINE // 2):
        column.label(text=line, translate=False)


class StagePanel(_Panel):
    bl_idname = "METEOR_PT_stage"
    bl_label = "Meteor stage"

    def draw(self, context: Any) -> None:
        layout, stage = self.layout, context.scene.meteor_stage
        if stage.path:
            layout.label(text=Path(stage.path).name, icon="FILE", translate=False)
            layout.operator("meteor.save_stage")
        else:
            layout.operator("export_scene.meteor_stage", text="Export as a stage")
        for message in stage.messages.splitlines():
            _paragraph(layout, message)
        layout.prop(stage, "title")
        layout.prop(stage, "palette")
        if not palette.of(context.scene):
            _paragraph(
                layout, translated("To see and choose models, run `meteor-pipeline palette`, and choose its file here.")
            )
        column = layout.column(align=True)
        column.operator("meteor.add_prop")
        column.operator_menu_enum("meteor.add_spawn", "team")
        column.operator("meteor.add_effect")
        column.operator_menu_enum("meteor.add_volume", "kind")
        column.operator("meteor.add_waypoint")


class ObjectPanel(_Panel):
    bl_idname = "METEOR_PT_object"
    bl_label = "Object in the game"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object) and context.object.type in ("MESH", "EMPTY")

    def draw(self, context: Any) -> None:
        layout, item = self.layout, context.object
        own = keys.of(item)
        if "waypoint" in item:
            layout.prop(item, "meteor_waypoint_size")
            layout.operator_menu_enum("meteor.link_waypoints", "kind")
            return
        if item.type == "EMPTY":
            layout.prop(item, "meteor_model")
            layout.prop(item, "meteor_effect")
        if (item.type == "MESH" and not keys.is_camerabox(item)) or "model" in own:
            row = layout.row()
            row.prop(item, "meteor_blocks")
            row.prop(item, "meteor_visible")
        if item.type == "EMPTY" or "name" in own:  # A mesh is in every mode, unless it is a volume.
            grid = layout.grid_flow(row_major=True, columns=2, align=True)
            for index, mode in enumerate(keys.MODES):
                grid.prop(item, "meteor_modes", index=index, text=mode, toggle=True)
        column = layout.column(align=True)
        for key, value in own.items():
            button = column.operator("meteor.set_key", text=f"{key} = {value}", translate=False)
            button.key, button.value = key, value
        button = column.operator("meteor.set_key", icon="ADD")
        button.key = button.value = ""


class MaterialPanel(_Panel):
    bl_idname = "METEOR_PT_material"
    bl_label = "Material in the game"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and context.object.active_material)

    def draw(self, context: Any) -> None:
        layout, item = self.layout, context.object
        layout.template_list("MATERIAL_UL_matslots", "", item, "material_slots", item, "active_material_index", rows=2)
        layout.prop(item.active_material, "meteor_blend")
        layout.prop(item.active_material, "meteor_texture")
        layout.prop(item.active_material, "use_backface_culling", text="Two sides", invert_checkbox=True)


CLASSES = (StagePanel, ObjectPanel, MaterialPanel)
