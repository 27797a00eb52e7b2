"""start: the state of a stage's props, and its weather, when a level begins."""

from __future__ import annotations

import msgspec

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Waiting, Work, wait
from pipeline.games.base import StartRules
from pipeline.io.sources import Source
from pipeline.scene.start import Start
from pipeline.steps.assets import ParsedAsset, StoredAsset, read_step
from pipeline.steps.graph import Graph

load = msgspec.msgpack.Decoder(Start).decode


def write_start(
    job: Job, rules: StartRules, stage: StoredAsset, clips: dict[str, int], mode: str | None, path: str
) -> None:
    start = rules.function(job, stage.load(job), clips, mode, **rules.arguments)
    job.write(path, msgspec.msgpack.encode(start))


def start_file(
    graph: Graph, stage: ParsedAsset, models: dict[str, ParsedAsset], mode: str | None
) -> Waiting[Source | None]:
    """Returns None in a game whose props need no rules."""
    files = stage.files
    rules = graph.once(("start", files.name), lambda: graph.game.start_rules(files))
    if rules is None:
        return None
    mode = mode if rules.depends_on_mode else None

    def plan() -> Plan:
        yield from rules.findings
        yield [read_step(graph, asset.files) for asset in (stage, *models.values())]  # So that `why` sees them.
        return Work(
            write_start,
            rules=rules,
            stage=StoredAsset(stage.source),
            clips={name: len(model.summary.clips) for name, model in models.items()},
            mode=mode,
            path=layout.state(layout.asset(files.kind, files.name, f".{mode}.start")),
        )

    return (yield from wait(graph.step(f"start:{files.name}" + (f"/{mode}" if mode else ""), plan))).only_source
