"""What the pipeline tells users about their files."""

from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct, structs


class Finding(Struct, frozen=True, omit_defaults=True):
    """Something wrong in a source: the place, the cause, what follows from it, and the way out."""

    severity: Literal["error", "warning"]
    code: str
    file: str
    line: int | None
    message: str
    consequence: str = ""
    remedy: str = ""
    subject: str = ""
    """Findings with the same code and subject are one fault seen from several places."""

    @property
    def label(self) -> str:
        """What the setting `accept` calls it."""
        return f"{self.code}:{self.subject or self.file}".lower()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        text = " ".join(filter(None, (self.message, self.consequence, self.remedy)))
        return f"{self.place}: {text}" if self.file else text


class BuildError(Exception):
    """A fault in what the user gave us. It is shown as a message, never as a traceback."""

    def __init__(self, message: str, file: str = "", line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.finding = Finding("error", "unreadable", file, line, message)

    def __str__(self) -> str:
        return str(self.finding)


def zeroed(part: str, file: str, line: int | None = None) -> BuildError:
    """Returns the error for a part of a file that an interrupted download or copy has left as zeros."""
    return BuildError(f"{part} holds only zero bytes. The file is damaged. Copy or download it again.", file, line)


def said_once(findings: Iterable[Finding]) -> list[Finding]:
    """One finding per fault, errors first. It names the other files that met the same fault."""
    faults: dict[object, list[Finding]] = {}
    for finding in sorted(set(findings), key=lambda f: (f.severity, f.file, f.line or 0, f.message)):
        faults.setdefault((finding.code, finding.subject) if finding.subject else finding, []).append(finding)
    merged = []
    for first, *rest in faults.values():
        others = dict.fromkeys(finding.file for finding in rest if finding.file != first.file)
        also = f" Also in {listed(others)}." if others else ""
        merged.append(structs.replace(first, message=first.message + also))
    return merged


def not_accepted(findings: Iterable[Finding], accepted: Iterable[str]) -> list[Finding]:
    """Each of `accepted` is a label, in which * stands for anything. A code alone means all of its subjects."""
    labels = (label.strip().lower().replace("：", ":") for label in accepted)
    patterns = [(label if ":" in label else f"{label}:*").replace("[", "[[]") for label in labels]
    return [f for f in findings if f.severity == "error" or not any(fnmatchcase(f.label, p) for p in patterns)]


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(name: str, valid: Iterable[str], likeness: float = 0.6) -> str:
    """A question that offers the valid names nearest to `name`, or nothing if none is near."""
    from difflib import get_close_matches

    spelled = {option.lower(): option for option in valid}
    near = get_close_matches(name.lower()[:200], spelled, cutoff=likeness)
    return "Did you mean " + " or ".join(f'"{spelled[option]}"' for option in near) + "?" if near else ""


def misread(name: str, meant: Iterable[str] = ()) -> str:
    """The cause and remedy, if a name is GBK that was read as UTF-8. `meant` are names that may have been."""
    for wrong in (name, *meant):
        # Such text comes out as letters of other alphabets, which take two bytes in UTF-8 as Chinese does in GBK.
        if not wrong.isascii() and max(wrong) < "\u0800":
            with suppress(UnicodeError):
                right = wrong.encode().decode("gb2312")
                if wrong is name or right.lower() == name.lower():
                    return (
                        f'If "{right}" is meant, the file is in GBK, but so short that it was read as UTF-8. '
                        "Save it as UTF-8, or set encoding=gbk."
                    )
    return ""


def unknown(what: str, name: str, valid: Iterable[str], file: str = "", line: int | None = None) -> BuildError:
    valid = list(dict.fromkeys(valid))
    offer = (
        misread(name, valid)
        or did_you_mean(name, valid)
        or (f"Choose from {listed(valid, 20)}." if valid else "There is none.")
    )
    return BuildError(f'There is no {what} "{name}". {offer}', file, line)
