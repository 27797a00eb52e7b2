"""The `check` steps find what is wrong in the sources. They share their needs with a build, and publish nothing."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from pipeline.engine.steps import Job, Plan, Step, Work, group
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.findings import BuildError, Finding
from pipeline.games.base import AssetFiles, Game, Inspection, Progress, ReadOptions
from pipeline.io.sources import Source
from pipeline.phrases import phrase
from pipeline.scene.catalogue import Level
from pipeline.steps import assets
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import plan_level
from pipeline.steps.scene_plan import StoredScene, plan_scene
from pipeline.steps.surfaces import surface_plan


def without_checks(steps: Iterable[Step]) -> list[Step]:
    """Returns the steps that are not checks. The report runs checks too, but their findings are not build warnings."""
    return [step for step in steps if step.kind != "check"]


def apply_rules(
    job: Job, game: type[Game], level: Level, files: AssetFiles, stored: StoredScene, options: ReadOptions
) -> Progress | None:
    verdict = game.check_level(Inspection(level, files, stored.compose(job), options, job.read))
    job.findings += verdict.findings
    return verdict.loading


def compare_images(job: Job, used: Source, hidden: Source) -> None:
    from pipeline.io import images

    with suppress(BuildError):
        first, second = (images.decode(job.read(source), source.label).convert("RGBA") for source in (used, hidden))
        if first == second:
            return
    message = phrase("It hides {hidden}, which looks different.", hidden=hidden.label)
    words = message, phrase("This one is converted."), phrase("Delete one of them, unless you meant that.")
    job.findings.append(Finding("warning", "hidden-texture", used.label, None, *words))


def asset_step(graph: Graph, files: AssetFiles) -> Step:
    def plan() -> Plan:
        asset, game = (yield from assets.read(graph, files)), graph.game
        yield from asset.summary.lint
        pairs = (pair for _, material in asset.summary.surfaces for pair in game.hidden_images(files, material))
        comparisons = [
            graph.step(f"check:{used.label} {hidden.label}", partial(Work, compare_images, used=used, hidden=hidden))
            for used, hidden in pairs
            if game.digest_of(used) != game.digest_of(hidden)
        ]
        yield [surface_plan(graph, asset, for_gltf).made.step, *comparisons]
        if files.kind != "stage":  # Planning warns of placed assets that the game lacks. A stage's level does that.
            yield from plan_scene(graph, files)
        return None

    return graph.step(f"check:{files.key}", plan)


def rules_step(graph: Graph, level: Level) -> Step:
    """Returns the step that checks a level's rules. The step's value is how far the game's loading bar would get."""

    def plan() -> Plan:
        planned = yield from plan_level(graph, level)
        return Work(
            apply_rules,
            game=type(graph.game),
            level=level,
            files=planned.scene.root.files,
            stored=planned.scene.shapes,
            options=graph.game.options,
        )

    return graph.step(f"check:{level.id}/rules", plan)


def level_step(graph: Graph, level: Level) -> Step:
    def parts() -> Plan:
        # The models come first, so that one damaged model does not hide what is wrong in the others.
        placements = (yield from assets.read(graph, stage)).summary.placements
        yield [asset_step(graph, files) for placed in placements if (files := graph.game.models.get(placed.asset))]
        planned = yield from plan_level(graph, level)
        yield [*(asset_step(graph, asset.files) for asset in planned.scene.assets), *filter(None, [planned.sky])]
        yield from planned.scene.textured(for_gltf)
        return None

    stage, name = graph.game.stages[level.stage], f"check:{level.id}"
    return group(name, [asset_step(graph, stage), rules_step(graph, level), graph.step(f"{name}/parts", parts)])
