"""A phrase is text for the user. It is kept as a template and its values until it is shown in one language.

The English template is the key in the gettext catalogue in locale/.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from gettext import GNUTranslations

Language = Literal["en", "zh"]


class _Filler(Formatter):
    """This formatter inserts values unchanged, since they were formatted when their phrase was made."""

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        return value

    def format_field(self, value: Any, format_spec: str) -> Any:
        return value


class Phrase(Struct, frozen=True, array_like=True, omit_defaults=True):
    """`str` gives a phrase's English, which is what files for other programs hold."""

    template: str
    values: "tuple[tuple[str, str | Phrase], ...]" = ()
    plural: str = ""
    count: int = 1

    def __bool__(self) -> bool:
        return bool(self.template)

    def __str__(self) -> str:
        return self.in_language("en")

    def in_language(self, language: Language) -> str:
        template = self.template if self.count == 1 else self.plural
        if language == "zh" and self:
            translations = chinese()
            template = (
                translations.ngettext(self.template, self.plural, self.count)
                if self.plural
                else translations.gettext(template)
            )
        values = {name: it if isinstance(it, str) else it.in_language(language) for name, it in self.values}
        return _Filler().vformat(template, (), values)

    def in_both_languages(self) -> dict[str, str]:
        return {"en": str(self), "zh": self.in_language("zh")}


NOTHING = Phrase("")


def phrase(template: str, /, **values: object) -> Phrase:
    """The template must be a literal, so that the catalogue's tools find it. A value may be another phrase."""
    if not values:
        return Phrase(template)
    filled: dict[str, str | Phrase] = {}
    for _, name, spec, conversion in Formatter().parse(template):
        if name:
            value = repr(values[name]) if conversion else values[name]
            filled[name] = value if isinstance(value, Phrase) else format(value, spec or "")
    return Phrase(template, tuple(filled.items()))


def counted(count: int, one: str, many: str, /, **values: object) -> Phrase:
    """Returns the phrase that suits a number. Both templates have that number as {count}."""
    return Phrase(one, phrase(many, count=count, **values).values, many, count)


def term(word: object) -> Phrase:
    """Returns a word that is data too, such as a kind of asset. locale/terms.txt lists those that are translated."""
    return Phrase(str(word or "").replace("{", "{{").replace("}", "}}"))


def verbatim(text: object) -> Phrase:
    """Returns a phrase that is the same in every language, such as a name or a command."""
    return Phrase("{text}", (("text", str(text)),)) if text else NOTHING


def sentences(*parts: Phrase) -> Phrase:
    """Joins sentences with a space in English, and with no space in Chinese."""
    return _joined(phrase("{sentence} {next}"), parts)


def clauses(parts: Iterable[Phrase]) -> Phrase:
    return _joined(phrase("{clause}; {next}"), parts)


def _items(parts: Iterable[Phrase]) -> Phrase:
    return _joined(phrase("{item}, {next}"), parts)


def lines(parts: Iterable[Phrase]) -> Phrase:
    return _joined(Phrase("{line}\n{next}"), parts)


def _joined(pair: Phrase, parts: Iterable[Phrase]) -> Phrase:
    """Joins the parts with the template `pair`. Joining by halves keeps the nesting shallow, even for many parts."""
    present = list(filter(None, parts))
    if len(present) < 2:
        return present[0] if present else NOTHING
    first, second = (name for _, name, _, _ in Formatter().parse(pair.template) if name)
    half = len(present) // 2
    return Phrase(pair.template, ((first, _joined(pair, present[:half])), (second, _joined(pair, present[half:]))))


def either(names: Sequence[str | Phrase]) -> Phrase:
    *others, last = names
    return phrase("{one} or {other}", one=listed(others), other=last) if others else listed([last])


def listed(names: Iterable[str | Phrase], most: int = 8) -> Phrase:
    names = list(names)
    shown = _items(name if isinstance(name, Phrase) else verbatim(name) for name in names[:most])
    return phrase("{names} and {count} more", names=shown, count=len(names) - most) if names[most:] else shown


@cache
def chinese() -> "GNUTranslations":
    import gettext
    import os

    return gettext.translation("messages", os.path.join(os.path.dirname(__file__), "locale"), ["zh"])


def chinese_for(context: str = "") -> dict[str, str]:
    """Returns the Chinese texts of one gettext context, by their English. Only the Blender extension has a context."""
    entries = vars(chinese())["_catalog"].items()  # gettext has no public way to list a catalogue.
    keys = ((key.rpartition("\x04"), text) for key, text in entries if isinstance(key, str))
    return {english: text for (own, _, english), text in keys if own == context and english}
