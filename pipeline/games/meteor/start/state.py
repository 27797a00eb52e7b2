"""This module makes a stage's starts. A script, the retail table and the general rule all give the same states."""

import re

from pipeline.engine.steps import Job
from pipeline.games.base import ReadOptions
from pipeline.games.meteor import modes
from pipeline.games.meteor.patterns import WEAPON
from pipeline.games.meteor.start import retail
from pipeline.games.meteor.start.items import Item, Scenery, weather
from pipeline.io import text
from pipeline.io.sources import Source
from pipeline.scene.asset import Asset
from pipeline.scene.start import Start, Starts

_USUAL_PICKUPS = re.compile(rf"{WEAPON.pattern}|(ip)?item\d+|hot")


def read_starts(
    job: Job,
    stage: Asset,
    clips: dict[str, int],
    offered: list[str],
    scripts: dict[str, Source],
    pickups: list[str] | None,
    options: ReadOptions,
) -> Starts:
    """Returns each mode's start. `pickups` are Meteor.res's pickup models. With None, a model's name decides."""
    is_pickup = _USUAL_PICKUPS.fullmatch if pickups is None else set(pickups).__contains__
    placed = [node for node in stage.nodes if node.places.model]
    facts = {node.entry: retail.fact_about(stage.name, node.name) for node in placed}
    texts = {
        path: (text.decode(job.read(source), source.label, options.encoding), source.label)
        for path, source in scripts.items()
    }

    def start_in(mode: str | None) -> Start:
        """A script sees only the items of one mode."""
        items = [Item.untouched(n, clips.get(n.places.model or "")) for n in placed if n.rules.is_for(mode)]
        scenery = _run_script(job, texts, items, mode) if scripts else retail.SCENERY.get(stage.name, {})
        for item in items:
            fact = facts[item.node.entry]
            if scripts:  # A script does not say what breaks until something hits it.
                item.breaks = fact.breaks if fact else None
            elif fact:
                fact.apply(item)
            elif stage.name not in retail.STAGES:
                item.collision = item.node.rules.blocks
        states = {it.node.entry: it.state(bool(is_pickup(it.node.places.model or "")), options.scale) for it in items}
        return Start(states, weather(scenery, options.scale))

    starts = {mode: start_in(mode) for mode in offered} if scripts else {}
    for mode in (*modes.MODES, None) if scripts else (None,):  # Extra runs cover the items in no offered mode.
        unsettled = (node for node in placed if not any(node.entry in start.props for start in starts.values()))
        if not starts or any(node.rules.is_for(mode) for node in unsettled):
            starts[mode or ""] = start_in(mode)
    return starts


def _run_script(job: Job, texts: dict[str, tuple[str, str]], items: list[Item], mode: str | None) -> Scenery:
    from pipeline.games.meteor.start import script

    return script.run(texts, items, modes.MODES.index(mode) + 1 if mode else 0, job.findings)
