"""report: the page that shows all that the game has, and what went wrong with it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work, findings_of, reachable
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.report.cards import Card, Failure, Preview, Report
from pipeline.findings import BuildError, Finding, not_accepted
from pipeline.games.base import AssetFiles
from pipeline.scene.catalogue import Kind
from pipeline.tasks import asset_gltf, assets, fighters, levels, previews
from pipeline.tasks.level_plan import LevelPlan, plan_level
from pipeline.tasks.report_resources import Resources
from pipeline.tasks.requests import request_for
from pipeline.tasks.scene_plan import ScenePlan, plan_asset
from pipeline.tasks.subjects import find_levels
from pipeline.tasks.workspace import Workspace

_STEPS: dict[Kind, Callable[[Workspace, Request], Step]] = {
    "fighter": fighters.step,
    "model": asset_gltf.step,
    "effect": asset_gltf.step,
}
_HOLDS = {"levels": "geometry", "stages": "geometry", "fighters": "geometry"}
"""What the files in a folder hold, where its name does not say."""


class _Entry(Struct):
    """A card while it is being filled in."""

    card: Card
    files: AssetFiles
    goal: Step
    planned: ScenePlan | None = None
    preview: Step | None = None


def write_report(job: Job, report: Report) -> None:
    from pipeline.export.report.page import page

    job.write(layout.REPORT, page(report, job.read).encode())


def step(ws: Workspace, request: Request) -> Step:
    """Its plan goes on after any failure, so that the page is always written."""

    def plan() -> Plan:
        listing, entries, resources = ws.step("levels", lambda: _find_levels(ws)), list(_entries(ws)), Resources(ws)
        yield [listing, *(entry.goal for entry in entries)]
        for entry in entries:
            with suppress(BuildError):  # Its goal has failed with the same error.
                entry.planned = yield from _plan_of(ws, entry)
            if entry.planned and entry.goal.record:
                resources.add(entry.card.task, entry.planned, reachable([entry.goal]))
                entry.preview = previews.step(ws, entry.planned) if _may_show(entry.planned) else None
        pictures = [entry.preview for entry in entries if entry.preview]
        yield [*pictures, *resources.steps()]
        cards = [_filled_in(ws, entry) for entry in entries]
        report = Report(ws.game.name, _failures(ws, [listing, *pictures]), cards, *resources.lists())
        return Work(write_report, report=_with_general_facts(ws, report))

    return ws.step("report", plan, tolerates_failures=True)


def _find_levels(ws: Workspace) -> Plan:
    """A step of its own, so that a damaged level table fails this, and not the report."""
    yield []
    find_levels(ws, "")
    return None


def _entries(ws: Workspace) -> Iterator[_Entry]:
    titles = {}
    with suppress(BuildError):
        titles = ws.game.catalogue.titles
        for level in find_levels(ws, ""):
            files = ws.game.stages[level.stage]
            card = Card("level", level.id, level.name, level=level, is_map=files.main.root == "map")
            yield _Entry(card, files, levels.step(ws, request_for("level", level.id, {})))
    for kind, make in _STEPS.items():
        for name, files in ws.game.assets(kind).items():
            card = Card(kind, name, titles.get(name, "") if kind == "model" else "")
            yield _Entry(card, files, make(ws, request_for(kind, name, {})))


def _plan_of(ws: Workspace, entry: _Entry) -> Waiting[ScenePlan | None]:
    """None where its own files cannot be read."""
    card = entry.card
    files = ws.game.with_choices(entry.files, ws.choices.get(card.task, {}), [])
    if not assets.read_step(ws, files).record:
        return None
    return (yield from plan_level(ws, card.level) if card.level else plan_asset(ws, files))


def _may_show(planned: ScenePlan) -> bool:
    """Most effects are only sounds, and need no step for a picture."""
    return planned.stage.kind != "effect" or bool(planned.summary.surfaces or planned.summary.placements)


def _filled_in(ws: Workspace, entry: _Entry) -> Card:
    """One that failed still has the warnings that were found before that."""
    card, planned, steps = entry.card, entry.planned, reachable([entry.goal])
    warnings = findings_of(steps)
    with suppress(BuildError):
        warnings += _planning_warnings(ws, planned) if planned else []
    card.warnings, card.blank = not_accepted(warnings, ws.settings.accept), "failed"
    card.mode = planned.options.mode if isinstance(planned, LevelPlan) else None
    if not (planned and entry.goal.record):
        return card
    sizes = {path: size for step in steps for path, size in step.sizes.items() if not layout.is_state(path)}
    main = layout.level(card.name, "level.gltf") if card.level else layout.asset(card.kind, card.name, ".gltf")
    card.path, card.sizes = main if main in sizes else "", _by_contents(sizes)
    if not entry.preview:
        card.blank = "only sounds" if planned.summary.sounds else "not drawn" if card.path else "no elements"
    elif entry.preview.record:
        preview = entry.preview.value(Preview)
        card.picture, card.figures, card.blank = previews.only_output(entry.preview), preview.figures, preview.blank
    return card


def _with_general_facts(ws: Workspace, report: Report) -> Report:
    warnings = [*ws.game.files.findings, *findings_of(ws.build.computed)]
    with suppress(BuildError):
        catalogue, report.replaced = ws.game.catalogue, ws.replaced_levels
        absent = (level for level in catalogue.levels if level.id not in ws.levels)
        report.left_out = [(level, catalogue.missing[level.stage]) for level in absent]
        warnings += catalogue.findings
    report.warnings, report.is_strict = not_accepted(warnings, ws.settings.accept), ws.settings.strict
    return report


def _planning_warnings(ws: Workspace, planned: ScenePlan) -> Iterator[Finding]:
    yield from planned.findings
    for files in planned.assets:
        yield from ws.game.differing_copies(files)
        if assets.read_step(ws, files).record:
            yield from planned.surface_plan(files, for_gltf).findings
    if planned.stage.kind == "stage" and (rules := ws.game.start_rules(planned.stage)):
        yield from rules.findings


def _by_contents(sizes: dict[str, int]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for path, size in sizes.items():
        folder = path.partition("/")[0]
        is_collision = folder == "levels" and path.endswith(("/collision.gltf", "/collision.bin"))
        totals["collision" if is_collision else "textures" if "/probes/" in path else _HOLDS.get(folder, folder)] += (
            size
        )
    return dict(sorted(totals.items()))


def _failures(ws: Workspace, own: list[Step]) -> list[Failure]:
    def is_old(name: str) -> bool:
        product = ws.build.inventory.products.get(name)
        return bool(product and product.files)

    unfinished = ws.unfinished | {step.name: step for step in own if not step.record}
    failed = [
        Failure(name, is_old(name), [need.error for need in reachable([step]) if need.error])
        for name, step in unfinished.items()
    ]
    return failed + [Failure(name, is_old(name), held_by=reason) for name, reason in ws.held.items()]
