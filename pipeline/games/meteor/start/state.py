"""The one kind of state that a script, the table and the general rule all give."""

import re

from pipeline.engine.steps import Job
from pipeline.games.base import ReadOptions
from pipeline.games.meteor import modes
from pipeline.games.meteor.start import retail
from pipeline.games.meteor.start.items import Item, Scenery, weather
from pipeline.io import text
from pipeline.io.sources import Source
from pipeline.scene.asset import Asset
from pipeline.scene.start import Start

_USUAL_PICKUPS = re.compile(r"w\d+_\d+[rl]?|(ip)?item\d+|hot")


def read_start(
    job: Job,
    stage: Asset,
    clips: dict[str, int],
    mode: str | None,
    scripts: dict[str, Source],
    pickups: list[str] | None,
    options: ReadOptions,
) -> Start:
    """`pickups` are the models that Meteor.res lists as such. Without that file, they go by their names."""
    nodes = [node for node in stage.nodes if node.model]
    items = [Item.untouched(node, clips.get(node.model or "")) for node in nodes]
    facts = [retail.fact_about(stage.name, item) for item in items]
    if scripts:
        scenery = _run_script(job, scripts, items, mode, options.encoding)
    else:
        scenery = retail.SCENERY.get(stage.name, {})
    for item, fact in zip(items, facts, strict=True):
        if scripts:  # A script does not say what breaks until something hits it.
            item.breakable = bool(fact and fact.breakable)
        elif fact:
            fact.apply(item)
        elif stage.name not in retail.STAGES:
            item.collision = item.node.blocks
    is_pickup = _USUAL_PICKUPS.fullmatch if pickups is None else set(pickups).__contains__
    states = {item.node.entry: item.state(bool(is_pickup(item.node.model or "")), options.scale) for item in items}
    return Start(states, weather(scenery, options.scale))


def _run_script(
    job: Job, scripts: dict[str, Source], items: list[Item], mode: str | None, encoding: str | None
) -> Scenery:
    """A script sees only the items of one mode. Those of other modes get their state from a run in one of theirs."""
    from pipeline.games.meteor.start import script

    texts = {
        path: (text.decode(job.read(source), source.label, encoding), source.label) for path, source in scripts.items()
    }
    waiting = {item.node.entry: item for item in items}
    sceneries: list[Scenery] = []
    for other in dict.fromkeys([mode or modes.MODES[0], *modes.MODES, None]):
        present = [item.node.entry for item in items if item.node.is_in(other)]
        if not sceneries or not waiting.keys().isdisjoint(present):
            # Those that are settled already take part as copies.
            run = [waiting.pop(i.node.entry, Item.untouched(i.node, i.clips)) for i in items if i.node.is_in(other)]
            sceneries.append(script.run(texts, run, modes.MODES.index(other) + 1 if other else 0, job.findings))
    return sceneries[0]
