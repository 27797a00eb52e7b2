"""File > Import > Meteor level."""

from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

from . import level
from .source import UnreadableError

_LABEL = "Meteor level"
_EXACT = "Exact colours"
_EXACT_HELP = "Work in gamma space, as the game does. This needs the Raw view transform, which darkens other objects"
_CHINESE = {
    ("Operator", _LABEL): "流星蝴蝶剑关卡",
    ("*", _EXACT): "精确颜色",
    ("*", _EXACT_HELP): "像游戏一样在伽马空间中计算。需要 Raw 视图变换，其他物体会因此变暗",
}


class ImportLevel(bpy.types.Operator, ImportHelper):
    """Import a level, model, effect or fighter built by meteor-pipeline"""

    bl_idname = "import_scene.meteor_level"
    bl_label = _LABEL
    bl_options = {"REGISTER", "UNDO"}

    # Blender reads an operator's properties from its annotations.
    filter_glob: bpy.props.StringProperty(default="*.gltf;*.glb;level.json", options={"HIDDEN"})  # type: ignore[valid-type]
    exact: bpy.props.BoolProperty(name=_EXACT, description=_EXACT_HELP)  # type: ignore[valid-type]

    def execute(self, context: Any) -> set[str]:
        try:
            level.load(context, Path(self.filepath), self.exact)
        except UnreadableError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def _draw_menu_item(menu: Any, context: Any) -> None:
    menu.layout.operator(ImportLevel.bl_idname)


def register() -> None:
    bpy.utils.register_class(ImportLevel)
    bpy.types.TOPBAR_MT_file_import.append(_draw_menu_item)
    bpy.app.translations.register(__name__, {"zh_HANS": _CHINESE})


def unregister() -> None:
    bpy.app.translations.unregister(__name__)
    bpy.types.TOPBAR_MT_file_import.remove(_draw_menu_item)
    bpy.utils.unregister_class(ImportLevel)
