"""Findings are what the pipeline tells users about their files."""

from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct, structs

from pipeline.phrases import NOTHING, Phrase, either, listed, phrase, sentences, term


class Finding(Struct, frozen=True, omit_defaults=True):
    """A finding describes a fault in a source: its place, its cause, its consequence and its remedy."""

    severity: Literal["error", "warning"]
    code: str
    file: str
    line: int | None
    message: Phrase
    consequence: Phrase = NOTHING
    remedy: Phrase = NOTHING
    subject: str = ""
    """Findings with the same code and subject are one fault seen from several places."""

    @property
    def label(self) -> str:
        """The label is the finding's name in the setting `accept`."""
        return f"{self.code}:{self.subject or self.file}".lower()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def words(self) -> Phrase:
        text = sentences(self.message, self.consequence, self.remedy)
        return phrase("{place}: {text}", place=self.place, text=text) if self.file else text

    def in_english(self) -> dict[str, object]:
        """Returns the fields as plain values, for other programs."""
        return {key: str(it) if isinstance(it, Phrase) else it for key, it in structs.asdict(self).items()}

    def __str__(self) -> str:
        return str(self.words)


class BuildError(Exception):
    """This error is a fault in the user's input. It is shown as a message, never as a traceback."""

    def __init__(self, message: Phrase, file: str = "", line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.finding = Finding("error", "unreadable", file, line, message)

    def __str__(self) -> str:
        return str(self.finding)


def zeroed(part: Phrase, file: str, line: int | None = None) -> BuildError:
    """Returns the error for a part of a file that an interrupted download or copy has left as zeros."""
    return BuildError(
        phrase("{part} holds only zero bytes. The file is damaged. Copy or download it again.", part=part), file, line
    )


def said_once(findings: Iterable[Finding]) -> list[Finding]:
    """Returns one finding for each fault, errors first. The finding names the other files that have the same fault."""
    faults: dict[object, list[Finding]] = {}
    for finding in sorted(set(findings), key=lambda f: (f.severity, f.file, f.line or 0, str(f.message))):
        faults.setdefault((finding.code, finding.subject) if finding.subject else finding, []).append(finding)
    merged = []
    for first, *rest in faults.values():
        others = dict.fromkeys(finding.file for finding in rest if finding.file != first.file)
        also = phrase("Also in {files}.", files=listed(others)) if others else NOTHING
        merged.append(structs.replace(first, message=sentences(first.message, also)))
    return merged


def not_accepted(findings: Iterable[Finding], accepted: Iterable[str]) -> list[Finding]:
    """Returns the errors, and the warnings that no label in `accepted` matches.

    In a label, * stands for anything, and a code alone means all of its subjects.
    """
    labels = (label.strip().lower().replace("：", ":") for label in accepted)
    patterns = [(label if ":" in label else f"{label}:*").replace("[", "[[]") for label in labels]
    return [f for f in findings if f.severity == "error" or not any(fnmatchcase(f.label, p) for p in patterns)]


def did_you_mean(name: str, valid: Iterable[str], likeness: float = 0.6) -> Phrase:
    """Returns a question that offers the valid names nearest to `name`, or nothing if no name is near."""
    from difflib import get_close_matches

    spelled = {option.lower(): option for option in valid}
    near = get_close_matches(name.lower()[:200], spelled, cutoff=likeness)
    return (
        phrase("Did you mean {name}?", name=either([_quoted(spelled[option]) for option in near])) if near else NOTHING
    )


def _quoted(name: str) -> Phrase:
    return phrase('"{name}"', name=name)


def _typed_in_chinese(name: str, valid: list[str]) -> Phrase:
    """Returns the remedy if a name is the Chinese for a valid word, or is several names with a Chinese comma."""
    if "，" in name or "、" in name:
        return phrase("Put an English comma between names.")
    meant = () if name.isascii() else [word for word in valid if term(word).in_language("zh") == name]
    return phrase("Did you mean {name}?", name=_quoted(meant[0])) if meant else NOTHING


def misread(name: str, meant: Iterable[str] = ()) -> Phrase:
    """Returns the cause and the remedy if `name`, or the name in `meant` that it stands for, is GBK read as UTF-8."""
    for wrong in (name, *meant):
        # Such text comes out as letters of other alphabets, which take two bytes in UTF-8 as Chinese does in GBK.
        if not wrong.isascii() and max(wrong) < "\u0800":
            with suppress(UnicodeError):
                right = wrong.encode().decode("gb2312")
                if wrong is name or right.lower() == name.lower():
                    return phrase(
                        'If "{right}" is meant, the file is in GBK, but so short that it was read as '
                        "UTF-8. Save it as UTF-8, or set encoding=gbk.",
                        right=right,
                    )
    return NOTHING


def unknown(what: Phrase, name: str, valid: Iterable[str], file: str = "", line: int | None = None) -> BuildError:
    valid = list(dict.fromkeys(valid))
    offer = (
        misread(name, valid)
        or _typed_in_chinese(name, valid)
        or did_you_mean(name, valid)
        or (phrase("Choose from {valid}.", valid=listed(valid, 20)) if valid else phrase("There is none."))
    )
    return BuildError(phrase('There is no {what} "{name}". {offer}', what=what, name=name, offer=offer), file, line)
