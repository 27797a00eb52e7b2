"""The palette has the models and effects that can be placed.

`meteor-pipeline edit` puts it at the top of the mod, as palette.zip.
"""

import json
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy

from ..level import import_with_materials
from ..materials import Materials
from ..source import Gltf, reading
from ..words import UserError

_FILE = "palette.zip"
_PREVIEW = "preview"


class Palette:
    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path), zipfile.ZipFile(path) as archive:
            listing = json.loads(archive.read("palette.json"))
            self.models = [f"{name} {model['title']}".strip() for name, model in listing["models"].items()]
            """Each item is a model's name followed by its title."""
            self.effects: list[str] = listing["effects"]
            self._files = {name.lower(): model["file"] for name, model in listing["models"].items()}

    def import_model(self, name: str) -> Any:
        """Returns a new collection that shows a model, or None. For a pair of weapons, it shows the right weapon."""
        if not (file := self._files.get(name) or self._files.get(f"{name}r")):
            return None
        with reading(self.path), zipfile.ZipFile(self.path) as archive:
            gltf = Gltf(zipfile.Path(archive, file))
        gltf.json.pop("animations", None)
        collection, view_layer = bpy.data.collections.new(f"{name} preview"), bpy.context.view_layer
        collection[_PREVIEW] = name
        active, selected = view_layer.objects.active, list(view_layer.objects.selected)
        for number, item in enumerate(import_with_materials(gltf, Materials(gltf, exact=False), collection)):
            item.name, item[_PREVIEW] = f"{name} preview {number}", True  # This frees its name for a new object.
        view_layer.objects.active = active
        for item in selected:
            item.select_set(True)
        return collection


def preview(model: str, offered: Palette | None) -> Any:
    """Returns the collection that shows a model, or None. It is in no scene, and props are instances of it."""
    known = (collection for collection in bpy.data.collections if collection.get(_PREVIEW) == model.lower())
    return next(known, None) or (offered and offered.import_model(model.lower()))


def is_preview(collection: Any) -> bool:
    return bool(collection) and _PREVIEW in collection


def of(scene: Any) -> Palette | None:
    """Returns the palette that the user has chosen, or else that of the stage's mod."""
    stage = scene.meteor_stage
    path = Path(bpy.path.abspath(stage.palette)) if stage.palette else Path(stage.path).parent.parent / _FILE
    try:
        return _read(path, path.stat().st_mtime_ns) if stage.palette or stage.path else None
    except (OSError, UserError):  # The panel says that there is none.
        return None


@lru_cache(maxsize=4)
def _read(path: Path, changed: int) -> Palette:
    return Palette(path)
