"""Text for the user, in the language of Blender's interface."""

import json
from pathlib import Path

import bpy


class UserError(Exception):
    """A fault that the user can correct. Its text is shown as it is."""


def translated(text: str, **names: object) -> str:
    """Returns an English text in the user's language, with its {names} filled in."""
    return str(bpy.app.translations.pgettext_iface(text)).format(**names)


def register() -> None:
    """Blender looks an operator's label up in a context of its own."""
    chinese = json.loads(Path(__file__).with_name("chinese.json").read_bytes())  # The zip has it from the catalogue.
    words = {(context, english): text for english, text in chinese.items() for context in ("*", "Operator")}
    bpy.app.translations.register(__name__, {"zh_HANS": words})


def unregister() -> None:
    bpy.app.translations.unregister(__name__)
