"""The editor edits a stage's GLB. docs/formats/stage-glb.md describes the custom properties that hold its extras."""

import bpy

from . import adding, commands, fields, links, panel

_CLASSES = (*fields.CLASSES, *commands.CLASSES, *adding.CLASSES, *links.CLASSES, *panel.CLASSES)
_PARTS = (fields, commands, links)


def register() -> None:
    for kind in _CLASSES:
        bpy.utils.register_class(kind)
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
    for kind in reversed(_CLASSES):
        bpy.utils.unregister_class(kind)
