"""This module adds to File > Import and File > Export, and writes the GLB whenever the .blend is saved."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..words import UserError, translated
from . import opening, palette, saving, stage_file

_CHANGED = "{path} has changed since it was opened here, so it was not written."


class OpenStage(bpy.types.Operator, ImportHelper):
    """Open the GLB that `meteor-pipeline edit` wrote, as a new scene"""

    bl_idname = "import_scene.meteor_stage"
    bl_label = "Meteor stage to edit"
    bl_options = {"UNDO"}

    filter_glob: bpy.props.StringProperty(default="*.glb", options={"HIDDEN"})

    def execute(self, context: Any) -> set[str]:
        try:
            opening.open_stage(context, Path(os.path.abspath(self.filepath)))
        except UserError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class ExportStage(bpy.types.Operator, ExportHelper):
    """Write this scene as a stage in a mod. Each later save of the .blend writes it again"""

    bl_idname = "export_scene.meteor_stage"
    bl_label = "Meteor stage"
    filename_ext = ".glb"

    filter_glob: bpy.props.StringProperty(default="*.glb", options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        self.filepath = context.scene.meteor_stage.path or "sn23.glb"
        return set(ExportHelper.invoke(self, context, event))

    def execute(self, context: Any) -> set[str]:
        path = Path(os.path.abspath(self.filepath))
        if path.parent.name.lower() != path.stem.lower():  # Only NAME/NAME.glb is a stage.
            path = path.parent / path.stem / path.name
        if str(path) != context.scene.meteor_stage.path and (offered := palette.of(context.scene)):
            context.scene.meteor_stage.palette = str(offered.path)  # The other mod may have no palette.
        return _report(self, context.scene, path)


class SaveStage(bpy.types.Operator):
    """Write the stage's GLB now"""

    bl_idname = "meteor.save_stage"
    bl_label = "Write the GLB"

    def execute(self, context: Any) -> set[str]:
        return _report(self, context.scene, Path(context.scene.meteor_stage.path))


class Overwrite(bpy.types.Operator):
    """Write the stage's GLB, though that file has changed"""

    bl_idname = "meteor.overwrite_stage"
    bl_label = "Overwrite the GLB?"
    bl_options = {"INTERNAL"}

    scene: bpy.props.StringProperty()
    path: bpy.props.StringProperty()

    def invoke(self, context: Any, event: Any) -> set[str]:
        message = translated("{path} has changed since it was opened here. Those changes will be lost.", path=self.path)
        return set(
            context.window_manager.invoke_confirm(
                self, event, message=message, confirm_text="Overwrite", icon="WARNING"
            )
        )

    def execute(self, context: Any) -> set[str]:
        return _report(self, bpy.data.scenes[self.scene], Path(self.path), overwrite=True)


def _save(scene: Any, path: Path, overwrite: bool = False) -> bool:
    """Returns whether the GLB was written. The scene keeps the messages, which its panel shows."""
    stage = scene.meteor_stage
    if not overwrite and stage_file.has_changed(scene, path):
        stage.messages = translated(_CHANGED, path=path)
        _later(lambda: bpy.ops.meteor.overwrite_stage("INVOKE_DEFAULT", scene=scene.name, path=str(path)))
        return False
    try:
        data, warnings = saving.as_glb(scene, path.stem)
        stage_file.write(scene, path, data)
    except UserError as error:
        stage.messages = message = str(error)
        _later(
            lambda: bpy.context.window_manager.popup_menu(lambda menu, _: menu.layout.label(text=message), icon="ERROR")
        )
        return False
    stage.messages = "\n".join(warnings)
    return True


def _report(operator: Any, scene: Any, path: Path, overwrite: bool = False) -> set[str]:
    is_written = _save(scene, path, overwrite)
    if messages := scene.meteor_stage.messages:
        operator.report({"WARNING"}, messages)
    elif is_written:
        operator.report({"INFO"}, translated("Wrote {path}.", path=path))
    return {"FINISHED" if is_written else "CANCELLED"}


def _later(show: Any) -> None:
    """Calls `show` from a timer, since a dialogue cannot open while Blender is saving."""

    def in_a_window() -> None:
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            show()

    if not bpy.app.background:
        bpy.app.timers.register(in_a_window)


def _stages() -> list[Any]:
    return [scene for scene in bpy.data.scenes if scene.meteor_stage.path and not scene.library]


@persistent
def _before_saving(blend: str, *_: object) -> None:
    """Writes each GLB before the .blend, so that the .blend holds the new GLB's digest."""
    for scene in _stages():
        _save(scene, Path(scene.meteor_stage.path))
        stage_file.note_place_of_blend(scene, blend)
        if messages := scene.meteor_stage.messages:
            print(messages)


@persistent
def _after_loading(blend: str, *_: object) -> None:
    for scene in _stages():
        stage_file.follow_blend(scene, blend)


def _draw_import(menu: Any, context: Any) -> None:
    menu.layout.operator(OpenStage.bl_idname)


def _draw_export(menu: Any, context: Any) -> None:
    menu.layout.operator(ExportStage.bl_idname)


CLASSES = (OpenStage, ExportStage, SaveStage, Overwrite)
_HOOKS = (
    (bpy.app.handlers.save_pre, _before_saving),
    (bpy.app.handlers.load_post, _after_loading),
    (bpy.types.TOPBAR_MT_file_import, _draw_import),
    (bpy.types.TOPBAR_MT_file_export, _draw_export),
)


def register() -> None:
    for hooks, function in _HOOKS:
        hooks.append(function)


def unregister() -> None:
    for hooks, function in _HOOKS:
        hooks.remove(function)
