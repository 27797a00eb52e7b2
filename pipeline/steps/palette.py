"""The step `palette` packs the models and effects that users can place with the Blender extension."""

from pathlib import PurePosixPath

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work, reachable
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.steps.asset_gltf import gltf_step
from pipeline.steps.graph import Graph


def write_palette(job: Job, models: dict[str, dict[str, str]], effects: list[str], files: dict[str, Source]) -> None:
    from pipeline.export.blender import archive

    listing = {"models": models, "effects": effects}
    job.write(layout.PALETTE, archive.palette(listing, {path: job.read(files[path]) for path in sorted(files)}))


def _as_spelled(asset: AssetFiles) -> str:
    """Returns an asset's name as its file spells it, since the game's names are case-sensitive."""
    return PurePosixPath(asset.main.label).name[: len(asset.name)]


def step(graph: Graph, request: Request | None = None) -> Step:
    """The palette holds the models' own glTFs. A damaged model is left out."""

    def plan() -> Plan:
        game, titles = graph.game, graph.game.titles("model")
        steps = {name: gltf_step(graph, files) for name, files in game.models.items()}
        yield list(steps.values())
        whole = {name: step for name, step in steps.items() if step.done}
        outputs = (pair for step in reachable(list(whole.values())) if step.done for pair in step.done.sources.items())
        return Work(
            write_palette,
            models={
                _as_spelled(game.models[name]): {"title": titles[name], "file": layout.asset("model", name, ".gltf")}
                for name in whole
            },
            effects=list(map(_as_spelled, game.assets("effect").values())),
            files={path: source for path, source in outputs if not layout.is_state(path)},
        )

    return graph.once("palette", lambda: Step("palette", plan(), tolerates_failures=True))
