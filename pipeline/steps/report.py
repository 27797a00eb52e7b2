"""The step `report` writes the page that shows all that the game has, and what went wrong."""

from contextlib import suppress

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work, reachable
from pipeline.export.report.cards import Failure, Report
from pipeline.findings import BuildError, Finding
from pipeline.program import program
from pipeline.steps import report_cards
from pipeline.steps.graph import Graph, Others
from pipeline.steps.inspection import without_checks
from pipeline.steps.report_cards import Entry
from pipeline.steps.report_resources import Resources


def write_report(job: Job, report: Report) -> None:
    from pipeline.export.report.page import page

    job.write(layout.REPORT, page(report, job.read).encode())


def step(graph: Graph, request: Request, others: Others) -> Step:
    """The report's plan goes on after any failure, so that the page is always written."""

    def plan() -> Plan:
        entries, resources = list(report_cards.entries(graph, others)), Resources(graph)
        yield [graph.step("levels", lambda: _find_levels(graph))]
        yield [step for entry in entries for step in (entry.goal, entry.check)]
        for entry in entries:
            yield from report_cards.plan_entry(graph, entry)
            yield from resources.add(entry)
        yield [entry.preview for entry in entries if entry.preview]
        yield from resources.make_files()

        steps, in_place = reachable([own]), _in_place(entries, others)
        report = Report(
            graph.game.name,
            program(),
            _failures(others, steps),
            report_cards.cards(graph, entries),
            resources.of_kind("texture", in_place),
            resources.of_kind("sound", in_place),
            resources.unread,
        )
        _add_general_facts(graph, report, steps)
        return Work(write_report, report=report)

    own = Step(request.name, plan(), tolerates_failures=True)
    return own


def _find_levels(graph: Graph) -> Plan:
    """Finds the levels in a separate step, so that a damaged level table does not fail the report."""
    yield []
    graph.inputs.levels.find("")
    return None


def _in_place(entries: list[Entry], others: Others) -> set[str]:
    """Returns the paths of the files that the build directory will have after this command."""
    published = (entry.goal for entry in entries if entry.goal.done and entry.card.task not in others.held)
    new = {path for goal in published for path in report_cards.output_sizes(goal)}
    return new.union(*(product.files for product in others.kept.values()))


def _add_general_facts(graph: Graph, report: Report, steps: list[Step]) -> None:
    inputs, of_the_table = graph.inputs, list[Finding]()
    with suppress(BuildError):
        catalogue, report.replaced = graph.game.catalogue, inputs.levels.replaced
        report.left_out = [(level, catalogue.missing[level.stage]) for level in inputs.levels.absent]
        of_the_table = catalogue.findings
    report.warnings = graph.every_warning(without_checks(steps), of_the_table)
    report.fails_by_strict = inputs.settings.strict and bool(report.warnings)


def _failures(others: Others, own: list[Step]) -> list[Failure]:
    """Returns the outputs that failed or were held back, and the report's own steps that failed for another cause."""
    failed = [
        Failure(name, name in others.kept, [need.error for need in reachable([step]) if need.error])
        for name, (_, step) in others.built.items()
        if not step.done
    ]
    known = {error for failure in failed for error in failure.errors}
    failed += (Failure(step.name, False, [step.error]) for step in own if step.error and step.error not in known)
    return failed + [Failure(name, name in others.kept, held_by=reason) for name, reason in others.held.items()]
