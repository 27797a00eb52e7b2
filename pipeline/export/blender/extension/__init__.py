"""The Blender extension shows a level that was built, and edits a stage's GLB."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

from . import editor, level, words
from .words import UserError


class ImportLevel(bpy.types.Operator, ImportHelper):
    """Import a level, model, effect or fighter built by meteor-pipeline"""

    bl_idname = "import_scene.meteor_level"
    bl_label = "Meteor level"
    bl_options = {"REGISTER", "UNDO"}

    # Blender reads an operator's properties from its annotations.
    filter_glob: bpy.props.StringProperty(default="*.gltf;*.glb;level.json", options={"HIDDEN"})
    exact: bpy.props.BoolProperty(
        name="Exact colours",
        description=(
            "Work in gamma space, as the game does. This needs the Raw view transform, which darkens other objects"
        ),
    )

    def execute(self, context: Any) -> set[str]:
        try:
            level.load(context, Path(os.path.abspath(self.filepath)), self.exact)
        except UserError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def _draw_menu_item(menu: Any, context: Any) -> None:
    menu.layout.operator(ImportLevel.bl_idname)


def register() -> None:
    words.register()
    bpy.utils.register_class(ImportLevel)
    bpy.types.TOPBAR_MT_file_import.append(_draw_menu_item)
    editor.register()


def unregister() -> None:
    editor.unregister()
    bpy.types.TOPBAR_MT_file_import.remove(_draw_menu_item)
    bpy.utils.unregister_class(ImportLevel)
    words.unregister()
