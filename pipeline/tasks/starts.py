"""start: the state of a stage's props, and its weather, when a level begins."""

from __future__ import annotations

import msgspec

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.games.base import AssetFiles, StartRules
from pipeline.io.sources import Source
from pipeline.scene.start import Start
from pipeline.scene.summary import Summary
from pipeline.tasks import assets
from pipeline.tasks.assets import StoredAsset
from pipeline.tasks.workspace import Workspace

load = msgspec.msgpack.Decoder(Start).decode


def write_start(
    job: Job, rules: StartRules, stage: StoredAsset, clips: dict[str, int], mode: str | None, path: str
) -> None:
    start = rules.function(job, stage.load(job), clips, mode, **rules.arguments)
    job.write(path, msgspec.msgpack.encode(start))


def step(ws: Workspace, stage: AssetFiles, models: dict[str, Summary], mode: str | None) -> Step:
    """Once the stage and its models have been read. It has no output in a game whose props need no rules."""

    rules = ws.once(("start", stage.name), lambda: ws.game.start_rules(stage))
    mode = mode if rules and rules.depends_on_mode else None

    def plan() -> Plan:
        yield [assets.read_step(ws, files) for files in (stage, *map(ws.game.models.__getitem__, models))]
        if rules is None:
            return None
        ws.warnings += rules.findings
        return Work(
            write_start,
            rules=rules,
            stage=StoredAsset(assets.parsed(ws, stage)),
            clips={name: len(model.clips) for name, model in models.items()},
            mode=mode,
            path=layout.state(layout.asset(stage.kind, stage.name, f".{mode}.start")),
        )

    return ws.step(f"start:{stage.name}" + (f"/{mode}" if mode else ""), plan)


def file_of(step: Step) -> Source | None:
    """Once it has been waited for."""
    return next(iter(step.sources.values()), None)
