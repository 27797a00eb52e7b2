"""This module gives text for the user in the language of Blender's interface."""

import json
from pathlib import Path

import bpy


class UserError(Exception):
    """The user can correct this kind of fault. Its text is shown unchanged."""


def translated(text: str, **names: object) -> str:
    """Returns an English text in the user's language, with its {names} filled in."""
    return str(bpy.app.translations.pgettext_iface(text)).format(**names)


def register() -> None:
    """Registers the Chinese texts in two contexts, since Blender looks up operators' labels in a separate context."""
    chinese = json.loads(Path(__file__).with_name("chinese.json").read_bytes())  # It is made from the catalogue.
    words = {(context, english): text for english, text in chinese.items() for context in ("*", "Operator")}
    bpy.app.translations.register(__name__, {"zh_HANS": words})


def unregister() -> None:
    bpy.app.translations.unregister(__name__)
