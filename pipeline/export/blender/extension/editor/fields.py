"""The panel sets these fields. Those of objects and materials store nothing: they read and write the game's keys."""

from typing import Any

import bpy
from bpy.props import BoolProperty, BoolVectorProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from . import keys, looks, palette

_BLENDS = [
    ("NODES", "As its nodes say", ""),
    *((name, label, "") for name, (label, _, _) in looks.BLENDS.items()),
    (looks.UNDRAWN, "Not drawn", ""),
]
_BLEND_NAMES = [name for name, _, _ in _BLENDS]


def models(owner: Any, context: Any, typed: str) -> list[str]:
    return offered.models if (offered := palette.of(context.scene)) else []


def effects(owner: Any, context: Any, typed: str) -> list[str]:
    return offered.effects if (offered := palette.of(context.scene)) else []


def name_in(chosen: str) -> str | None:
    """Returns the first word of a choice, since the list shows each model's title after its name."""
    return next(iter(chosen.split()), None)


def _show_props(stage: Any, context: Any) -> None:
    offered = palette.of(scene := stage.id_data)
    for item in [item for item in scene.objects if "model" in keys.of(item)]:
        keys.show(item, offered)


class Stage(bpy.types.PropertyGroup):
    path: StringProperty()
    path_from_blend: StringProperty()
    digest: StringProperty()
    messages: StringProperty()
    title: StringProperty(name="Title", description="The name of a new stage in the game's menus")
    palette: StringProperty(
        name="Model palette",
        description="The file that `meteor-pipeline palette` writes. Without it, the mod's palette.zip is used",
        subtype="FILE_PATH",
        update=_show_props,
    )


def _name_field(key: str, label: str, search: Any) -> Any:
    return StringProperty(
        name=label,
        search=search,
        get=lambda item: keys.of(item).get(key, ""),
        set=lambda item, value: keys.change(item, **{key: name_in(value)}),
    )


def _switch(key: str, off: str, label: str, description: str) -> Any:
    return BoolProperty(
        name=label,
        description=description,
        get=lambda item: not keys.is_off(item, key),
        set=lambda item, is_on: keys.change(item, **{key: None if is_on else off}),
    )


def _set_blend(material: Any, number: int) -> None:
    name = _BLEND_NAMES[number]
    if name == looks.UNDRAWN:
        looks.change_shader(material, undrawn=True)
    else:
        _, mode, blend = looks.BLENDS.get(name, (None, None, None))
        looks.change_shader(material, undrawn=None, mode=mode, blend=blend)


def _set_texture(material: Any, name: str) -> None:
    looks.change_shader(material, texture=name.strip() or None, digest=None, stage=None)


def _set_waypoint_size(item: Any, size: float) -> None:
    item["waypoint"]["size"] = size


_OF_OBJECTS = {
    "meteor_model": _name_field("model", "Model", models),
    "meteor_effect": _name_field("effect", "Effect", effects),
    "meteor_blocks": _switch(
        "blockplayer", "no", "Blocks", "In the game's own stages, the script decides this for props"
    ),
    "meteor_visible": _switch("visible", "0", "Drawn", "An object that is not drawn can still block"),
    "meteor_modes": BoolVectorProperty(size=len(keys.MODES), get=keys.modes_of, set=keys.set_modes),
    "meteor_waypoint_size": FloatProperty(
        name="Size in game units",
        min=0,
        get=lambda item: item.get("waypoint", {}).get("size", 0),
        set=_set_waypoint_size,
    ),
}
_OF_MATERIALS = {
    "meteor_blend": EnumProperty(
        name="Blend",
        items=_BLENDS,
        get=lambda material: _BLEND_NAMES.index(looks.blend_of(material) or "NODES"),
        set=_set_blend,
    ),
    "meteor_texture": StringProperty(
        name="Game's texture",
        description="An image or a flip-book of the game. If this is empty, the material's own image is used",
        get=lambda material: str(looks.shader_of(material).get("texture", "")),
        set=_set_texture,
    ),
}
CLASSES = (Stage,)


def _fields() -> list[tuple[Any, str, Any]]:
    owners = {
        bpy.types.Scene: {"meteor_stage": PointerProperty(type=Stage)},
        bpy.types.Object: _OF_OBJECTS,
        bpy.types.Material: _OF_MATERIALS,
    }
    return [(owner, name, field) for owner, own in owners.items() for name, field in own.items()]


def register() -> None:
    for owner, name, field in _fields():
        setattr(owner, name, field)


def unregister() -> None:
    for owner, name, _ in _fields():
        delattr(owner, name)
