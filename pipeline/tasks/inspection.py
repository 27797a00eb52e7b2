"""check: what is wrong in the sources. It shares its steps with a build, and publishes nothing."""

from contextlib import suppress
from functools import partial

import msgspec

from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.findings import BuildError, Finding
from pipeline.games.base import AssetFiles, Game, Inspection, Progress, ReadOptions
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.tasks import assets
from pipeline.tasks.level_plan import StoredLevel, plan_level
from pipeline.tasks.scene_plan import plan_asset
from pipeline.tasks.workspace import Workspace


def apply_rules(
    job: Job,
    game: type[Game],
    level: Level,
    files: AssetFiles,
    stored: StoredLevel,
    starts_by_mode: list[tuple[LevelOptions, Source | None]],
    options: ReadOptions,
) -> Progress | None:
    scenes = {
        settings.mode: msgspec.structs.replace(stored, start=start).load(job, settings)
        for settings, start in starts_by_mode
    }
    verdict = game.check_level(Inspection(level, files, scenes, options, job.read))
    job.findings += verdict.findings
    return verdict.loading


def compare_images(job: Job, used: Source, hidden: Source) -> None:
    from pipeline.io import images

    with suppress(BuildError):
        first, second = (images.decode(job.read(source), source.label).convert("RGBA") for source in (used, hidden))
        if first == second:
            return
    message = f"It hides {hidden.label}, which looks different."
    words = message, "This one is converted.", "Delete one of them, unless you meant that."
    job.findings.append(Finding("warning", "hidden-texture", used.label, None, *words))


def asset_step(ws: Workspace, files: AssetFiles) -> Step:
    def plan() -> Plan:
        planned = yield from plan_asset(ws, files)
        summary = planned.summary
        ws.warnings += summary.lint
        pairs = (pair for _, material in summary.surfaces for pair in ws.game.hidden_images(files, material))
        comparisons = [
            ws.step(f"check:{used.label} {hidden.label}", partial(Work, compare_images, used=used, hidden=hidden))
            for used, hidden in pairs
            if ws.game.digest_of(used) != ws.game.digest_of(hidden)
        ]
        yield [assets.surface_plan(ws, files, for_gltf).step, *comparisons]
        if files.kind != "stage":  # It warns of what an asset places and the game lacks. A level does that by itself.
            yield from planned.shapes()
        return None

    return ws.step(f"check:{files.key}", plan)


def rules_step(ws: Workspace, level: Level) -> Step:
    """Its value is how far the game's loading bar would get."""

    def plan() -> Plan:
        choices = [{"mode": mode} for mode in level.modes] or [{}]
        by_mode = []
        for choice in choices:
            planned = yield from plan_level(ws, level, choice)
            stored = yield from planned.shapes()
            by_mode.append((planned.options.of_shapes(), stored.start))
        return Work(
            apply_rules,
            game=type(ws.game),
            level=level,
            files=planned.stage,
            stored=stored,
            starts_by_mode=by_mode,
            options=ws.game.options,
        )

    return ws.step(f"check:{level.id}/rules", plan)


def level_step(ws: Workspace, level: Level) -> Step:
    def plan() -> Plan:
        yield [
            asset_step(ws, ws.game.stages[level.stage]),
            rules_step(ws, level),
            ws.step(f"check:{level.id}/parts", parts),
        ]
        return None

    def parts() -> Plan:
        planned = yield from plan_level(ws, level, {})
        # First, so that one damaged model does not hide what is wrong in the others.
        placed = (ws.game.models.get(placement.model) for placement in planned.summary.placements)
        yield [asset_step(ws, files) for files in placed if files]
        yield from planned.shapes()
        yield [*(asset_step(ws, files) for files in planned.assets), *filter(None, [planned.sky])]
        yield from planned.textured(for_gltf)
        return None

    return ws.step(f"check:{level.id}", plan)
