"""The build report is one page that needs no other file, and has no link that leads out of the page."""

import hashlib
import re
from base64 import b64encode
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pipeline.export.report import miniatures
from pipeline.export.report.cards import Card, Night, Report
from pipeline.findings import Finding, said_once
from pipeline.io.sources import Read
from pipeline.phrases import Phrase, phrase, term
from pipeline.titles import search_forms

_PLACE_OF_THE_NIGHT = "<!-- night -->"
_UNSAFE_IN_A_SHELL = re.compile(r"[^\w./:-]")


def page(report: Report, read: Read) -> str:
    script = files(__package__).joinpath("page.js").read_text("utf-8")
    asked = [(card.task, finding) for card in report.cards for finding in card.findings]
    findings = _each_once(asked, report.warnings)
    stopped = [(failure.task, error) for failure in report.failures for error in failure.errors]
    return _render(
        "page.html",
        report=report,
        errors=_each_once(stopped, []),
        check_errors=[pair for pair in findings if pair[0].severity == "error"],
        warnings=[pair for pair in findings if pair[0].severity == "warning"],
        failures={failure.task: failure for failure in report.failures},
        tasks={card.task for card in report.cards},
        read=read,
        load_miniature=miniatures.loads,
        script=Markup(script),
        script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def with_night(html: str, night: Night) -> str:
    """Returns the page with a nightly's date and result at its top."""
    return html.replace(_PLACE_OF_THE_NIGHT, _render("night.html", night=night), 1)


def _each_once(asked: list[tuple[str, Finding]], others: list[Finding]) -> list[tuple[Finding, list[str]]]:
    """Returns each fault once, with the tasks that meet it."""

    def fault(finding: Finding) -> object:
        return finding.label if finding.subject else finding

    askers: dict[object, dict[str, None]] = {}
    for task, finding in asked:
        askers.setdefault(fault(finding), {})[task] = None
    findings = said_once([*(finding for _, finding in asked), *others])
    return [(finding, list(askers.get(fault(finding), ()))) for finding in findings]


def _render(template: str, **values: Any) -> str:
    loader = PackageLoader(__package__, "")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters |= {"size": _size, "number": "{:,}".format, "jpeg": _jpeg, "pack_arguments": _pack_arguments}
    templates.filters |= {"search_forms": _search_forms, "bilingual": _bilingual}
    return templates.get_template(template, globals={"t": _translated, **values}).render()


@cache
def _translated(template: str, **values: object) -> Markup:
    return _bilingual(phrase(template, **values) if values else term(template))


def _bilingual(text: Phrase) -> Markup:
    """Returns a text in both languages. page.js shows the Chinese if the browser asks for Chinese."""
    return Markup('<span data-zh="{zh}">{en}</span>').format(**text.in_both_languages())


def _pack_arguments(card: Card) -> str:
    """Returns the words that pack a card. A character that a shell could act on becomes the wildcard ?."""
    task = _UNSAFE_IN_A_SHELL.sub("?", f"pack:{card.name}" if card.level else f"pack:{card.kind}/{card.name}")
    return (f'"{task}"' if "?" in task else task) + " map=FILE" * card.is_map


def _search_forms(texts: list[object]) -> str:
    """Returns the other spellings of an item's Chinese texts, which the filter matches too."""
    return " ".join(form for text in map(str, texts) if not text.isascii() for form in search_forms(text))


def _jpeg(data: bytes) -> Markup:
    return Markup(f"data:image/jpeg;base64,{b64encode(data).decode()}")


def _size(size: int) -> str:
    return f"{size / 1e6:.1f}\xa0MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f}\xa0kB"
