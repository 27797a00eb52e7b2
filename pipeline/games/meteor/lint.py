"""This module finds what is odd in an asset's files, but does not stop a build."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from pipeline.findings import Finding, did_you_mean, misread
from pipeline.games.base import AssetFiles
from pipeline.games.meteor import modes
from pipeline.games.meteor.formats import des
from pipeline.games.meteor.patterns import SPAWN
from pipeline.io import text
from pipeline.phrases import NOTHING, phrase

_KEYS = (
    *("name", "model", "effect", "ticket", "visible", "block", "blockplayer", "collision", "objecttype", "billboard"),
    *("animation", "deformsize", "deformfreq", "deformrange", "deformref", "motionanimation"),
)
_SPAWN_DUMMY = re.compile(f"d_({SPAWN.pattern})", re.IGNORECASE)
_FIRST_RARE_BIG5 = b"\xc7"


def of_des(files: AssetFiles, described: des.Description, objects: list[str]) -> list[Finding]:
    file = files.parts.get("des", files.main).label
    findings = [
        *_disagreements(files, described, objects),
        *_tickets(described, file),
        *_mistyped_keys(described, file),
    ]
    if len(described.entries) > described.announced:
        dummies = len(described.entries) - described.mesh_count
        message = phrase(
            "It has {count} entries, but announces {announced}.",
            count=len(described.entries),
            announced=described.announced,
        )
        words = (
            message,
            phrase("Other programs, and the game, ignore the last ones."),
            phrase("Write DummeyObjects {dummies}.", dummies=dummies),
        )
        findings.append(Finding("warning", "des-count", file, described.line, *words))
    return findings + (list(_nameless_spawns(described, file)) if files.kind == "stage" else [])


def of_names(names: Iterable[str], file: str, encoding: str | None) -> list[Finding]:
    """Returns a warning if no encoding is stated, and the default one seems to have garbled a file's names."""
    foreign = [] if encoding else [name for name in dict.fromkeys(names) if not name.isascii()][:1000]
    if not foreign:
        return []
    if _look_like_big5(" ".join(foreign)):
        meant = foreign[0].encode(text.code_page(None)).decode("cp950")
        subject, remedy = "big5", phrase('If "{meant}" is meant, the file is in Big5. Set encoding=big5.', meant=meant)
    else:
        subject, remedy = "gbk", misread(foreign[0]) if all(map(misread, foreign)) else NOTHING
    message = phrase('The name "{foreign}" looks garbled.', foreign=foreign[0])
    return [Finding("warning", "encoding", file, None, message, NOTHING, remedy, subject)] if remedy else []


def _look_like_big5(names: str) -> bool:
    """Returns whether names that were read as GBK are Big5. chardet alone cannot judge from a few names."""
    with suppress(UnicodeError):
        names.encode("gb2312")
        return False  # The names are everyday Simplified Chinese.
    with suppress(UnicodeError):
        data = names.encode(text.code_page(None))
        codes = [character.encode("cp950") for character in data.decode("cp950") if not character.isascii()]
        if sum(code >= _FIRST_RARE_BIG5 for code in codes) <= len(codes) // 10:
            # Much of Big5 falls where GBK has no characters.
            return not names.isprintable() or text.encoding_of(data, "big5", text.code_page(None)).lower().startswith(
                "big5"
            )
    return False


def _mistyped_keys(described: des.Description, file: str) -> Iterator[Finding]:
    """Warns of keys that resemble one of the game's. Any other key is the map maker's own, and is kept as data."""
    nearest = cache(lambda key: did_you_mean(key, _KEYS, likeness=0.74))
    for entry in described.entries:
        for key in (key for key in entry.custom if key not in _KEYS and nearest(key)):
            words = (
                phrase('{entry} has the key "{key}", which the game does not know.', entry=entry.name, key=key),
                phrase("It has no effect."),
                nearest(key),
            )
            yield Finding("warning", "unknown-key", file, entry.key_lines.get(key), *words)


def _nameless_spawns(described: des.Description, file: str) -> Iterator[Finding]:
    for entry in described.entries[described.mesh_count :]:
        if (match := _SPAWN_DUMMY.fullmatch(entry.name)) and entry.custom.keys().isdisjoint(
            ("name", "model", "effect")
        ):
            words = (
                phrase("{entry} has no key name=.", entry=entry.name),
                phrase("It is not a spawn point."),
                phrase('Add name="{match}" to its Custom.', match=match[1]),
            )
            yield Finding("warning", "spawn-without-name", file, entry.line, *words)


def _disagreements(files: AssetFiles, described: des.Description, objects: list[str]) -> Iterator[Finding]:
    file, entries = files.parts.get("des", files.main).label, described.entries[: described.mesh_count]
    remedy = phrase("Add dummies only at the end, or export both files from one scene.")
    if len(entries) != len(objects):
        # Stock weapons have spare entries, and draw well with them.
        harmless = files.kind == "model" and len(entries) > len(objects)
        message = phrase(
            "It describes {count} meshes, but {label} holds {second_count}.",
            count=len(entries),
            label=files.main.label,
            second_count=len(objects),
        )
        consequence = (
            phrase("The spare entries are empty.") if harmless else phrase("Meshes may get another's pivot and keys.")
        )
        yield Finding("warning" if harmless else "error", "des-mismatch", file, 1, message, consequence, remedy, file)
    elif files.kind == "stage":  # In most fan models the names differ, and no harm comes of it.
        pairs = [
            (entry, name) for entry, name in zip(entries, objects, strict=True) if entry.name.lower() != name.lower()
        ]
        if pairs:
            entry, name = pairs[0]
            message = phrase(
                '"{entry}" stands where {label} has "{name}"; {count} names differ in all.',
                entry=entry.name,
                label=files.main.label,
                name=name,
                count=len(pairs),
            )
            consequence = phrase("They are paired by position, so a mesh may get another's pivot and keys.")
            yield Finding("warning", "des-mismatch", file, entry.line, message, consequence, remedy, file)


def _tickets(described: des.Description, file: str) -> Iterator[Finding]:
    valid = {str(number).lstrip("0") for number in range(len(modes.MODES) + 1)}
    for entry in described.entries:
        for word in modes.ticket_words(entry.custom.get("ticket", "")):
            if word.lstrip("0") not in valid:
                message = phrase('{entry} has the ticket "{word}", which is no mode.', entry=entry.name, word=word)
                consequence, remedy = (
                    phrase("It is absent from the mode that was meant."),
                    phrase("Use numbers from 0 to 6."),
                )
                yield Finding("error", "bad-ticket", file, entry.key_lines.get("ticket"), message, consequence, remedy)
