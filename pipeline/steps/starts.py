"""The step `start` finds the state of a level's props, and its weather, as each mode begins."""

from __future__ import annotations

import msgspec

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Waiting, Work, wait
from pipeline.games.base import StartRules
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.start import Starts
from pipeline.steps.assets import ParsedAsset, StoredAsset, read_step
from pipeline.steps.graph import Graph

load = msgspec.msgpack.Decoder(Starts).decode


def write_starts(
    job: Job, rules: StartRules, stage: StoredAsset, clips: dict[str, int], modes: list[str], path: str
) -> None:
    job.write(path, msgspec.msgpack.encode(rules.function(job, stage.load(job), clips, modes, **rules.arguments)))


def starts_file(
    graph: Graph, level: Level, stage: ParsedAsset, models: dict[str, ParsedAsset]
) -> Waiting[Source | None]:
    """Returns None in a game whose props need no rules."""

    def plan() -> Plan:
        if (rules := graph.game.start_rules(stage.files)) is None:
            return None
        yield from rules.findings
        yield [read_step(graph, asset.files) for asset in (stage, *models.values())]  # So that `why` sees them.
        return Work(
            write_starts,
            rules=rules,
            stage=StoredAsset(stage.source),
            clips={name: len(model.summary.clips) for name, model in models.items()},
            modes=level.modes,
            path=layout.state(layout.level(level.id, "starts")),
        )

    return (yield from wait(graph.step(f"start:{level.id}", plan))).only_source
