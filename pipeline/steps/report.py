"""report: the page that shows all that the game has, and what went wrong with it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work, findings_of, reachable
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.report.cards import Card, Failure, Preview, Report
from pipeline.findings import BuildError, not_accepted
from pipeline.games.base import AssetFiles
from pipeline.program import program
from pipeline.scene.catalogue import Kind
from pipeline.steps import level_settings, previews
from pipeline.steps.graph import Graph, Others
from pipeline.steps.level_plan import plan_level
from pipeline.steps.report_resources import Resources
from pipeline.steps.scene_plan import ScenePlan, plan_scene

_ASSETS: tuple[Kind, ...] = ("fighter", "model", "effect")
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


def step(graph: Graph, request: Request, others: Others) -> Step:
    """The report's plan goes on after any failure, so that the page is always written."""

    def plan() -> Plan:
        listing, resources = graph.step("levels", lambda: _find_levels(graph)), Resources(graph)
        entries = list(_entries(graph, others))
        yield [listing, *(entry.goal for entry in entries)]
        for entry in (entry for entry in entries if entry.goal.done):
            yield from _plan_card(graph, entry, resources)
        pictures = [entry.preview for entry in entries if entry.preview]
        yield [*pictures, *resources.steps()]
        cards = [_filled_in(graph, entry) for entry in entries]
        report = Report(graph.game.name, program(), _failures(others, [listing, *pictures]), cards, *resources.lists())
        return Work(write_report, report=_with_general_facts(graph, report))

    return Step(request.name, plan(), tolerates_failures=True)


def _find_levels(graph: Graph) -> Plan:
    """This is a step of its own, so that a damaged level table does not fail the report."""
    yield []
    graph.inputs.levels.find("")
    return None


def _entries(graph: Graph, others: Others) -> Iterator[_Entry]:
    game = graph.game
    with suppress(BuildError):
        for level in (level for level in graph.inputs.levels.find("") if f"level:{level.id}" in others.built):
            files = game.stages[level.stage]
            card = Card("level", level.id, level.name, level=level, is_map=files.main.root == "map")
            request, goal = others.built[card.task]
            with suppress(BuildError):  # The level has failed with the same error.
                card.mode = level_settings.resolve(graph.inputs, level, request.choices).options.mode
            yield _Entry(card, files, goal)
    for kind in _ASSETS:
        for name, title in game.titles(kind).items():
            card, files = Card(kind, name, title), game.assets(kind)[name]
            request, goal = others.built[card.task]
            yield _Entry(card, game.with_choices(files, request.choices, []) if goal.done else files, goal)


def _plan_card(graph: Graph, entry: _Entry, resources: Resources) -> Waiting[None]:
    with suppress(BuildError):  # A model is built without the effects that it places, and one of those may be damaged.
        level = (yield from plan_level(graph, entry.card.level)) if entry.card.level else None
        planned = level.scene if level else (yield from plan_scene(graph, entry.files))
        surfaces = (yield from planned.textured(for_gltf)).surfaces[entry.files.key]
        resources.add(entry.card.task, surfaces, level.sky if level else None, reachable([entry.goal]))
        entry.planned, summary = planned, planned.root.summary
        if level:
            entry.preview = previews.level_step(graph, level)
        elif entry.files.kind != "effect" or summary.surfaces or summary.placements:  # Most effects are only sounds.
            entry.preview = previews.asset_step(graph, planned)


def _filled_in(graph: Graph, entry: _Entry) -> Card:
    """A card that failed still has the warnings that were found before the failure."""
    card, planned, steps = entry.card, entry.planned, reachable([entry.goal])
    card.warnings, card.blank = not_accepted(findings_of(steps), graph.inputs.settings.accept), "failed"
    if not planned:
        return card
    sizes = dict(
        pair for step in steps if step.done for pair in step.done.sizes.items() if not layout.is_state(pair[0])
    )
    main = layout.level(card.name, "level.gltf") if card.level else layout.asset(card.kind, card.name, ".gltf")
    card.path, card.sizes = main if main in sizes else "", _by_contents(sizes)
    if not entry.preview:
        card.blank = "only sounds" if planned.root.summary.sounds else "not drawn" if card.path else "no elements"
    elif done := entry.preview.done:
        preview = done.value(Preview)
        card.picture, card.figures, card.blank = done.only_source, preview.figures, preview.blank
    return card


def _with_general_facts(graph: Graph, report: Report) -> Report:
    inputs = graph.inputs
    warnings = [*inputs.files.findings, *findings_of(inputs.build.computed)]
    with suppress(BuildError):
        catalogue, report.replaced = graph.game.catalogue, inputs.levels.replaced
        report.left_out = [(level, catalogue.missing[level.stage]) for level in inputs.levels.absent]
        warnings += catalogue.findings
    report.warnings, report.is_strict = not_accepted(warnings, inputs.settings.accept), inputs.settings.strict
    return report


def _by_contents(sizes: dict[str, int]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for path, size in sizes.items():
        folder = path.partition("/")[0]
        is_collision = folder == "levels" and path.endswith(("/collision.gltf", "/collision.bin"))
        totals["collision" if is_collision else "textures" if "/probes/" in path else _HOLDS.get(folder, folder)] += (
            size
        )
    return dict(sorted(totals.items()))


def _failures(others: Others, own: list[Step]) -> list[Failure]:
    steps = {name: step for name, (_, step) in others.built.items()} | {step.name: step for step in own}
    failed = [
        Failure(name, name in others.kept, [need.error for need in reachable([step]) if need.error])
        for name, step in steps.items()
        if not step.done
    ]
    return failed + [Failure(name, name in others.kept, held_by=reason) for name, reason in others.held.items()]
