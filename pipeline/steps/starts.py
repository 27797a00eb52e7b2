"""The step `start` finds the state of a level's props, and its weather, as each mode begins."""

from __future__ import annotations

import msgspec
from msgspec import Struct

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Waiting, Work, wait
from pipeline.games.base import StartRules
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.start import Starts
from pipeline.scene.summary import Placement
from pipeline.steps.assets import ParsedAsset, StoredAsset, read_step
from pipeline.steps.graph import Graph


class NamedEffects(Struct):
    """These are the effects that a level's start names, in addition to the effects that its stage places."""

    placed: list[Placement] = []
    of_breaking: list[str] = []
    has_snow: bool = False


load = msgspec.msgpack.Decoder(Starts).decode


def write_starts(
    job: Job, rules: StartRules, stage: StoredAsset, clips: dict[str, int], modes: list[str], path: str
) -> NamedEffects:
    starts = rules.function(job, asset := stage.load(job), clips, modes, **rules.arguments)
    job.write(path, msgspec.msgpack.encode(starts))
    states = [
        (node, start.props[node.entry])
        for start in starts.values()
        for node in asset.nodes
        if node.entry in start.props
    ]
    placed = {
        (node.entry, state.effect): Placement(
            node.entry, node.label, state.effect.lower(), state.effect, node.origin.line
        )
        for node, state in states
        if state.effect and state.effect != node.places.effect
    }
    names = {name for _, it in states if it.breaks for name in (it.breaks.hit_effect, it.breaks.break_effect)}
    return NamedEffects(list(placed.values()), sorted(filter(None, names)), any(it.weather for it in starts.values()))


def starts_file(
    graph: Graph, level: Level, stage: ParsedAsset, models: dict[str, ParsedAsset]
) -> Waiting[tuple[Source | None, NamedEffects]]:
    """Returns the file of a level's starts, and the effects that it names. A game without start rules has no file."""

    def plan() -> Plan:
        if (rules := graph.game.start_rules(stage.files)) is None:
            return None
        yield from rules.findings
        yield [read_step(graph, asset.files) for asset in (stage, *models.values())]  # `why` must see these needs.
        return Work(
            write_starts,
            rules=rules,
            stage=StoredAsset(stage.source),
            clips={name: len(model.summary.clips) for name, model in models.items()},
            modes=level.modes,
            path=layout.state(layout.level(level.id, "starts")),
        )

    done = yield from wait(graph.step(f"start:{level.id}", plan))
    return done.only_source, done.value(NamedEffects) if done.only_source else NamedEffects()
