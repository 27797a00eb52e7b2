"""Text for the user, in the language of Blender's interface."""

import bpy

from .chinese import CHINESE


class UserError(Exception):
    """A fault that the user can correct. Its text is shown as it is."""


def translated(text: str, **names: object) -> str:
    """Returns an English text in the user's language, with its {names} filled in."""
    return str(bpy.app.translations.pgettext_iface(text)).format(**names)


def register() -> None:
    """Blender looks an operator's label up in a context of its own."""
    words = {(context, english): text for english, text in CHINESE.items() for context in ("*", "Operator")}
    bpy.app.translations.register(__name__, {"zh_HANS": words})


def unregister() -> None:
    bpy.app.translations.unregister(__name__)
