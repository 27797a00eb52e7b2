"""The build report: one page that needs no other file."""

from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template

from pipeline import layout
from pipeline.export.report.cards import LevelCard, ModelCard
from pipeline.findings import Finding, counted, said_once
from pipeline.io.sources import Read, Source
from pipeline.names import uri


def page(game: str, levels: list[LevelCard], models: list[ModelCard], read: Read) -> str:
    of_models = said_once(finding for card in models for finding in card.warnings)
    warnings = said_once(
        [*(f for card in levels for f in card.warnings), *(f for card in models for f in card.warnings)]
    )
    totals = (counted(len(levels), "level"), counted(len(models), "model"), counted(len(warnings), "warning"))
    return Template(files(__package__).joinpath("page.html").read_text("utf-8")).substitute(
        game=escape(game.title()),
        totals=" · ".join(totals),
        levels="\n".join(_level(card, read) for card in levels),
        model_warnings=_warnings(of_models),
        models="\n".join(_model(card, read) for card in models),
    )


def _level(card: LevelCard, read: Read) -> str:
    level = card.level
    figures = "".join(f"<div><dd>{value:,}</dd><dt>{name}</dt></div>" for name, value in card.figures.items())
    shares = "".join(f'<i class="{name}" style="flex:{size}"></i>' for name, size in card.sizes.items())
    legend = "".join(f'<span><i class="{name}"></i>{name} {_size(size)}</span>' for name, size in card.sizes.items())
    modes = "".join(f"<li{' class=built' * (mode == card.mode)}>{escape(mode)}</li>" for mode in level.modes)
    link = escape(uri(layout.level(level.id, "level.gltf"), layout.REPORT))
    return f"""<article>{_picture(card.picture, level.name, read)}
<h3><a href="{link}">{escape(level.name)}</a><small>level {escape(level.id)} · {escape(level.stage)}</small></h3>
<ul class="modes">{modes}</ul><dl>{figures}</dl>
<div class="bar">{shares}</div><p class="legend">{legend}</p>{_warnings(card.warnings)}</article>"""


def _model(card: ModelCard, read: Read) -> str:
    clips = f" · {counted(card.figures['clips'], 'clip')}" if card.figures["clips"] else ""
    link = escape(uri(layout.asset("model", card.name, ".gltf"), layout.REPORT))
    return f"""<figure{" class=warned" * bool(card.warnings)}>{_picture(card.picture, card.name, read)}
<figcaption><a href="{link}">{escape(card.name)}</a> {escape(card.title)}
<small>{counted(card.figures["triangles"], "triangle")}<br>{_size(card.size)}{clips}</small></figcaption></figure>"""


def _picture(source: Source, name: str, read: Read) -> str:
    return f'<img alt="{escape(name)}" src="data:image/jpeg;base64,{b64encode(read(source)).decode()}">'


def _warnings(findings: list[Finding]) -> str:
    items = "".join(f"<li>{escape(str(finding))}</li>" for finding in findings)
    return (
        f"<details><summary>{counted(len(findings), 'warning')}</summary><ul>{items}</ul></details>" if findings else ""
    )


def _size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
